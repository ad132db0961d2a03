# Why a file cannot be read.
"the file is larger than the limit of {limit_mib} MiB: split it": "文件超过了 {limit_mib} MiB 的上限：请拆分"
"the file is larger than the limit of {@limit}: split it": "文件超过了 {@limit} 的上限：请拆分"
"{mib} MiB": "{mib} 兆字节"
"{bytes} bytes": "{bytes} 字节"
"the workbook has more than the limit of {limit} sheets: split it": "工作簿的工作表超过了 {limit} 个的上限：请拆分"
"the file is empty": "文件是空的"
"the file is {@format}, not a spreadsheet: send the .xlsx, .xls or .csv file itself":
  "此文件是{@format}，不是电子表格：请直接上传 .xlsx、.xls 或 .csv 文件"
"the file is {@format}: {@advice}":
  "此文件是{@format}：{@advice}"
"open it in a spreadsheet program and save it as an Excel workbook (.xlsx)":
  "请用电子表格软件打开，另存为 Excel 工作簿（.xlsx）"
"a PDF document": "PDF 文档"
"a picture": "图片"
"a compressed archive": "压缩包"
"a word-processor document": "文字处理文档"
"a single-file web page (MHTML), whatever its name says": "单文件网页（MHTML），与扩展名不符"
"an XML document that is not a spreadsheet, whatever its name says": "并非电子表格的 XML 文档，与扩展名不符"
"a workbook older than Excel 97": "早于 Excel 97 的工作簿"
"an OpenDocument file (.ods)": "OpenDocument 文件（.ods）"
"an Apple Numbers document": "苹果 Numbers 文档"
"an Excel binary workbook (.xlsb)": "Excel 二进制工作簿（.xlsb）"
"the sheet has more than the limit of {limit} rows: split it": "工作表超过了 {limit} 行的上限：请拆分"
'unknown encoding "{encoding}": try utf-8, gb18030, big5 or windows-1252':
  "无法识别编码“{encoding}”：请尝试 utf-8、gb18030、big5 或 windows-1252"
"the file is neither a workbook nor text in a known encoding: {@advice}": "此文件既不是工作簿，也不是已知编码的文本：{@advice}"
"the file is not {encoding} text: name its encoding, such as --encoding utf-8 or --encoding gb18030":
  "此文件不是 {encoding} 编码的文本：请指定编码，例如 utf-8 或 gb18030"
"the file is not UTF-8 text: name its encoding, such as --encoding gb18030 for a file saved by Chinese Windows":
  "此文件不是 UTF-8 编码的文本：请指定编码，中文 Windows 保存的文件通常是 gb18030"
"row {row}, column {column} opens a quotation mark that is not closed where the cell ends":
  "第 {row} 行 {column} 列的引号在单元格结束时没有闭合"
"row {row}, column {column} runs on for more than {@limit}: look for a quotation mark that is not closed":
  "第 {row} 行 {column} 列的内容超过了 {@limit}：请检查是否有未闭合的引号"
"row {row} has a value in column {column}, and the limit is {limit} columns":
  "第 {row} 行的 {column} 列有内容，超过了 {limit} 列的上限"
"the workbook has too many parts: {@advice}": "工作簿的组成部分过多：{@advice}"
"the file is a web page without a table, such as a login or error page: export it again":
  "此文件是没有表格的网页，可能是登录页或错误页：请重新导出"
"the page is nested more than {limit} deep: {@advice}": "网页的嵌套超过了 {limit} 层：{@advice}"
"the page has more than the limit of {limit} style rules: {@advice}":
  "网页的样式规则超过了 {limit} 条的上限：{@advice}"
"the file is the frame of a workbook that was saved as a web page, and its data is in a folder beside it: on the computer that has the folder, {@advice}":
  "此文件是另存为网页的工作簿的框架，数据在它旁边的文件夹中：在有该文件夹的电脑上，{@advice}"
"the workbook has more than the limit of {limit} merged ranges": "工作簿的合并区域超过了 {limit} 个的上限"
"the workbook holds more than the limit of {@limit} of distinct text: split it, or save it as CSV":
  "工作簿中不同的文本超过了 {@limit} 的上限：请拆分，或另存为 CSV"
"the XML spreadsheet has too many sheets for its size: {@advice}": "XML 电子表格中的工作表过多：{@advice}"
"the workbook has more than the limit of {limit} cell formats: copy its values to a new one":
  "工作簿的单元格格式超过了 {limit} 种的上限：请把数值复制到新的工作簿"
"the workbook is encrypted: open it, remove its password and any workbook protection, and save it again as .xlsx":
  "工作簿已加密：请打开后取消密码和工作簿保护，再另存为 .xlsx"
"the file is an Office document but not a workbook: copy its table into a spreadsheet and save that as .xlsx":
  "此文件是 Office 文档，但不是工作簿：请把表格复制到电子表格中，另存为 .xlsx"
"the workbook is larger than the limit of {@limit} for the .xls format: {@advice}":
  "工作簿超过了 .xls 格式 {@limit} 的上限：{@advice}"
"the workbook unpacks to more than the limit of {@limit}: split it, or save it as CSV":
  "工作簿解压后超过了 {@limit} 的上限：请拆分，或另存为 CSV"
"the file is a zip archive, not a workbook: unpack it and send each spreadsheet":
  "此文件是 zip 压缩包，不是工作簿：请解压后分别上传其中的电子表格"
"a part of the workbook unpacks to more than the limit of {@limit}: copy its values to a new one":
  "工作簿的一部分解压后超过了 {@limit} 的上限：请把数值复制到新的工作簿"
"the workbook holds a single value of more than {@limit}": "工作簿中有单个值超过了 {@limit}"
"the workbook is damaged or cut short ({@damage}): send it again, or {@advice}":
  "工作簿已损坏或不完整（{@damage}）：请重新上传；如仍失败，{@advice}"
"its web page ends inside a table": "网页在表格中途结束"
"a cell refers to text that the file does not hold": "有单元格引用了文件中不存在的文本"
"a style has no valid id": "有样式缺少有效的编号"
"row {row} follows row {previous_row}": "第 {row} 行出现在第 {previous_row} 行之后"
"the cells of row {row} are out of order": "第 {row} 行的单元格顺序错乱"
"it ends early": "文件提前结束"
"a record ends early": "有记录提前结束"
"a character is split": "有字符被截断"
"two sheets begin at one place": "两个工作表的起始位置相同"
"a run of numbers has the wrong length": "一组数字的长度有误"
"it does not begin as a workbook does": "文件开头不符合工作簿的格式"
"the sheet is missing": "缺少工作表"
"a part is missing": "缺少一个组成部分"
"the row after row {previous_row} has no valid number": "第 {previous_row} 行之后的一行没有有效的行号"
"cell {cell} has two values": "单元格 {cell} 有两个值"
"a cell of row {row} has no valid position": "第 {row} 行有单元格的位置无效"
"a merged range has no valid position": "有合并区域的位置无效"
"a part is not one XML document": "有组成部分不是单个 XML 文档"
"its XML is nested more than {limit} deep": "XML 的嵌套超过了 {limit} 层"
"its XML tags do not match": "XML 标签不匹配"
"its XML ends early": "XML 提前结束"
"its XML is malformed: {diagnostic}": "XML 格式有误"
