# Jobs, imports, reverts and backfills.
"there is no job {job_id}": "任务 {job_id} 不存在"
"is not a kind of job": "不是有效的任务类型"
"the job's files and lists are no longer kept, as they have expired or a student has been erased since; run it again for new ones":
  "该任务的文件和列表已过期，或因有学生的数据被清除而不再保留；重新运行即可再次获得"
"job {job_id} has begun, and cannot be left half done": "任务 {job_id} 已经开始，不能中途停止"
"this message named a student who has been erased": "此消息提到的学生的数据已被清除"
"job {job_id} ({@kind}) must end first": "请先等待任务 {job_id}（{@kind}）结束"
"too many jobs are waiting (the limits are {kind_limit} of a kind and {school_limit} for a school); try again when some have ended":
  "排队的任务过多（每类最多 {kind_limit} 个，每校最多 {school_limit} 个），请稍后重试"
"too many files are being uploaded (the limits are {caller_limit} for a caller, {school_limit} for a school and {limit} in all); wait for some, or cancel their jobs":
  "正在上传的文件过多（每个调用方最多 {caller_limit} 个，每所学校最多 {school_limit} 个，总共最多 {limit} 个）；请等待上传完成，或取消相应的任务"
"your jobs' files have reached the limit of {limit} MiB; try again when some jobs have ended, or their files have expired":
  "您的任务文件已达到 {limit} MiB 的上限；请在部分任务结束或其文件过期后重试"
"this school's files have reached the limit of {limit} MiB; try again when some jobs have ended, or their files have expired":
  "该校的任务文件已达到 {limit} MiB 的上限；请在部分任务结束或其文件过期后重试"
"all jobs' files together have reached the limit of {limit} MiB; try again when some jobs have ended":
  "所有任务的文件合计已达到 {limit} MiB 的上限；请在部分任务结束后重试"
"the server's disk has no room for this file; try again later, or ask its operator to free some space":
  "服务器的磁盘空间不足，无法接收此文件；请稍后重试，或联系运维人员释放空间"
"waiting for room on the server's disk": "正在等待服务器的磁盘空间"
"the upload's job was cancelled": "此次上传的任务已被取消"
"the upload was taken for abandoned; send the file again": "此次上传被判定为已中断，请重新上传"
"a student who may be in this file was erased during its upload; check the file, and send it again":
  "上传期间有学生的数据被清除，而此文件可能包含该学生；请核对文件后重新上传"
"the server stopped {count} times at the same point of this job, so it is not tried again":
  "服务器在此任务的同一位置中断了 {count} 次，因此不再重试"
"waiting for {@what}": "正在等待{@what}"
"waiting for job {job_id}, whose files may hold the student": "正在等待任务 {job_id}，其文件可能包含该学生"
"waiting for job {job_id}, which merges the student": "正在等待合并该学生的任务 {job_id}"
"waiting for a student whose record has just changed": "正在等待一名档案刚被修改的学生"
"waiting for a scorecard that keeps changing": "正在等待一份不断被修改的成绩单"
"job {job_id} is not an import": "任务 {job_id} 不是导入任务"
"job {job_id} is not a backfill": "任务 {job_id} 不是数据迁移任务"
"job {job_id} is not a revert": "任务 {job_id} 不是撤销任务"
"job {job_id} is not an import, and only an import can be reverted": "任务 {job_id} 不是导入任务，只有导入可以撤销"
"job {job_id} is a dry run, which changes nothing": "任务 {job_id} 只是一次检查，没有修改任何内容"
"job {job_id} has not ended; wait for it, or cancel it first": "任务 {job_id} 尚未结束；请等待完成，或先取消"
"job {job_id} has no rejected rows to give back, or has not finished reading them":
  "任务 {job_id} 没有被拒绝的行，或尚未读取完毕"
"import {job_id} has not ended yet": "导入任务 {job_id} 尚未结束"
"is required, because import {job_id} is for several schools": "必须填写，因为导入任务 {job_id} 涉及多所学校"
"cannot be given with all_schools": "不能与 all_schools 同时指定"
"must be male or female": "必须是男或女"
"cannot be combined with a class name": "不能与班级名称同时指定"
"must be M or F": "必须是 M（男）或 F（女）"
"must be seconds or mmss": "必须是 seconds 或 mmss"
"must be from 1 to 16, or words such as 二年级, 初一 or 高二": "必须是 1 到 16，或“二年级”“初一”“高二”这样的名称"
"may have at most {limit} picks": "最多包含 {limit} 项选择"
"must each be SHEET:ROW:STUDENT_ID, such as 1:13:4711": "每项的格式必须是“工作表:行:学生编号”，例如 1:13:4711"
"has two students for row {row} of sheet {sheet}": "为工作表 {sheet} 的第 {row} 行指定了两名学生"
"is not a kind of change": "不是有效的变更类型"
"is not a kind of audit entry": "不是有效的审计记录类型"
"this row's class or student is not one of yours; check the class and the number, or ask your school to move the student":
  "这一行的班级或学生不属于您任教的班级：请核对班级和号码，或请学校先为该学生调班"
"an earlier row names the same student, and stands": "前面已有同一名学生的行，以前面的为准"
"the file needs the rosters of more than {limit} students; split it, or give every row a number, a sex and a grade":
  "此文件需要查阅超过 {limit} 名学生的名单；请拆分文件，或为每行填写号码、性别和年级"
'"{entry}" must look like F=weight or F=weight:lb, with an optional header key and colon before it':
  "“{entry}”的格式必须类似 F=weight 或 F=weight:lb，前面可以加表头标识和冒号"
'"{entry}" is past the last column, {last_column}': "“{entry}”超出了最后一列 {last_column}"
"may have at most {limit} entries": "最多包含 {limit} 项"
"gives column {column} two meanings": "为 {column} 列指定了两种含义"
'in "{entry}", the form must be left out or be one of [{forms}]': "“{entry}”中的格式必须省略，或是以下之一：{forms}"
'in "{entry}", the meaning must be one of {meaning}, {other_meanings}':
  "“{entry}”中的含义必须是以下之一：{meaning}, {other_meanings}"
"may name at most {limit} columns": "最多指定 {limit} 列"
'the school has no saved mapping with the key "{header_key}"': "该校没有标识为“{header_key}”的已保存列设置"
"this number belongs to a student with another name; check the number, or correct that student's name first":
  "该号码属于另一名姓名不同的学生：请核对号码，或先更正该生的姓名"
'this number belongs to a student with another name, "{owner_name}", and not to "{name}"; check the number, or correct that student''s name first':
  "该号码属于“{owner_name}”，而不是“{name}”：请核对号码，或先更正该生的姓名"
'number {number} belongs to a "{name}" in another class; if this is another student, put the class before each number, and if not, change their class by hand':
  "号码 {number} 属于另一个班的“{name}”：如果是另一名学生，请在学号前加上班级；否则请先手动修改其班级"
'number {number} belongs to "{owner_name}", and not to "{name}"; check the number':
  "号码 {number} 属于“{owner_name}”，而不是“{name}”：请核对号码"
'number {number} belongs to "{owner_name}", and "{name}" has number {name_number}; check the number':
  "号码 {number} 属于“{owner_name}”，而“{name}”的号码是 {name_number}：请核对号码"
"another upload has just added this student": "另一次上传刚刚添加了该学生"
"the student was withdrawn or merged while the file was being imported; upload the row again":
  "导入期间该学生的档案被撤回或合并，请重新上传此行"
"the line names no school: fill it in, or give --school": "此行没有学校：请填写，或使用 --school 指定"
'there is no school with the code "{school_code}": create it first': "没有代码为“{school_code}”的学校：请先创建"
'the school with the code "{school_code}" is hidden: restore it first': "代码为“{school_code}”的学校已被隐藏：请先恢复"
"the line has more cells than the header: look for a comma outside quotation marks":
  "此行的单元格多于表头：请检查引号之外是否有多余的逗号"
'{column} "{value}": {@problem}': "{column} 列的“{value}”：{@problem}"
"column {column} of the header is repeated or unknown; the columns are {columns}":
  "表头的 {column} 列重复或无法识别；可用的列有 {columns}"
"the header needs the columns student_no, item and value": "表头必须包含 student_no、item 和 value 三列"
"expected the code of an item of standard {standard}": "应为评分标准 {standard} 中的项目代码"
"expected the same as national_no or local_no": "应与 national_no 或 local_no 相同"
"expected a student number": "应为学生的号码"
"expected a grade from 1 to 16": "应为 1 到 16 之间的年级"
"expected M or F": "应为 M（男）或 F（女）"
"expected a whole number from 1 to {max}": "应为 1 到 {max} 之间的整数"
"expected measured, absent, deferred, exempt or deleted": "应为 measured、absent、deferred、exempt 或 deleted"
"expected true or false, or 1 or 0": "应为 true 或 false，或者 1 或 0"
"expected a value, or the status absent, deferred, exempt or deleted": "应有数值，或状态为 absent、deferred、exempt 或 deleted"
"does not go with the status {@status}": "与状态“{@status}”不符"
"expected a CSV file, or a workbook of one sheet": "应为 CSV 文件，或只有一个工作表的工作簿"
"the file has no lines under its header": "文件的表头下面没有数据"
"the views": "列表同步"
"{@refusal}: {holder}; to take the student over, request a transfer":
  "{@refusal}：{holder}；如该生已转入本校，请申请转学"
