# Campaigns, schools, students and results.
"there is no campaign {campaign_id}": "批次 {campaign_id} 不存在"
"campaign {campaign_id} was changed while it was being deleted; try again":
  "批次 {campaign_id} 在删除过程中被修改，请重试"
"campaign {campaign_id} was deleted and is hidden; an admin can restore it":
  "批次 {campaign_id} 已被删除并隐藏，管理员可以恢复"
"campaign {campaign_id} is locked; an admin can reopen it": "批次 {campaign_id} 已锁定，管理员可以重新开放"
"the campaign is locked; rescoring goes on when it is reopened": "该批次已锁定，重新开放后将继续重新评分"
"{date} is more than a year after today": "{date} 比今天晚一年以上"
"{date} is more than two years before today": "{date} 比今天早两年以上"
"may name at most {limit} campaigns": "最多指定 {limit} 个批次"
"there is no school {school_id}": "学校 {school_id} 不存在"
'there is no school with the code "{school_code}"': "没有代码为“{school_code}”的学校"
'there is already a school with the code "{school_code}"': "已有代码为“{school_code}”的学校"
"school {school_code} was deleted and is hidden; an admin can restore it":
  "学校 {school_code} 已被删除并隐藏，管理员可以恢复"
"the school's scorecards cannot be counted until the campaign view has caught up; try again later":
  "最近的修改仍在同步，暂时无法统计该校的成绩单，请稍后重试"
'there is no region "{region}"': "区域“{region}”不存在"
'there is already a region "{region}"; ask to merge the two if they are the same':
  "已有区域“{region}”；如果是同一区域，请选择合并"
'there is already a region "{region}"': "已有区域“{region}”"
'the region "{region}" cannot be put within itself': "不能把区域“{region}”移到它自己的下级"
"regions can nest at most {limit} levels deep": "区域最多只能有 {limit} 级"
'the region "{region}" still has schools, past results, other regions, or people or tokens with access':
  "区域“{region}”仍有学校、历年成绩、下级区域，或获得授权的人员和令牌"
'someone already has access to a region named "{region}"; choose another name, or ask an administrator':
  "已有人获得区域“{region}”的授权；请换一个名称，或联系管理员"
"a region is being renamed; try again when that has finished": "正在重命名区域，请完成后再试"
"the regions or your access have changed since this report began; start again from the first page":
  "区域或您的权限已变化，请从第一页重新读取报告"
"is the region's name already": "与该区域现在的名称相同"
"there is no student {student_id}": "学生 {student_id} 不存在"
"student {student_id} has been merged into student {merged_into}":
  "学生 {student_id} 的档案已合并到学生 {merged_into}"
"a student needs a national number or a school's own number": "学籍号和学号至少填写一个"
"another student already has that number": "该号码已属于另一名学生"
"a student outside your classes already has the number {number}; ask your school's administrator":
  "你的班级以外已有学生使用号码 {number}，请联系学校管理员"
"a student of another school already has the number {number}; if they are the same child, ask an officer of both schools or an admin to merge the two records":
  "号码 {number} 已属于其他学校的一名学生；如果是同一名学生，请联系两校共同的区域管理员或管理员合并两份档案"
"student {holder_id} ({holder_name}) already has the number {number}":
  "号码 {number} 已属于学生 {holder_id}（{holder_name}）"
"student {holder_id} ({holder_name}) already has the number {number}; if they are the same child, run `fitledger student merge --student {student_id} --into {into}`":
  "号码 {number} 已属于学生 {holder_id}（{holder_name}）；如果是同一名学生，请运行 `fitledger student merge --student {student_id} --into {into}`"
"this student has left the school; their present school, its officer or an admin can correct the name":
  "该学生已转学，只有现在的学校、其区域管理员或管理员可以更正姓名"
"this student's data has been erased": "该学生的数据已被清除"
"is required with local_no": "指定学号时必须填写"
"another school holds this student's scorecard in this campaign": "本批次中，该学生的成绩单属于其他学校"
"school {school_code} ({school_name}) has this student or their scorecard; ask for a transfer, as with `fitledger transfer request`":
  "该学生或其成绩单登记在{school_name}（{school_code}），请申请转入"
"student {student_id} is already on this campaign's roster": "学生 {student_id} 已在本批次的名单中"
"student {student_id} has no scorecard in campaign {campaign_id}":
  "学生 {student_id} 在批次 {campaign_id} 中没有成绩单"
"student {student_id} has no removed scorecard in campaign {campaign_id}":
  "学生 {student_id} 在批次 {campaign_id} 中没有已移出的成绩单"
"student {student_id} has no scorecard in this campaign; give a placement":
  "学生 {student_id} 在本批次中没有成绩单，请提供学校、年级和班级"
"there is no result {data_id}": "成绩 {data_id} 不存在"
"result {data_id} has no version {version}": "成绩 {data_id} 没有版本 {version}"
"result {data_id} exists, at version {version}; correct it instead":
  "成绩 {data_id} 已存在（版本 {version}），请改用更正"
"{@field} {given} is stale; the current {@field} is {current}": "{@field} {given} 已过期，当前为 {current}"
"not written, because another write of the batch was refused": "未写入，因为同一批中的另一项写入被拒绝"
"must hold from 1 to {limit} writes": "必须包含 1 到 {limit} 项写入"
"names the same student and item as an earlier write": "与前面的一项写入是同一学生的同一项目"
"is required, unless the status is absent, deferred or exempt": "除缺考、缓测或免测外必须填写"
"cannot be given with the status {@status}": "状态为“{@status}”时不能填写"
"must be absent, deferred or exempt; DeleteResult deletes": "必须是缺考、缓测或免测；删除请使用 DeleteResult"
"standard {standard} does not cover sex {@sex} in grade {grade}":
  "评分标准 {standard} 不适用于 {grade} 年级的{@sex}生"
"is not an item of standard {standard}": "不是评分标准 {standard} 中的项目"
'"{item}" is not an item of standard {standard}': "“{item}”不是评分标准 {standard} 中的项目"
"{@item} is worked out from other results and cannot be written": "{@item}由其他成绩计算得出，不能直接填写"
"{@item} is an event for the other sex in grade {grade}": "在 {grade} 年级，{@item}不适用于此性别"
"{@item} must be from {min} to {max} {@unit}, not {value}":
  "{@item}必须在 {min} 到 {max} {@unit}之间，不能是 {value}"
"{@item} must be on the 5-point scale, from {min} to {max}, or 0 for anything lower, not {value}: convert decimal acuity first, as in 1.0 to 5.0":
  "{@item}须按五分记录法填写，在 {min} 到 {max} 之间，更低的填 0，不能是 {value}：小数视力请先换算，如 1.0 应填 5.0"
"{@item} must be a whole number, not {value}": "{@item}必须是整数，不能是 {value}"
"is not a known side": "不是有效的保留方"
"must hold at most {limit} choices": "最多包含 {limit} 项选择"
"is not an item's code": "不是项目的代码"
"names the same campaign and item as an earlier choice": "与前面的一项选择是同一批次的同一项目"
"the merge would change campaign {campaign_id}, which is locked; an admin can merge with --include-locked":
  "合并会修改已锁定的批次 {campaign_id}；管理员可以使用 --include-locked 合并"
"the records have different results; choose which to keep for each of {count} (campaign:item): {conflicts}":
  "两份档案有 {count} 项成绩不一致，请逐项选择要保留的值（批次:项目）：{conflicts}"
"one of the two records has a scorecard at another school; ask an officer of both schools or an admin to merge them": "其中一份档案有其他学校的成绩，请联系两校共同的区域管理员或管理员合并"
"must be another student": "必须是另一名学生"
"since this request, the student has moved to another school, was merged or lost their national number; decline or cancel it":
  "申请提交后，该学生已转学、档案已被合并或学籍号已被清除；请拒绝或撤回此申请"
"only the old school, its officer or an admin can answer a request": "只有原学校、其区域管理员或管理员可以处理申请"
"only the new school, its officer or an admin can cancel a request": "只有新学校、其区域管理员或管理员可以撤回申请"
"there is no transfer {transfer_id}": "转学申请 {transfer_id} 不存在"
"transfer {transfer_id} is already {@state}": "转学申请 {transfer_id} 的状态已是“{@state}”"
"is required with scorecard_class_name": "指定 scorecard_class_name 时必须填写"
"is required with scorecard_campaign_id": "指定 scorecard_campaign_id 时必须填写"
"no student has that number and name": "没有号码和姓名都相符的学生"
"the school already has this student, and no other school has their scorecard in this campaign":
  "该学生已在本校，本批次中也没有其他学校持有其成绩单"
"cannot be given with import_job_id": "不能与 import_job_id 同时指定"
"import {job_id} rejected no row because another school has the student":
  "导入任务 {job_id} 中没有因学生属于其他学校而被拒绝的行"
"a school can have at most {limit} pending requests; cancel some, or wait for their answers":
  "每所学校最多有 {limit} 项待处理的申请；请撤回一些，或等待答复"
"one call can handle at most {limit} transfers": "一次最多处理 {limit} 项转学申请"
