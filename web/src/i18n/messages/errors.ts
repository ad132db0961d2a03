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
  'error.NOT_UTF8': ['Save the file as UTF-8 text, and try again.', '请将文件另存为 UTF-8 编码后重试。'],
  'error.JOB_FILES_REMOVED': [
    'The details of this import are no longer kept. Check the file again for new ones.',
    '此次导入的详细信息已不再保留。重新检查该文件即可再次获得。',
  ],

  'errorIntro.other': ['That could not be done.', '操作未能完成。'],
  'errorIntro.NAME_DIFFERS': ['That number belongs to a student with another name:', '该号码属于另一名学生：'],
  'errorIntro.INVALID_FIELD': ['Something is not filled in correctly.', '填写的内容有误。'],
  'errorIntro.VALUE_OUT_OF_RANGE': ['The value is not plausible.', '数值超出合理范围。'],
  'errorIntro.INVALID_STANDARD': ['The standard’s file has a mistake.', '评分标准文件有误。'],
  'errorIntro.LIMIT_EXCEEDED': ['That is beyond a limit.', '超出了限制。'],
  'errorIntro.FILE_TOO_LARGE': ['The file is too large.', '文件过大。'],
  'errorIntro.BODY_TOO_LARGE': ['The file is too large.', '文件过大。'],
} as const;
