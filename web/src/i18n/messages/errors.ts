/**
 * Messages for the API's error reasons. An `error.*` message is shown alone.
 * An `errorWithMetadata.*` message replaces it if the error's metadata has every value that the message needs.
 * An `errorIntro.*` message is followed by the server's own message.
 */
export const errors = {
  'error.NETWORK': [
    'The server could not be reached. Check your connection and try again.',
    '无法连接服务器，请检查网络后重试。',
  ],
  'error.INTERNAL': [
    'Something went wrong. Try again, and tell your administrator if it goes on.',
    '出现了问题。请重试，如仍失败请联系管理员。',
  ],
  'error.DATABASE_UNAVAILABLE': ['A database is out of reach. Try again in a moment.', '数据库暂时无法访问，请稍后重试。'],
  'error.DEADLINE_EXCEEDED': [
    'The server took too long. Check whether the change was saved.',
    '服务器响应超时，请确认修改是否已保存。',
  ],
  'error.RATE_LIMITED': ['There were too many requests. Wait a moment and try again.', '请求过于频繁，请稍后重试。'],
  'error.OUT_OF_SCOPE': ['You do not have access to this.', '您无权访问此内容。'],
  'error.ROLE_NOT_ALLOWED': ['You do not have access to this.', '您无权访问此内容。'],
  'error.CAMPAIGN_LOCKED': [
    'This campaign is locked. An administrator can reopen it.',
    '该批次已锁定，如需修改请联系管理员重新开放。',
  ],
  'error.STALE_VERSION': [
    'Someone else has just changed this. Close, look again and retry.',
    '其他人刚刚修改了此内容，请关闭后重新查看再试。',
  ],
  'error.HELD_BY_OTHER_SCHOOL': [
    'This student is registered at another school. Request a transfer.',
    '该学生已登记在其他学校，请申请转入。',
  ],
  'errorWithMetadata.HELD_BY_OTHER_SCHOOL': [
    'This student is registered at {school_name}. Request a transfer.',
    '该学生已登记在{school_name}，请申请转入。',
  ],
  'error.STUDENT_ERASED': ['This student’s data has been erased.', '该学生的数据已被清除。'],
  'error.ITEM_OF_OTHER_SEX': ['This item is the other sex’s event.', '该项目不适用于此性别。'],
  'error.NUMBER_OF_OTHER_STUDENT': ['Another student has this number.', '该号码已属于另一名学生。'],
  'error.NAME_DIFFERS': ['That number belongs to {name}.', '该号码属于另一名学生：{name}。'],
  'error.NUMBER_REQUIRED': ['Give at least one of the two numbers.', '学籍号和学号至少填写一个。'],
  'error.REQUEST_ID_REUSED': [
    'This was already sent, with other content. Reload the page to see what was saved.',
    '此操作已提交过，但内容不同。请刷新页面查看已保存的内容。',
  ],
  'error.JOB_NOT_AN_IMPORT': ['Only an import can be reverted.', '只有导入可以撤销。'],
  'error.IMPORT_WAS_DRY_RUN': ['This was only a check, so there is nothing to revert.', '这只是一次检查，没有需要撤销的内容。'],
  'error.IMPORT_NOT_ENDED': ['The import is still running. Wait for it, or stop it first.', '导入仍在进行，请等待完成或先停止。'],
  'error.JOB_NOT_ENDED': ['The import is still running. Wait until it ends.', '导入仍在进行，请等待完成。'],
  'error.NO_HELD_ROWS': ['This file has no student of another school to request.', '此文件中没有可申请转入的外校学生。'],
  'error.VERSION_NOT_FOUND': ['That version is not in the result’s history.', '修改记录中没有这个版本。'],
  'error.SCORECARD_NOT_FOUND': ['This student is not in this campaign.', '该学生不在本批次中。'],
  'error.SCORECARD_NOT_REMOVED': ['This student is not among the removed ones.', '该学生不在已移出的学生中。'],
  'error.NOT_UTF8': ['Save the file as UTF-8 text, and try again.', '请将文件另存为 UTF-8 编码后重试。'],
  'error.JOB_FILES_REMOVED': [
    'The details of this import are no longer kept. Check the file again for new ones.',
    '此次导入的详细信息已不再保留。重新检查该文件即可再次获得。',
  ],

  'error.STUDENT_NOT_FOUND': ['No such student was found. Check the number and the name.', '没有找到该学生，请核对号码和姓名。'],
  'error.NAME_REQUIRED': ['A name cannot be left blank.', '姓名不能为空。'],
  'error.STUDENT_EXISTS': ['Another student has this number.', '该号码已属于另一名学生。'],
  'errorWithMetadata.STUDENT_EXISTS': [
    '{number} is the number of {holder_name}. If that is the same child, merge the two records.',
    '号码 {number} 已属于{holder_name}。如果是同一名学生，请合并两份档案。',
  ],
  'error.STUDENT_LEFT_SCHOOL': [
    'This student has moved to another school. Only that school or an administrator can correct the name.',
    '该学生已转学，只有新学校或管理员可以更正姓名。',
  ],
  'error.STUDENT_MERGED': ['This record has been merged into another. Reload the page.', '该档案已被合并，请刷新页面。'],
  'error.MERGE_CONFLICTS': [
    'The results have just changed. Choose a value for each one that differs.',
    '成绩刚刚有变动，请为每项不一致的成绩作出选择。',
  ],
  'error.MERGE_LOCKED': [
    'The merge would change a locked campaign, which needs an administrator’s consent.',
    '合并涉及已锁定的批次，需要管理员确认。',
  ],
  'error.MERGE_OTHER_SCHOOL': [
    'One of the records has results at another school, so an administrator must merge them.',
    '其中一份档案有其他学校的成绩，请联系管理员合并。',
  ],
  'error.NOTHING_TO_TRANSFER': ['This student is already at this school.', '该学生已在本校，无需转入。'],
  'error.TOO_MANY_TRANSFERS': ['Request at most {limit} students at a time.', '每次最多申请 {limit} 名学生。'],
  'error.TRANSFER_NOT_FOUND': ['There is no such request.', '该申请不存在。'],
  'error.TRANSFER_CLOSED': ['This request has already been answered or withdrawn.', '该申请已被处理或撤回。'],
  'error.TRANSFER_OUTDATED': [
    'Since the request, the student has moved to another school or been merged. The new school must ask again.',
    '申请提交后，该学生已转到其他学校或档案已被合并，请新学校重新申请。',
  ],
  'error.CAMPAIGN_NOT_FOUND': ['There is no such campaign. It may have been deleted.', '该测试批次不存在，可能已被删除。'],
  'error.CAMPAIGN_HIDDEN': [
    'This campaign has been deleted. An administrator can restore it.',
    '该批次已被隐藏，如需使用请联系管理员恢复。',
  ],
  'error.CAMPAIGN_CHANGED': [
    'Someone has just changed this campaign. Look again and retry.',
    '其他人刚刚修改了该批次，请重新查看后再试。',
  ],
  'error.SCHOOL_NOT_FOUND': ['There is no such school. It may have been deleted.', '该学校不存在，可能已被删除。'],
  'error.SCHOOL_EXISTS': [
    'Another school has this code. It may be among the hidden ones.',
    '该代码已被另一所学校使用，它也可能在已隐藏的学校中。',
  ],
  'error.SCHOOL_HIDDEN': [
    'This school has been deleted. An administrator can restore it.',
    '该学校已被隐藏，如需使用请联系管理员恢复。',
  ],
  'error.REGION_NOT_FOUND': ['There is no such region. It may have been renamed.', '该区域不存在，可能已被重命名。'],
  'error.REGION_EXISTS': ['Another region has this name. Choose a different one.', '已有同名区域，请换一个名称。'],
  'error.REGION_CYCLE': ['A region cannot be put within itself.', '不能把区域移到它自己的下级。'],
  'error.REGION_TOO_DEEP': ['Regions would nest too deeply.', '区域的层级过多。'],
  'error.REGION_NOT_EMPTY': [
    'The region still has schools, past results, other regions, or people or links with access.',
    '该区域仍有学校、历年成绩、下级区域，或获得授权的人员和链接。',
  ],
  'error.REGION_NAME_RESERVED': [
    'Someone already has access to a region of this name. Choose another name, or ask an administrator.',
    '已有人获得该名称的授权。请换一个名称，或联系管理员。',
  ],
  'error.REGION_RENAME_RUNNING': [
    'A region is being renamed. Try again when that has finished.',
    '正在重命名区域，请完成后再试。',
  ],
  'error.SAME_REGION_NAME': ['That is the region’s name already.', '新名称与原名称相同。'],
  'error.JOB_EXISTS': ['A job of this kind is still running. Wait until it ends.', '同类任务仍在进行，请等它结束后再试。'],
  'error.JOB_MUST_FINISH': ['This job has begun, and cannot be left half done.', '该任务已经开始，不能中途停止。'],
  'error.JOB_NOT_FOUND': ['There is no such job.', '该任务不存在。'],
  'error.JOB_WAITING': [
    'The job is waiting, for example for a locked campaign to reopen. It goes on by itself.',
    '任务正在等待（例如等待已锁定的批次重新开放），之后会自动继续。',
  ],
  'error.QUEUE_FULL': ['Too many jobs are waiting. Try again when some have ended.', '排队的任务过多，请稍后重试。'],
  'error.VIEW_BEHIND': ['Recent changes are still being saved. Try again in a moment.', '最近的修改仍在同步，请稍后重试。'],

  'errorIntro.other': ['That could not be done.', '操作未能完成。'],
  'errorIntro.INVALID_FIELD': ['Something is not filled in correctly.', '填写的内容有误。'],
  'errorIntro.VALUE_OUT_OF_RANGE': ['The value is not plausible.', '数值超出合理范围。'],
  'errorIntro.INVALID_STANDARD': ['The standard’s file has a mistake.', '评分标准文件有误。'],
  'errorIntro.LIMIT_EXCEEDED': ['That is beyond a limit.', '超出了限制。'],
  'errorIntro.FILE_TOO_LARGE': ['The file is too large.', '文件过大。'],
  'errorIntro.BODY_TOO_LARGE': ['The file is too large.', '文件过大。'],
} as const;
