# Filling the national platform's template.
"is required, because a template is one school's": "必须指定，因为一份模板只属于一所学校"
"too many templates are being filled at once; try again shortly": "正在同时填写的模板太多，请稍后再试"
"the template has more than the limit of {limit} students: fill one grade at a time": "模板中的学生超过了 {limit} 名的上限：请按年级分别填写"
"the file lists no students below a header with 学籍号: download the template with your school's roster from the national platform":
  "文件中没有带“学籍号”的表头，或表头下没有学生：请从国家平台下载含本校名单的模板"
"the school has more than the limit of {limit} students: fill one grade at a time": "学校的学生超过了 {limit} 名的上限：请按年级分别填写"
"the sheet has more than the limit of {merges} merged ranges: unmerge its cells, or split it":
  "工作表的合并区域超过了 {merges} 个的上限：请取消合并，或拆分文件"
"the workbook cannot be changed as it is: {@advice}": "无法直接修改此工作簿：{@advice}"
