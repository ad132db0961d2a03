/**
 * Wording for the few reasons whose server message does not suit the app, for example because it names a command.
 * An `errorWithMetadata.*` message is preferred if the error's metadata has every value that the message needs.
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
  'error.VIEW_REFILLING': [
    'This list is being rebuilt, and no result is lost. Try again in a moment.',
    '此列表正在重建，成绩没有丢失，请稍后重试。',
  ],
  'error.DATABASE_DAMAGED': ['A database is damaged. Tell your administrator.', '数据库已损坏，请联系管理员。'],
  'error.DATABASE_MISSING': ['A database has lost a file. Tell your administrator.', '数据库文件已丢失，请联系管理员。'],
  'error.DATABASE_TOO_OLD': [
    'A database has lost recent changes. Tell your administrator.',
    '数据库丢失了最近的更改，请联系管理员。',
  ],
  'error.OUT_OF_SCOPE': ['You do not have access to this.', '您无权访问此内容。'],
  'error.ROLE_NOT_ALLOWED': ['You do not have access to this.', '您无权访问此内容。'],
  'error.CAMPAIGN_LOCKED': [
    'This campaign is locked. An administrator can reopen it.',
    '该批次已锁定，如需修改请联系管理员重新开放。',
  ],
  'error.STALE_VERSION': [
    'Someone else has just changed this. Look again, and retry.',
    '其他人刚刚修改了此内容，请重新查看后再试。',
  ],
  'error.CHANGED_MEANWHILE': [
    'Someone else has just changed this, and it is now: {now}. Confirm again to go on.',
    '其他人刚刚作了修改，现为：{now}。如需继续，请再次确认。',
  ],
  'error.HELD_BY_OTHER_SCHOOL': [
    'This student is registered at another school. Request a transfer.',
    '该学生已登记在其他学校，请申请转入。',
  ],
  'errorWithMetadata.HELD_BY_OTHER_SCHOOL': [
    'This student is registered at {school_name} ({school_code}). Request a transfer.',
    '该学生已登记在{school_name}（{school_code}），请申请转入。',
  ],
  'error.NUMBER_OF_OTHER_STUDENT': ['Another student has this number.', '该号码已属于另一名学生。'],
  'error.NAME_DIFFERS': ['That number belongs to {name}.', '该号码属于另一名学生：{name}。'],
  'error.REQUEST_ID_REUSED': [
    'This was already sent, with other content. Reload the page to see what was saved.',
    '此操作已提交过，但内容不同。请刷新页面查看已保存的内容。',
  ],
  'error.SCORECARD_NOT_FOUND': ['This student is not in this campaign.', '该学生不在本批次中。'],
  'error.SCORECARD_NOT_REMOVED': ['This student is not among the removed ones.', '该学生不在已移出的学生中。'],
  'error.NOT_UTF8': ['Save the file as UTF-8 text, and try again.', '请将文件另存为 UTF-8 编码后重试。'],
  'error.JOB_FILES_REMOVED': [
    'The details of this import are no longer kept. Check the file again for new ones.',
    '此次导入的详细信息已不再保留。重新检查该文件即可再次获得。',
  ],

  'error.STUDENT_NOT_FOUND': ['No such student was found. Check the number and the name.', '没有找到该学生，请核对号码和姓名。'],
  'error.STUDENT_EXISTS': ['Another student has this number.', '该号码已属于另一名学生。'],
  'errorWithMetadata.STUDENT_EXISTS': [
    '{number} is the number of {holder_name}. If that is the same child, merge the two records.',
    '号码 {number} 已属于{holder_name}。如果是同一名学生，请合并两份档案。',
  ],
  'error.STUDENT_LEFT_SCHOOL': [
    'This student has moved to another school. Only that school, its officer or an administrator can correct the name.',
    '该学生已转学，只有新学校、其区域管理员或系统管理员可以更正姓名。',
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
  'error.SCHOOL_EXISTS': [
    'Another school has this code. It may be among the hidden ones.',
    '该代码已被另一所学校使用，它也可能在已隐藏的学校中。',
  ],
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
} as const;
