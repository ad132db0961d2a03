/**
 * Replacements for some of the importer's messages, which are in its messages.yaml. A message is replaced if
 * it mentions a command-line flag or an item's code, or if it has no Chinese translation.
 * A `problemWithParams.*` message is preferred if the problem has every parameter that the message needs.
 */
export const problems = {
  'problem.FILE_UNSUPPORTED': [
    '{detail}',
    '此文件不是可读取的表格，可能是加密文件、压缩包、图片或其他文档。请用表格软件另存为未加密的 Excel 工作簿（.xlsx）。',
  ],
  'problem.FILE_ENCODING': [
    'The text is in another encoding than expected. Choose it above.',
    '文字编码与预期不符，请在上方选择编码。',
  ],
  'problem.FILE_DAMAGED': ['{detail}', '文件已损坏或不完整，请用表格软件打开后另存。'],
  'problem.FILE_TOO_LARGE': ['{detail}', '文件超出大小限制，请拆分后导入。'],
  'problem.TOO_MANY_ROWS': ['The file has more than {limit} students. Split it.', '学生超过 {limit} 人，请拆分文件。'],
  'problem.TOO_MANY_TABLES': [
    'The header rows have more than {limit} columns in all. Split the file.',
    '表头合计超过 {limit} 列，请拆分文件。',
  ],
  'problem.NO_SUCH_SHEET': [
    'There is no sheet named {sheet}. The workbook has {sheets}.',
    '没有名为 {sheet} 的工作表，现有：{sheets}。',
  ],
  'problem.NO_HEADER': [
    'No header row was found. Add one, or say below what the columns hold.',
    '未找到表头。请添加表头，或在下方指定各列的内容。',
  ],
  'problem.SHEETS_EMPTY': [
    'The sheets that were read are empty. Choose another above.',
    '所读取的工作表是空的。请在上方选择其他工作表。',
  ],
  'problem.NO_STUDENTS': ['There is a header row, but no students under it.', '表头下没有学生数据。'],
  'problem.ROWS_WITHOUT_HEADER': [
    '{count} rows from here on look like students but have no header row, and were not read. Add one, or name the columns under “More ways to read the file”.',
    '自此起有 {count} 行像是学生数据，但上方没有表头，未读取。请添加表头，或在“更多读取选项”中填写各列名称。',
  ],
  'problem.NO_NUMBER_COLUMN': [
    'No column holds a student’s number or name. Add one, or say below which column it is.',
    '没有学籍号、学号或姓名列。请添加该列，或在下方指定是哪一列。',
  ],
  'problem.NO_GRADE': [
    'The file does not say the grade. Choose it above, or add a column.',
    '文件中没有年级。请在上方选择，或添加“年级”列。',
  ],
  'problem.NO_SEX': [
    'The file does not say the students’ sex. Choose it above, or add a column.',
    '文件中没有性别。请在上方选择，或添加“性别”列。',
  ],
  'problem.DECIMAL_MINUTES': [
    "Many times here have 60 or more after the point, so they may be decimal minutes. Write them as 3'45 or in seconds.",
    "该列不少时间的小数部分不小于 60，可能不是“分.秒”。请写成 3'45 或秒数。",
  ],
  'problem.DOTTED_RUN_TIME': [
    "This could be {clock}, or {decimal} in decimal minutes. Choose minutes and seconds above, or write the times as 3'45.",
    "可能是 {clock}，也可能是以分钟计的小数（{decimal}）。如果是“分.秒”，请在上方选择；否则请写成 3'45 或秒数。",
  ],
  'problem.UNIT_UNCLEAR': [
    'The values are so small that they may be metres. Choose the column’s unit below, or add (m) or (cm) to the header.',
    '该列数值很小，单位可能是米。请在下方选择该列的单位，或在表头注明（米）或（厘米）。',
  ],
  'problem.MISSING_GRADE': ['Fill in the grade, or choose one above.', '缺少年级。请填写，或在上方选择。'],
  'problem.AMBIGUOUS_GRADE': [
    'This could be the code of primary grade {as_code}, or grade {as_number}. Head the column “grade code” or “grade”.',
    '可能是小学 {as_code} 年级的编号，也可能是 {as_number} 年级。请写成“二年级”“高二”这样的文字。',
  ],
  'problem.MISSING_SEX': ['Fill in the student’s sex, or choose one above.', '缺少性别。请填写，或在上方选择。'],
  'problem.AMBIGUOUS_RUN_TIME': [
    'This could be {seconds} seconds or {clock}. Say which above.',
    '可能是 {seconds} 秒，也可能是 {clock}。请在上方选择。',
  ],
  'problem.VALUE_OUT_OF_RANGE': [
    '{item} must be from {min} to {max} {unit}, or blank if not tested.',
    '{item}应在 {min} 至 {max} {unit}之间，未测请留空。',
  ],
  'problem.ITEM_OF_OTHER_SEX': [
    '{item} is the other sex’s event. Check the sex and the column.',
    '{item}不适用于此性别。请核对性别，或将此格留空。',
  ],
  'problem.SHORT_SECONDS': ['Read as {read_as}. Write two digits for the seconds.', '已按 {read_as} 读取。秒数请写两位。'],
  'problem.READ_AS_MINUTES_SECONDS': [
    "Read as {clock}, and the whole column as minutes.seconds. If it means {decimal}, write the times as 3'45.",
    "已按 {clock} 读取，整列均视为“分.秒”。如果是以分钟计的小数（{decimal}），请写成 3'45 或秒数。",
  ],
  'problem.OTHER_UNIT': [
    'Read as {read_as} {unit}, since only that makes sense.',
    '只有按 {read_as} {unit} 理解才合理，已照此读取。',
  ],
  'problem.NOT_SCORED': [
    '{item} is not scored in grade {grade}, so it is kept without a score. Check the grade.',
    '{grade} 年级不测{item}，成绩已保留但不计分。请核对年级。',
  ],
  'problem.LEADING_ZEROS': [
    'Other numbers here begin with 0, and Excel may have dropped this one’s.',
    '其他号码以 0 开头，此号码开头的 0 可能被 Excel 去掉了。',
  ],
  'problem.OPTION_DIFFERS': [
    '{option}: the file and your answer disagree, and {used} was used.',
    '{option}：文件与您的选择不一致，已采用 {used}。',
  ],
  'problem.TAKEN_FROM_TITLE': [
    '{field} has no column, so {used} was taken from the sheet’s name or title.',
    '没有{field}列，已根据工作表名称或标题取为 {used}。',
  ],
  'problem.SAVED_MEANING_UNKNOWN': [
    'This column was left out. Its saved meaning, {meaning}, is not in this campaign’s standard.',
    '该列未读取：已保存的含义 {meaning} 不在本次测试的标准中。',
  ],
  'problem.MEANING_INCOMPLETE': [
    'This column was left out. A line for each result needs an item column and a value column, and no column for a single event.',
    '该列未读取：每行一项成绩的表格须同时有项目列和成绩列，且不能有单个项目的列。',
  ],
  'problem.MAPPING_NOT_USED': [
    'The choice {entry} was not used, as no table has those headers.',
    '没有表头相符的表格，未使用设置 {entry}。',
  ],
  'problem.UNKNOWN_COLUMN': ['This column was left out, as its header is not a known one.', '无法识别表头，该列未读取。'],
  'problem.UNTITLED_COLUMN': ['This column has values but no header, and was left out.', '该列有内容但没有表头，未读取。'],
  'problem.ONLY_SCORES': [
    'This column holds scores, and no column holds the measured {item}.',
    '该列是得分，没有找到{item}的实测成绩列。',
  ],
  'problem.YEAR_OF_STAGE': [
    'The title names a school above primary level, so year {year} was read as grade {used}.',
    '根据标题中的学段，{year} 年级已按 {used} 年级读取。',
  ],
  'problem.SEAT_NUMBERS': [
    'These look like numbers within a class. Add the national numbers, or put the class before each number.',
    '这像是班内序号，而学号须在全校唯一。请添加“学籍号”列，或在号码前加上班级。',
  ],
  'problem.SEVERAL_SCHOOLS': [
    'This column names several schools, and all rows are read as one school’s.',
    '该列出现多所学校，所有行都将按同一所学校导入。',
  ],
  'problem.HIDDEN_SHEET': [
    'This hidden sheet was left out. To read it, choose it above.',
    '隐藏的工作表未读取。如需读取，请在上方选择。',
  ],
  'problem.KEPT_RESULT': [
    '{item} was entered, corrected or deleted by hand, and stays as it is.',
    '{item}曾被手工录入、更正或删除，保持不变。',
  ],
  'problem.STUDENT_RENAMED': [
    'The student with this number was named {name} until now. Check that the number is not mistyped.',
    '该学籍号的学生此前名为{name}，请核对学籍号是否填错。',
  ],
  'problem.KEPT_PLACEMENT': [
    'The grade, class or sex was corrected by hand, and stays as it is.',
    '年级、班级或性别曾被手工更正，保持不变。',
  ],
  'problem.KEPT_REMOVAL': [
    'The student was removed from the campaign by hand, and stays out.',
    '该学生已被手工移出本批次，不再导入。',
  ],
  'problemWithParams.HELD_BY_OTHER_SCHOOL': [
    '{school_name} ({school_code}) has this student in this campaign. Check the number, or request a transfer above.',
    '该学生本批次的成绩登记在{school_name}（{school_code}）。请核对号码，或在上方申请转入。',
  ],
  'problemWithParams.NUMBER_OF_OTHER_STUDENT': [
    'The number {number} belongs to {owner_name}, but this row is for {name}. Check the number.',
    '号码 {number} 属于{owner_name}，而此行的姓名是{name}。请核对号码。',
  ],
  'problem.NUMBER_MISTYPED': [
    'The number {number} belongs to {owner_name}, but this row is for {name}. Check the number.',
    '号码 {number} 属于{owner_name}，而此行是{name}。请核对号码。',
  ],
  'problemWithParams.NUMBER_MISTYPED': [
    'The number {number} belongs to {owner_name}, but this row is for {name}, whose number is {name_number}. Check the number.',
    '号码 {number} 属于{owner_name}，而此行是{name}（号码为 {name_number}）。请核对号码。',
  ],
  'problem.NOT_IN_OWN_CLASSES': [
    'This row’s class or student is not one of yours. Check the class and the number, or ask your school to move the student.',
    '这一行的班级或学生不属于您任教的班级。请核对班级和号码，或请学校先为该学生调班。',
  ],
  'problem.NUMBER_IN_OTHER_CLASS': [
    'Another class has a {name} with the number {number}. If they are two students, put the class before each number. If not, first correct the class on Results.',
    '另一个班也有学号为 {number} 的{name}。如果是两名学生，请在学号前加上班级；如果是同一人，请先在“成绩”中更正班级。',
  ],
  'problem.NAME_SHARED': [
    'Several students have this name. Say which is meant when you check the file, or add the number.',
    '有多名学生同名。请在检查文件时选择是哪一名，或填写号码。',
  ],
  'problem.KEPT_NAME': ['The name was corrected by hand to {name}, and stays so.', '姓名已被手工更正为{name}，保持不变。'],
  'problem.KEPT_NUMBER': [
    'The number was corrected by hand to {number}, and stays so.',
    '号码已被手工更正为 {number}，保持不变。',
  ],
  'problem.KEPT_TRANSFER': [
    'The student was transferred by hand to {school_name} ({school_code}), and stays there.',
    '该学生已由人工转到{school_name}（{school_code}），不再导入。',
  ],
  'problem.STUDENT_LISTED_TWICE': [
    'An earlier row is the same student, under another number.',
    '前面已有一行是同一名学生（号码不同）。',
  ],
  'problem.KEPT_RETAKE': ['{item} was retaken, and the retake stays as it is.', '{item}已有补测成绩，保持不变。'],
  'problem.SECOND_RETAKE': [
    '{item} was retaken before, and the standard allows one retake a year. To correct that retake instead, let the file replace corrections.',
    '{item}已补测过，按标准每学年只能补测一次。如果是更正上次的补测成绩，请勾选用文件内容覆盖。',
  ],
  'problem.RETAKE_REPLACED': [
    '{item} was retaken, and this value replaces both the retake and the first result.',
    '{item}已有补测成绩，此值将同时替换补测成绩和补测前的成绩。',
  ],
  'problem.RENUMBER_NEEDED': [
    'This student has another number on the roster. Check the number, or say above that the school has given out its numbers anew.',
    '该生在名单中的学号与此不同。请核对学号；如果学校已重新编排学号，请在上方勾选。',
  ],
  'problem.MAYBE_RENUMBERED': [
    'A student of this name has another number, and is not in the file. This row counts as another student, unless you say above that the school has given out its numbers anew.',
    '有一名同名学生使用其他学号，且不在文件中。除非在上方勾选“学校已重新编排学号”，此行将作为另一名学生。',
  ],
  'problem.KEPT_LEAVER': [
    'The student is marked as having left, and stays out. If they are back, give them the status “enrolled”.',
    '该生已标记为离校，不会导入。如已返校，请将其状态填为“在读”。',
  ],
} as const;
