export const submissions = {
  'nav.submissions': ['Submissions', '上报审核'],

  'submissionState.SUBMISSION_STATE_UNSPECIFIED': ['Unknown', '未知'],
  'submissionState.SUBMISSION_STATE_NOT_STARTED': ['Not started', '未开始'],
  'submissionState.SUBMISSION_STATE_IN_PROGRESS': ['In progress', '进行中'],
  'submissionState.SUBMISSION_STATE_SUBMITTED': ['Submitted', '已提交'],
  'submissionState.SUBMISSION_STATE_RETURNED': ['Returned', '已退回'],
  'submissionState.SUBMISSION_STATE_APPROVED': ['Approved', '已通过'],
  'submissionState.SUBMISSION_STATE_WITHDRAWN': ['Withdrawn', '已撤回'],

  'submissionAction.SUBMISSION_ACTION_UNSPECIFIED': ['Submission {number}', '第 {number} 次提交'],
  'submissionAction.SUBMISSION_ACTION_SUBMIT': ['Submission {number} was sent', '第 {number} 次提交'],
  'submissionAction.SUBMISSION_ACTION_WITHDRAW': ['Submission {number} was withdrawn', '撤回第 {number} 次提交'],
  'submissionAction.SUBMISSION_ACTION_APPROVE': ['Submission {number} was approved', '通过第 {number} 次提交'],
  'submissionAction.SUBMISSION_ACTION_RETURN': ['Submission {number} was returned', '退回第 {number} 次提交'],

  'submissions.deadline': ['Deadline', '提交期限'],
  'submissions.deadlineHint': [
    'Optional. A school that has not submitted by this day is marked as overdue, and can still submit.',
    '选填。到这一天仍未提交的学校会标为逾期，但仍可提交。',
  ],
  'submissions.dueBy': ['Due by {date}', '提交期限：{date}'],
  'submissions.noDeadline': ['No deadline', '未设提交期限'],
  'submissions.overdue': ['Overdue', '已逾期'],
  'submissions.spotCheck': ['Schools do not submit a spot check', '抽查批次不需要学校提交'],
  'submissions.toChecked': ['Go to the campaign that it checks', '查看被抽查的批次'],

  'submissions.view': ['View', '视图'],
  'submissions.overview': ['Overview', '概况'],
  'submissions.byItem': ['Completion by item', '各项目完成情况'],
  'submissions.asOf': ['Completion as of {time}', '完成情况更新于 {time}'],
  'submissions.noSchools': ['No school matches', '没有符合条件的学校'],
  'submissions.lastUpload': ['Last upload', '最近上传'],
  'submissions.submittedAt': ['Last submitted', '最近提交'],
  'submissions.noProgress': [
    'Reports are unavailable, so completion is left out. A school that has not started is shown as in progress.',
    '统计服务暂时不可用，因此不显示完成情况，未开始的学校也显示为进行中。',
  ],
  'submissions.noDetails': [
    'A database is out of reach, so last uploads and findings are left out.',
    '有数据库暂时无法访问，因此不显示最近上传和数据疑点。',
  ],

  'submissions.toBoard': ['Back to all schools', '返回全部学校'],
  'submissions.open': ['See the submission', '查看提交情况'],
  'submissions.check': ['What the school has recorded', '已登记的内容'],
  'submissions.finished': ['Finished', '已完成'],
  'submissions.results': ['Results entered', '成绩条数'],
  'submissions.recorded': ['Recorded', '已登记'],
  'submissions.nothingMissing': ['Nothing is missing.', '没有缺漏。'],
  'submissions.noStudents': ['The school has no students in this campaign.', '本校在该批次中还没有学生。'],
  'submissions.gaps': ['Students who lack something', '有缺漏的学生'],
  'submissions.lacks': ['Lacks', '缺漏'],
  'submissions.steps': ['Steps so far', '提交与审核记录'],
  'submissions.step': ['Step', '步骤'],

  'submissionWarning.missing_count': ['{count|student has|students have} a missing item.', '{count} 名学生有未测项目。'],
  'submissionWarning.deferred_count': ['{count|student has|students have} a deferred item.', '{count} 名学生有缓测项目。'],
  'submissionWarning.undocumented_count': [
    '{count|student has|students have} an exemption without a certificate or an approver.',
    '{count} 名学生的免测缺少证明或批准人。',
  ],
  'submissionWarning.pending_transfer_count': [
    '{count|transfer waits|transfers wait} for an answer, and cannot be confirmed while the school is submitted.',
    '{count} 项转学申请尚未处理，提交后将无法确认。',
  ],
  'submissionWarning.running_import_count': [
    '{count|import has|imports have} not ended. Rows that are not saved by the time of submitting are refused.',
    '{count} 个导入尚未结束，提交时还未写入的行将被拒绝。',
  ],
  'submissionWarning.finding_count': [
    'The data check has {count|finding|findings}, listed on this page.',
    '数据检查发现 {count} 处疑点，见本页下方。',
  ],

  'submissionGap.missing_items': ['Not tested: {items}', '未测：{items}'],
  'submissionGap.deferred_items': ['Deferred: {items}', '缓测：{items}'],
  'submissionGap.undocumented_items': ['Exempt without a certificate or an approver: {items}', '免测缺少证明或批准人：{items}'],

  'submissions.submit': ['Submit', '提交'],
  'submissions.submitNote': [
    'After this, nobody can change the school’s roster or results in this campaign. You can withdraw the submission until it is approved.',
    '提交后，任何人都不能修改本校在该批次中的名单和成绩。审核通过前可以撤回。',
  ],
  'submissions.withdraw': ['Withdraw', '撤回'],
  'submissions.withdrawNote': [
    'The school can then change its results, and must submit again.',
    '撤回后学校可以修改成绩，并需要重新提交。',
  ],
  'submissions.approve': ['Approve', '审核通过'],
  'submissions.approveNote': [
    'The school can then no longer withdraw. You can still return the submission later.',
    '通过后学校不能再撤回，之后您仍可以退回。',
  ],
  'submissions.return': ['Return', '退回'],
  'submissions.returnNote': [
    'The school sees your reason, corrects its results and submits again.',
    '学校会看到退回原因，更正成绩后重新提交。',
  ],
  'submissions.whatToCorrect': ['What should the school correct?', '需要学校更正什么？'],
  'submissions.optionalNote': ['Note (optional)', '备注（选填）'],

  'submissions.approvedNote': [
    'The school’s results are approved. They can change only if its officer returns them.',
    '本校的成绩已通过审核，如需修改请联系区域管理员退回。',
  ],
  'submissions.returnedNote': ['The school’s submission was returned.', '本校的提交已被退回。'],
  'submissions.returnReason': ['Reason: {reason}', '原因：{reason}'],

  'error.SCHOOL_SUBMITTED': [
    'The school has submitted its results. They can change only after the submission is withdrawn or returned.',
    '学校已提交成绩，撤回或被退回后才能修改。',
  ],
  'error.SUBMISSION_CHANGED': [
    'The submission has changed since you opened it. Close, and look at it again.',
    '在您查看之后，该提交已发生变化。请关闭后重新查看。',
  ],

  'auditSubject.submission': ['submission', '提交'],
  'auditAction.submission.update': ['Submitted or reviewed the school’s results', '提交或审核学校的成绩'],
  'auditField.submission_state': ['State', '状态'],
  'auditField.submission_no': ['Submission number', '提交次数'],
  'auditField.deadline': ['Deadline', '提交期限'],
} as const;
