# Leavers, and numbers that a school gives anew.
"someone changed the school's student numbers while the file was being imported; upload it again": "导入期间有人修改了本校学生的学号；请重新上传文件"
"numbers can be given anew only in the school's latest academic year; upload the file to that year's campaign": "只能在学校最新的学年重新编排学号；请将文件上传到该学年的测试"
"the student is not in the file, but has results in this campaign, and stays on the roster": "该生不在文件中，但在本次测试中已有成绩，因此仍保留在名单中"
"the row says that the student has left, but it does not identify one student of the school, so it changes nothing": "此行标记该生已离校，但无法对应到本校的某一名学生，因此未作任何更改"
"the student is marked as having left, and stays off the roster; if they are back, give them the status enrolled": "该生已标记为离校，不会加入名单；如已返校，请将其状态填为在读"
"the file changes more than {limit} of a school's numbers; split it by grade": "此文件更改的学号超过了每所学校 {limit} 个的上限；请按年级拆分"
