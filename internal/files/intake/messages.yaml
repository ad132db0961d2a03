# The message for each problem code. {name} is replaced by the parameter with that name.

# Problems that reject a whole file or sheet.
FILE_UNSUPPORTED: {en: "{detail}"}
FILE_ENCODING: {en: "{detail}"}
FILE_DAMAGED: {en: "{detail}"}
FILE_TOO_LARGE: {en: "{detail}"}
FILE_EMPTY: {en: "the file is empty", zh: "文件是空的"}
SHEETS_EMPTY: {en: "the sheets that were read are empty: name another with --sheet", zh: "所读取的工作表是空的：请用 --sheet 指定其他工作表"}
TOO_MANY_ROWS:
  en: "the file has more than the limit of {limit} students: split it"
  zh: "文件中的学生超过了 {limit} 名的上限：请拆分"
TOO_MANY_TABLES:
  en: "the file's header rows have more than the limit of {limit} columns between them: split it"
  zh: "文件各表头的列数合计超过了 {limit} 列的上限：请拆分"
NO_SUCH_SHEET:
  en: "there is no sheet named {sheet}; the workbook has {sheets}"
  zh: "没有名为 {sheet} 的工作表；工作簿中有 {sheets}"
NO_HEADER:
  en: "found no header row, such as 学籍号, 姓名, 性别, 身高 or student_no, name, sex, height: add one, or name the columns in order with --columns"
  zh: "未找到表头：请添加表头，或用 --columns 依次写明各列名称"
  hint: "; the values suggest this list, which you should check against the file: --columns {columns}"
NO_STUDENTS:
  en: "found a header row but no students under it"
  zh: "找到了表头，但下面没有学生"
ROWS_WITHOUT_HEADER:
  en: "{count} rows from here on look like students but have no header row above them, and were not read: add one, or name the columns with --columns"
  zh: "从这里起有 {count} 行像是学生，但上方没有表头，因此未读取：请添加表头，或用 --columns 指定各列"
NO_NUMBER_COLUMN:
  en: "the header has no student number: add a column such as 学籍号, 学号, student_no or local_no, or name the columns with --columns; an import can also match rows to the school's roster by a column of names"
  zh: "表头中没有学籍号或学号列：请添加该列，或用 --columns 写明各列名称；导入时也可按姓名列与学校名单匹配"
NO_GRADE:
  en: "nothing says the grade: add a column 年级编号 or grade, or give --grade"
  zh: "无法确定年级：请添加“年级编号”列，或用 --grade 指定"
SEVERAL_ENTRY_YEARS:
  en: "the students have several years of entry ({years}), so grade {grade} cannot be right for all: add a column 年级 or grade, or read each year on its own"
  zh: "学生的入学年份不止一个（{years}），不可能都是 {grade} 年级：请添加“年级”列，或按入学年份分别读取"
NO_SEX:
  en: "nothing says the students' sex: add a column 性别 or sex, or give --sex"
  zh: "无法确定学生的性别：请添加“性别”列，或用 --sex 指定"
DECIMAL_MINUTES:
  en: "many times here have 60 or more after the point, so they may be decimal minutes and not m.ss: write them as 3'45 or in seconds"
  zh: "许多成绩的小数部分达到 60 以上，可能是十进制的分钟而不是“分.秒”：请写成 3'45 或秒数"
DOTTED_RUN_TIME:
  en: "could be {clock}, or {decimal} if the column is in decimal minutes: give --run-time mmss for the first, or write the times as 3'45 or in seconds"
  zh: "可能是 {clock}；如果该列是十进制的分钟，则是 {decimal}：前者请用 --run-time mmss 指定，或把成绩写成 3'45 或秒数"
SCALE_UNCLEAR:
  en: "the numbers could count steps of {step}, or be in {unit}: give the header only the unit, or an example such as 7.5=75"
  zh: "无法确定数值的单位是 {step} 还是 {unit}：请在表头只写单位，或举例说明，如“7.5填75”"
UNIT_UNCLEAR:
  en: "every value is so small that the column may be in metres: name the unit in its header, as (m) or (cm)"
  zh: "所有数值都很小，该列的单位可能是米：请在表头中注明单位，如 (m) 或 (cm)"

# Problems that reject one row.
MISSING_NUMBER: {en: "expected a student number", zh: "缺少学籍号或学号"}
BAD_NUMBER: {en: "expected a student number of letters and digits", zh: "学籍号或学号应由字母和数字组成"}
ROUNDED_NUMBER:
  en: "Excel has rounded this student number: format the column as text and enter the full number again"
  zh: "号码已被 Excel 舍入：请把该列设为文本格式，再重新输入完整号码"
BAD_TEXT: {en: "expected one line of at most {limit} characters", zh: "应为不超过 {limit} 个字的单行文字"}
BAD_CELL: {en: "expected a value, not an error or a formula without its result", zh: "单元格是错误值或尚未计算的公式，请填写实际内容"}
FORMULA_SAVED_AS_ZERO:
  en: "this formula can give a word or a blank, which some programs save as 0: type the value, or save the workbook as .xlsx"
  zh: "该公式的结果可能是文字或空白，而有些软件会把它存成 0：请直接填写实际内容，或另存为 .xlsx"
SHOWN_DIFFERS:
  en: "the cell stores “{stored}”, but its format shows “{shown}”: set the format to General and type what is meant"
  zh: "单元格存的是“{stored}”，但按其格式显示为“{shown}”：请把格式设为“常规”后重新输入"
PARTLY_STRUCK: {en: "a part of this cell is struck through: delete that part", zh: "单元格中有一部分带删除线：请删去这部分"}
DATE_CELL:
  en: "Excel has stored this as a date, time or percentage: format the column as text and enter it again"
  zh: "Excel 把它存成了日期、时间或百分比：请把该列设为文本格式后重新输入"
MISSING_GRADE: {en: "expected a grade: fill it in, or give --grade", zh: "缺少年级"}
BAD_GRADE: {en: "expected a grade from 1 to 16, or words such as 二年级, 初一 or 高二", zh: "年级应为 1-16，或“二年级”“初一”“高二”等"}
BAD_GRADE_CODE:
  en: "expected a grade code (11-16, 21-23, 31-33 or 41-44), or words such as 二年级, 初一 or 高二"
  zh: "年级编号应为 11-16、21-23、31-33、41-44，或“二年级”“初一”“高二”等"
AMBIGUOUS_GRADE:
  en: "could be the code of primary grade {as_code} or grade {as_number}: head the column 年级编号 for codes or grade for 1-16, or give --grade"
  zh: "可能是小学 {as_code} 年级的编号，也可能是 {as_number} 年级：请写成“二年级”“高二”这样的文字"
OTHER_ENTRY_YEAR:
  en: "the year of entry is {year}, while grade {grade} was given for the students of {main_year}: fill in this student's grade"
  zh: "该生的入学年份是 {year}，而所选的 {grade} 年级对应 {main_year} 年入学的学生：请填写该生的年级"
GRADE_NOT_COVERED: {en: "standard {standard} has no tables for grade {grade} and sex {sex}", zh: "标准 {standard} 不包含 {grade} 年级（性别 {sex}）"}
MISSING_SEX: {en: "expected the student's sex: fill it in, or give --sex", zh: "缺少性别"}
BAD_SEX: {en: "expected 1, 男 or M for a boy, and 2, 女 or F for a girl", zh: "性别应为 1 或“男”，2 或“女”"}
AMBIGUOUS_SEX: {en: "the column uses 0 and 1, so 1 could be either sex: write 男 and 女, or M and F", zh: "该列使用 0 和 1，无法确定性别：请填写“男”或“女”"}
NOT_A_NUMBER: {en: "expected a number from {min} to {max} {unit}, 缺考 (absent), 免测 (exempt) or a blank", zh: "应为 {min} 至 {max} 之间的数字，或“缺考”“缓测”“免测”，未测请留空"}
AMBIGUOUS_NUMBER: {en: "could be {first} or {second}: write it without a thousands separator, and with at most two decimals", zh: "可能是 {first} 或 {second}：请去掉千位分隔符，最多保留两位小数"}
NOT_A_TIME: {en: "expected a time such as 3'45, 3:45 or 3.45, with seconds below 60", zh: "应为 3'45、3:45 或 3.45 这样的时间，秒数须小于 60"}
AMBIGUOUS_RUN_TIME:
  en: "could be {seconds} seconds or {clock}: say which with --run-time seconds or --run-time mmss, or write it as {clock}"
  zh: "可能是 {seconds} 秒，也可能是 {clock}：请写成 3'45 这样的形式"
VALUE_OUT_OF_RANGE: {en: "expected {item} from {min} to {max} {unit}, or a blank if it was not tested", zh: "应在 {min} 至 {max} {unit} 之间，未测请留空"}
NOT_FIVE_POINT_ACUITY:
  en: "expected acuity on the 5-point scale, from {min} to {max}, or 0 for anything lower: convert decimal acuity first, as in 1.0 to 5.0 and 0.8 to 4.9"
  zh: "视力须按五分记录法填写，在 {min} 至 {max} 之间，更低的填 0：小数视力请先换算，如 1.0 应填 5.0，0.8 应填 4.9"
NOT_IN_SCALE: {en: "expected a whole number, as the column counts steps of {step}", zh: "该列以 {step} 为单位，应为整数"}
OUT_OF_SCALED_RANGE:
  en: "expected {item} from {min} to {max} {unit}, written in steps of {step}, or a blank if it was not tested"
  zh: "应在 {min} 至 {max} {unit} 之间，并以 {step} 为单位填写，未测请留空"
NOT_WHOLE: {en: "expected a whole number", zh: "应为整数"}
ITEM_OF_OTHER_SEX: {en: "expected a blank, as {item} is the other sex's event in grade {grade}: check the sex and the column", zh: "该项目不适用于此性别：请核对性别，或将此格留空"}
AMBIGUOUS_ITEM: {en: "cannot tell which of {items} this is for this student: give each a column of its own", zh: "无法确定是哪个项目：请每个项目单独一列"}
CONFLICTING_COLUMNS: {en: "column {other_column} says {other_value} for the same thing: keep one of them", zh: "与内容相同的另一列（{other_value}）不一致：请只保留一个"}
CONFLICTING_LINES: {en: "row {other_row} says {other_value} for the same student: keep one of them", zh: "与该生的另一行（{other_value}）不一致：请只保留一个"}
ZERO_OR_UNUSED:
  en: "this 0 may be an unused attempt, or a result that beats {other_value}: clear it if it was not used, or else clear the other attempts"
  zh: "这个 0 可能是未使用的一次测试，也可能是好于 {other_value} 的成绩：如未使用请清空，否则请清空其他各次"
BEST_DIFFERS: {en: "the best attempt is {best}, in column {other_column}: correct this cell, or clear it", zh: "与各次成绩中最好的一次（{best}）不一致：请更正或清空此格"}
MISSING_ITEM: {en: "nothing says clearly which item this line is for: name it in a column 项目 or item", zh: "无法确定该行是哪个项目：请在“项目”列中填写"}
BAD_UNIT: {en: "expected a unit of {item}, or a blank", zh: "应为“{item}”的单位，或留空"}
BAD_ATTEMPT:
  en: "expected an attempt's number, up to {limit}: if this column has the results, head it 成绩 or result"
  zh: "应为第几次测试（不超过 {limit}）：如果该列是成绩，请把表头改为“成绩”"
BAD_STATUS: {en: "expected 正常 (valid), 犯规 (foul), 缺考 (absent), 缓测 (deferred), 免测 (exempt) or a blank", zh: "状态应为“正常”“犯规”“缺考”“缓测”“免测”，或留空"}
STATUS_WITH_VALUE: {en: "this says that the student was not tested, but the line has a value: clear one of them", zh: "状态表示未测试，但该行有成绩：请清空其中一个"}
TOO_MANY_LINES: {en: "this student has more than the limit of {limit} lines", zh: "该生的行数超过 {limit} 行的上限"}
TOO_MANY_ITEMS: {en: "the table has more than the limit of {limit} different items and units", zh: "表中不同的项目和单位超过 {limit} 种的上限"}
LINE_TOO_LONG:
  en: "the line has more cells than the others or the header, so its values may be in the wrong columns: look for a stray comma, as in 55,5"
  zh: "该行比表头或其他行多出格子，数据可能错位：请对照原文件，检查是否多了逗号（如 55,5）"
LINE_TOO_SHORT:
  en: "the line has fewer cells than the others, so its values may be in the wrong columns: look for a missing comma, and keep those of blank cells"
  zh: "该行比其他行少了格子，数据可能错位：请对照原文件，检查是否漏了逗号（空格子也要保留逗号）"
DUPLICATE_STUDENT:
  en: "this student number is already in row {first_row}{of_sheet}, which stands"
  zh: "与{first_sheet}第 {first_row} 行重复，以先出现的一行为准"
  workbook:
    en: "the original file has another row for {first_student}, which stands"
    zh: "原文件中已有 {first_student} 的一行，以那一行为准"
MISSING_SCHOOL: {en: "the row names no school", zh: "未填写学校"}
UNKNOWN_SCHOOL:
  en: "no school that you may import for has this code or name"
  zh: "在您可导入的学校中，没有该代码或名称的学校"
AMBIGUOUS_SCHOOL: {en: "several schools have this name: give the school's code", zh: "有多所学校使用该名称，请改填学校代码"}
SCHOOLS_DISAGREE:
  en: "this is not the code or name of the school in column {other_column} ({other_value})"
  zh: "与 {other_column} 列（{other_value}）不是同一所学校的代码或名称"
NO_SCHOOL_COLUMN:
  en: "an import for all schools needs a column that names each row's school, such as 学校代码, 学校名称 or school"
  zh: "按学校导入时，需要有一列写明每行所属的学校，如“学校代码”或“学校名称”"
TOO_MANY_SCHOOLS:
  en: "the file has more than {limit} schools, counting a school once for each header: split the file"
  zh: "文件中的学校超过 {limit} 所（每个表头下分别计数），请拆分文件"
OTHER_SCHOOL:
  en: "the file names several schools, and this row's is not the code or name of the one being imported: if all rows are that school's, delete the column"
  zh: "文件中有多所学校，该行的学校与所选学校的代码和名称都不符；如果都是本校学生，请删除该列"

# Problems that reject one row, and that only an import can detect.
NOT_ON_ROSTER:
  en: "this student number is not on the school's roster: check it, or give the name, sex and grade of a new student"
  zh: "学校名单中没有这个号码：请核对号码；如果是新生，请填写姓名、性别和年级"
RENUMBER_NEEDED:
  en: "this student has another number on the roster: check the number, or use --renumber if the school has given out its numbers anew"
  zh: "该生在名单中的学号与此不同：请核对学号；如果学校已重新编排学号，请使用 --renumber"
MAYBE_RENUMBERED:
  en: "a student of this name has another number, and is not in the file; this row counts as another student, unless you use --renumber"
  zh: "有一名同名学生使用其他学号，且不在文件中；除非使用 --renumber，此行将作为另一名学生"
RENUMBER_AMBIGUOUS:
  en: "several students could have this name and class, and their numbers may have changed: add a column of national numbers, or change these students' numbers by hand"
  zh: "有多名学生可能符合此姓名和班级，且学号可能已变更：请添加学籍号一列，或手动修改这些学生的学号"
NUMBER_STILL_HELD:
  en: "this number stays another student's, or the file gives it twice: give its holder a new number in the same file, or mark them as having left"
  zh: "此学号仍属于另一名学生，或在文件中出现两次：请在同一文件中为原学生填写新学号，或将其标记为已离校"
NUMBER_NOT_GIVEN:
  en: "the row goes to the student with its national number, but another student keeps its local number: give them a new number in the same file, or mark them as having left"
  zh: "此行按学籍号对应到学生，但其校内学号仍属于另一名学生：请在同一文件中为那名学生填写新学号，或将其标记为已离校"
NUMBER_OF_THAT_YEAR:
  en: "in this campaign's academic year, this number was another student's: use the numbers of that year, or national numbers"
  zh: "在本次测试所在的学年，此学号属于另一名学生：请使用当年的学号或学籍号"
STATUS_UNCLEAR:
  en: "the row's status or remark is not a known status, so the student stays enrolled: write enrolled, left or repeats"
  zh: "无法识别此行的状态或备注，该生仍视为在读：请填写在读、转出、退学、休学、离校、毕业或留级"
LEAVER_ROW_HAS_RESULTS:
  en: "the row says that the student has left, but it has results, so they are imported and the student stays: mark the leaver by hand, or in a row without results"
  zh: "此行标记该生已离校，但填有成绩，因此成绩照常导入，该生仍在名单中：请手动标记离校，或在不含成绩的行中标记"
NAME_NOT_ON_ROSTER:
  en: "expected a student number, as nobody on the school's roster has this name: check the name, or give a new student's number, sex and grade"
  zh: "学校名单中没有“{name}”：请核对姓名；如果是新生，请填写学籍号、性别和年级"
NAME_SHARED:
  en: "several students have this name, so give the student number of the right one: {candidates}"
  zh: "有多名学生叫“{name}”，请填写其中一人的号码：{candidates_zh}"
NAME_NOT_CONFIRMED:
  en: "the roster cannot confirm that this row is {candidates}: if it is, give that student number and the grade"
  zh: "无法确认该行是否为 {candidates_zh}：如果是，请填写该号码和年级"
PICK_NOT_CANDIDATE:
  en: "the student who was picked does not fit this row, which could be {candidates}"
  zh: "所选学生与该行不符，该行可能是：{candidates_zh}"
ROSTER_DIFFERS:
  en: "the row's sex, grade or class does not fit {students}: check the row, or give the student's number, name, sex and grade"
  zh: "该行的性别、年级或班级与名单中的 {students_zh} 不符：请核对，或填全号码、姓名、性别和年级"
STAGE_FINISHED:
  en: "expected a grade, as this student has finished a stage of schooling since their last roster"
  zh: "该生在上次测试后已读完一个学段，无法推算年级：请填写年级"
ONLY_SEAT_NUMBER:
  en: "this looks like a number within a class, which does not say who the student is: give the name or the student number"
  zh: "这像是班内座号，无法确定是哪名学生：请填写姓名或学籍号"
STUDENT_LEFT_ROSTER: {en: "the student was withdrawn or merged while the file was being imported; upload the row again", zh: "导入期间该生被撤销或合并：请重新上传该行"}
NOT_IN_CHECKED_CAMPAIGN:
  en: "a spot check takes only students who are on their school's roster in the checked campaign; check the number and the school"
  zh: "抽查只接受在被抽查批次的本校名单中的学生：请核对号码和学校"
HELD_BY_OTHER_SCHOOL:
  en: "another school holds this student's scorecard in this campaign"
  zh: "本次测试中，该生的成绩已由其他学校登记"
  detailed: "本次测试中，该生的成绩已由其他学校登记：{school_name}（{school_code}）。如该生已转入本校，请申请转学"
NUMBER_OF_OTHER_STUDENT:
  en: "this number belongs to a student with another name; check the number, or correct that student's name first"
  zh: "该号码属于另一名姓名不同的学生：请核对号码，或先更正该生的姓名"
  detailed: "号码 {number} 属于“{owner_name}”，而该行是“{name}”：请核对号码，或先更正该生的姓名"
NUMBER_MISTYPED: {en: "number {number} belongs to {owner_name}, and not to {name}; check the number", zh: "号码 {number} 属于“{owner_name}”，而该行是“{name}”：请核对号码"}
NUMBER_IN_OTHER_CLASS:
  en: "number {number} belongs to a {name} in another class"
  zh: "号码 {number} 属于另一个班的“{name}”：如果是另一名学生，请在学号前加上班级；如果是同一名学生，请先手动修改其班级"
NOT_IN_OWN_CLASSES:
  en: "this row's class or student is not one of yours"
  zh: "这一行的班级或学生不属于您任教的班级：请核对班级和号码，或请学校先为该学生调班"
STUDENT_LISTED_TWICE: {en: "an earlier row names the same student, and stands", zh: "前面已有同一名学生的行，以先出现的为准"}
SCHOOL_SUBMITTED:
  en: "the school has submitted its results for this campaign; upload the row again after the submission is withdrawn or returned"
  zh: "学校已提交本批次的成绩：请在撤回或被退回后重新上传该行"
STUDENT_ERASED: {en: "this student's data has been erased", zh: "该生的数据已被清除"}

# Warnings.
SHORT_SECONDS:
  en: "read as {read_as}; write two digits for the seconds"
  zh: "已按 {read_as} 读取；秒数请写两位"
READ_AS_MINUTES_SECONDS:
  en: "read as {clock}, and the whole column as minutes.seconds; if it means {decimal}, in decimal minutes, write the times as 3'45 or in seconds"
  zh: "已按 {clock} 读取，整列均按“分.秒”读取；如果是十进制的分钟（{decimal}），请把成绩写成 3'45 或秒数"
HIDDEN_ZEROS:
  en: "this column hides the 0 in {count} of its rows ({rows}), which were read as not tested: if a 0 is a result, make the sheet show it"
  zh: "该列有 {count} 行（第 {rows} 行）的 0 被隐藏，已按未测处理：如果 0 是实际成绩，请让它显示出来"
OTHER_UNIT:
  en: "read as {read_as} {unit}, since only that makes sense"
  zh: "已按 {read_as} {unit} 读取，因为只有这样才合理"
UNEVEN_LINES:
  en: "this line, and maybe later ones, has more or fewer cells than the header, and was matched to it from the left: check that no comma is stray or missing"
  zh: "该行（其后可能还有）的格数与表头不同，已从左到右对应读取：请检查是否多了或漏了逗号"
NO_VALID_ATTEMPT: {en: "every attempt at {item} is a foul or was not measured, so there is no value for it", zh: "{item} 的各次测试均犯规或未测出，因此没有成绩"}
UNKNOWN_ITEM: {en: "the lines for {item} were not read, as it is not a known item", zh: "“{item}”不是已知的项目，相关各行未读取"}
ITEM_FROM_TITLE: {en: "there is no item column, so {items} was taken from the sheet's name or title", zh: "没有项目列，已按工作表名称或标题读作 {items}"}
SAME_NAME_JOINED:
  en: "row {other_row} has the same name and item, and the two were read as one student's attempts: if they are two students, add their numbers"
  zh: "与第 {other_row} 行的姓名和项目相同，已当作同一名学生的多次测试：如果是两名学生，请补上学号"
NOT_SCORED:
  en: "{item} is not scored in grade {grade}, so it is kept without a score: check the grade"
  zh: "{item} 在 {grade} 年级不计分，成绩已保留但没有得分：请核对年级"
LEADING_ZEROS:
  en: "other student numbers here begin with 0, and Excel may have dropped this one's"
  zh: "其他学号以 0 开头，此学号开头的 0 可能被 Excel 去掉了"
GROUPED_DIGITS:
  en: "the student number was read as {used}: if its separators come from the cell's number format, format the column as text and type it without them"
  zh: "学号已按 {used} 读取：如果其中的分隔符来自单元格的数字格式，请将该列设为文本格式，并去掉分隔符"
OPTION_DIFFERS:
  en: "the file and --{option} disagree; {used} was used"
  zh: "文件与 --{option} 不一致；已采用 {used}"
TAKEN_FROM_TITLE:
  en: "there is no {field} column, so {used} was taken from the sheet's name or title"
  zh: "没有 {field} 列，已从工作表的名称或标题中取得 {used}"
YEAR_OF_STAGE:
  en: "the sheet's name or title names a school above primary level, so year {year} was read as grade {used}"
  zh: "工作表的名称或标题表明这不是小学，因此 {year} 年级已按年级编号 {used} 读取"
FOREIGN_GRADE_CODES: {en: "this column was not read, as none of its values is a grade", zh: "该列的值都不是年级，未读取"}
READ_AS_REPEATER:
  en: "the year of entry is {year}, and most students' is {main_year}; grade {grade} was used, as for a student who repeated a year"
  zh: "该生的入学年份是 {year}，多数学生是 {main_year}；已按留级等情况处理，读作 {grade} 年级"
SPRINT_DISTANCE_UNCLEAR:
  en: "this column was not read, as its header gives no distance and most times are too slow for 50 m: if it is the 50 m sprint, head it 50米跑 or 50m"
  zh: "表头未写距离，且多数成绩对 50 米而言过慢，该列未读取：如确为 50 米跑，请把表头改为“50米跑”"
SEAT_NUMBERS:
  en: "these look like numbers within a class, but a number stands for one student in the whole school: add a column 学籍号, or put the class before each number"
  zh: "这些像是班内的序号，但一个学号在全校只能代表一名学生：请添加“学籍号”列，或在序号前加上班级"
MARK_IN_REMARKS:
  en: "this remark is unclear, and was not read: write 缺考 (absent), 缓测 (deferred) or 免测 (exempt) here or under the items, with any reason in brackets"
  zh: "此备注含义不明确，未被读取：请在此处或各项目下填写“缺考”“缓测”或“免测”，原因写在括号里"
MARK_ITEMS_UNCLEAR:
  en: "this remark was not applied, as it is not clear which items it is about: write 缺考 (absent), 缓测 (deferred) or 免测 (exempt) under the items"
  zh: "无法确定此备注指哪些项目，备注未生效：请在各项目下填写“缺考”“缓测”或“免测”"
MARK_WITH_VALUES:
  en: "this remark was not applied, as the row has a value for every item: clear the values that do not count"
  zh: "该行各项目都有成绩，此备注未生效：请清空不作数的成绩"
DETAILS_WITHOUT_MARK:
  en: "the reason, certificate or approver was not read, as nothing in the row is marked 免测 (exempt) or 缓测 (deferred)"
  zh: "该行没有标为“免测”或“缓测”的项目，原因、证明编号和批准人未被读取"
UNKNOWN_COLUMN:
  en: "this column was not read, as its header is not a known one"
  zh: "无法识别表头，此列未读取"
SAVED_MEANING_UNKNOWN:
  en: "this column was not read, as the school's saved mapping has {meaning}, which this campaign's standard lacks: give it another meaning with --map"
  zh: "学校保存的列设置是 {meaning}，但本批次的评分标准没有此项，此列未读取：请用 --map 另行指定"
MEANING_INCOMPLETE:
  en: "this column was not read as {meaning}: a table with a line for each result needs an item column and a value column, and no column for a single event"
  zh: "此列未按 {meaning} 读取：每项成绩占一行的表格需要项目列和成绩列，且不能有单个项目的列"
MAPPING_NOT_USED:
  en: "the mapping {entry} was not used, as no table has those headers"
  zh: "没有表格具有这些表头，列设置 {entry} 未被使用"
UNTITLED_COLUMN:
  en: "this column has values but no header, and was not read"
  zh: "此列有内容但没有表头，未读取"
ONLY_SCORES:
  en: "this column holds scores, and no column holds the measured {item}"
  zh: "此列是得分，没有哪一列是 {item} 的实测成绩"
SCORE_BLOCK:
  en: "columns {columns} repeat other columns' headers and hold what look like scores, so they were not read"
  zh: "{columns} 列的表头与其他列重复，内容像是得分，未读取"
ONLY_ON_SIDE_ROSTER:
  en: "students who are only on this list were not enrolled, as it lacks their grade or sex: {count} in all, in rows {rows}"
  zh: "有 {count} 名学生只出现在这份名单中（第 {rows} 行），因缺少年级或性别，未登记"
HIDDEN_ROWS:
  en: "hidden rows were read like the others: {count} in all, numbered {rows}; delete any that should not count"
  zh: "有 {count} 个隐藏行（第 {rows} 行）已照常读取；如不需要，请删除"
HIDDEN_ROWS_REPLACED:
  en: "hidden rows were not read, as their students also have a visible row: {count} in all, numbered {rows}"
  zh: "有 {count} 个隐藏行（第 {rows} 行）未读取，以同一学生的可见行为准"
HIDDEN_COLUMN: {en: "this hidden column was read like the others; delete it if it should not count", zh: "该隐藏列已照常读取；如不需要，请删除"}
HIDDEN_COLUMN_REPLACED: {en: "this hidden column was not read, as a visible column holds the same thing", zh: "该隐藏列未读取，以内容相同的可见列为准"}
STRUCK_ROWS:
  en: "rows that are struck through were not read: {count} in all, numbered {rows}"
  zh: "有 {count} 行（第 {rows} 行）带删除线，未读取"
STRUCK_COLUMN: {en: "this column was not read, as its header is struck through", zh: "该列的表头带删除线，未读取"}
STRUCK_CELLS:
  en: "cells that are struck through were read as blank: {count} in all, in rows {rows}"
  zh: "该列有 {count} 格（第 {rows} 行）带删除线，已按空白处理"
SEVERAL_SCHOOLS:
  en: "this column names several schools, and all rows are read as one school's"
  zh: "此列有多所学校，但所有行都按同一所学校读取"
HIDDEN_SHEET:
  en: "this hidden sheet was not read; name it with --sheet to read it"
  zh: "此隐藏的工作表未读取；如需读取，请用 --sheet 指定"
