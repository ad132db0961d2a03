/** Messages about leavers, repeaters and numbers that a school gives anew. */
export const leavers = {
  'leavers.title': ['Students who have left', '已离校的学生'],
  'leavers.note': [
    'They count in no report of this campaign. Their results stay in their own history.',
    '这些学生不计入本批次的统计，其成绩仍保留在个人档案中。',
  ],
  'leavers.mark': ['Mark as having left', '标记为已离校'],
  'leavers.markNote': [
    '{name} leaves this campaign, with {count|result|results}. Their history keeps every result. You can undo this below the list of students.',
    '{name}将连同 {count} 项成绩退出本批次，其成绩仍保留在个人档案中。可在学生列表下方撤销。',
  ],
  'leavers.unmark': ['Bring back', '恢复在读'],
  'leavers.unmarkNote': [
    '{name} returns to the roster, with any results that they had.',
    '{name}将回到名单中，原有成绩一并恢复。',
  ],

  'field.enrolment_status': ['Enrolment status', '学籍状态'],
  'question.whole_roster': [
    'This file is the whole roster of its classes: students who are not in it have left',
    '此文件是所列班级的完整名单：不在其中的学生已离校',
  ],
  'question.renumber': [
    'The school has given out its numbers anew: match students by class and name',
    '学校已重新编排学号：按班级和姓名对应学生',
  ],

  'importChange.LEFT': ['Students who have left', '离校的学生'],
  'importChange.RETURNED': ['Leavers who come back', '恢复在读的学生'],
  'importChange.REPEATS': ['Students who repeat a year', '留级的学生'],
  'importChange.NUMBER_RELEASED': ['Former students whose number is reused', '学号转给他人的往届或离校学生'],
  'importChange.notInFile': ['Not in the file', '不在文件中'],
  'importChange.markedInFile': ['Marked in the file', '文件中已标记'],
  'importChange.withResults': ['with {count|result|results}', '连同 {count} 项成绩'],
  'importChange.staysIn': ['Stays in {grade}', '留在{grade}'],
  'keptOut.left': ['Has left the school', '已离校'],
  'importAgree.students_left': [
    'Yes, mark {count|student|students} as having left, and take them off this campaign’s roster.',
    '确认将这 {count} 名学生标记为已离校，并移出本批次名单。',
  ],
  'importAgree.renumbered': [
    'Yes, give {count|student|students} a new number. Earlier years keep the old numbers.',
    '确认更改这 {count} 名学生的学号，往年的学号保持不变。',
  ],

  'fileWarning.RENUMBER_NEEDED': [
    'A known student seems to have another number in {count|row|rows}.',
    '有 {count} 行的学号与该生在名单中的学号不同。',
  ],
  'fileAdvice.RENUMBER_NEEDED': [
    'Check the numbers. If the school has given them out anew, say so on this page.',
    '请核对学号。如果学校已重新编排学号，请在本页勾选相应选项。',
  ],
  'fileWarning.CLASS_NOT_WHOLE': [
    'The file lists under half of the students of {count|class|classes}.',
    '有 {count} 个班级在文件中的学生不足一半。',
  ],
  'fileAdvice.CLASS_NOT_WHOLE': [
    'Nobody in such a class is marked as having left for being missing.',
    '这些班级中未列出的学生不会被标记为离校。',
  ],
  'fileWarning.ROSTER_NOT_WHOLE': ['A part of the file could not be read.', '文件中有一部分无法读取。'],
  'fileAdvice.ROSTER_NOT_WHOLE': ['So nobody is marked as having left for being missing.', '因此未列出的学生不会被标记为离校。'],
  'fileWarning.LEAVERS_WITH_RESULTS': [
    'Results leave this campaign with {count|leaver|leavers}.',
    '有 {count} 名离校学生的成绩随之退出本批次。',
  ],
  'fileAdvice.LEAVERS_WITH_RESULTS': [
    'The results stay in the student’s history, and come back if the student does.',
    '成绩仍保留在个人档案中；恢复在读后，成绩会一并恢复。',
  ],

  'revertCount.leavers_restored': ['No longer marked as having left', '取消离校标记'],
  'revertSubject.REVERT_SUBJECT_LEAVER': ['Marked as having left', '离校标记'],
  'revertWhole.REVERT_SUBJECT_LEAVER': ['Unmarked, and any results come back', '取消标记，原有成绩一并恢复'],
  'auditAction.scorecard.leave': ['Marked as having left', '标记为已离校'],
  'auditField.local_no_since': ['Number given anew on', '学号重编日期'],
} as const;
