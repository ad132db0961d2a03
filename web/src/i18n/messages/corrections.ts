/** Messages about correcting, rescoring and deleting campaigns and schools, and about what those jobs did. */
export const corrections = {
  previewChange: ['Preview', '预览'],
  back: ['Back', '返回'],
  rename: ['Rename', '重命名'],
  delete: ['Delete', '删除'],
  optionalReason: ['Reason (optional)', '原因（选填）'],

  'delete.title': ['Delete “{name}”', '删除“{name}”'],
  'delete.students': ['Students', '学生'],
  'delete.forGood': ['Delete for good', '永久删除'],
  'delete.hide': ['Hide', '隐藏'],
  'delete.hiddenNote': [
    'Their results are kept, and come back when you restore them.',
    '其中的成绩仍然保留，恢复后即可重新查看。',
  ],
  'delete.restore': ['Restore', '恢复'],
  'delete.restoreNote': ['{name} comes back with all its results.', '“{name}”及其全部成绩将重新显示。'],

  'campaignWarning.DATE_FAR_AHEAD': [
    '{date} is more than a year from now. Is the year right?',
    '{date}在一年多以后，年份是否填错了？',
  ],
  'campaignWarning.DATE_LONG_AGO': [
    '{date} is more than two years ago. Is the year right?',
    '{date}已是两年多以前，年份是否填错了？',
  ],
  'campaigns.dateIsRight': ['The date is right', '日期无误'],
  'campaigns.edit': ['Correct the name or date', '更正名称或日期'],
  'campaigns.correctDateHint': [
    'A corrected date reaches histories, trends and graduation scores.',
    '更正后，历年成绩、趋势和毕业成绩都会按新日期计算。',
  ],
  'campaigns.default': ['Default', '默认'],
  'campaigns.deleteEmpty': ['The campaign has no results, so it is deleted for good.', '该批次没有成绩，将被永久删除。'],
  'campaigns.hideNote': [
    'The campaign has results, so it is only hidden. It takes no changes, and is left out of report cards, trends and graduation scores. You can restore it on this page.',
    '该批次已有成绩，因此只会被隐藏：不能再录入，也不计入成绩单、趋势和毕业成绩。之后可在本页恢复。',
  ],
  'campaigns.hidden': ['Hidden campaigns', '已隐藏的批次'],

  'rescore.previewNote': ['This is a preview for {name}. Nothing has changed yet.', '以下是“{name}”的预览，尚未作任何修改。'],
  'rescore.scorecards': ['Students', '学生人数'],
  'rescore.uncovered': ['Students whom the standard does not cover', '标准未覆盖的学生'],
  'rescore.changed_scores': ['Scores that change', '将改变的得分'],
  'rescore.lost_scores': ['Scores that are removed', '将被清空的得分'],
  'rescore.lost_totals': ['Students who lose their total', '将没有总分的学生'],
  'rescore.coversNobody': [
    'This standard covers none of the {count|student|students}, so every score would be removed. It is probably the wrong standard.',
    '该标准不适用于全部 {count} 名学生，所有得分都将被清空。很可能选错了标准。',
  ],
  'rescore.coversSome': [
    'This standard does not cover the sex and grade of {count|student|students}, who would have no scores.',
    '该标准未覆盖 {count} 名学生的性别和年级，这些学生将没有得分。',
  ],
  'rescore.anyway': ['Rescore anyway', '我已了解，仍要重新评分'],
  'rescore.finish': ['Finish rescoring', '继续评分'],

  'schools.correctRegion': ['Change the region', '更改区域'],
  'schools.rightRegion': ['The right region', '正确的区域'],
  'schools.chooseCampaigns': ['Also move the results of these campaigns', '以下批次的成绩也改到新区域'],
  'schools.chooseCampaignsHint': [
    'Untick the campaigns in which the old region was right. New campaigns always use the new region.',
    '如果某个批次当时确实属于原区域，请取消勾选。今后的批次一律计入新区域。',
  ],
  'schools.campaignCounts': ['{campaign} ({counts})', '{campaign}（{counts}）'],
  'schools.regionCount': ['{count|student|students} in {region}', '{count} 人现计入“{region}”'],
  'schools.noCampaignToCorrect': ['No results are under another region.', '没有计入其他区域的成绩。'],
  'schools.lostTokens': ['Teachers’ links that stop working', '将失效的教师登录链接'],
  'schools.deleteEmpty': [
    'The school has no students or results, so it is deleted for good.',
    '该学校没有学生和成绩，将被永久删除。',
  ],
  'schools.hideNote': [
    'The school has students or results, so it is only hidden. Its teachers cannot sign in, and it is left out of reports and report cards. You can restore it on this page.',
    '该学校已有学生或成绩，因此只会被隐藏：教师无法登录，其成绩不计入统计报告和成绩单。之后可在本页恢复。',
  ],
  'schools.hidden': ['Hidden schools', '已隐藏的学校'],

  'regions.title': ['Regions', '区域'],
  'regions.none': ['There are no regions yet', '还没有区域'],
  'regions.holders': ['People and links', '授权人员和链接'],
  'regions.new': ['New region', '添加区域'],
  'regions.parent': ['Within', '上级区域'],
  'regions.top': ['No other region', '无上级区域'],
  'regions.alreadyGranted': [
    'The region is added. Its name was already granted to {count|person or link|people or links}, who can see it. Revoke any that should not.',
    '区域已添加。此前已有 {count} 个人员或链接获得该名称的授权，可以查看此区域。如不需要，请撤销。',
  ],
  'regions.move': ['Move', '移动'],
  'regions.moveTitle': ['Move {name}', '移动“{name}”'],
  'regions.moveNote': [
    'Its schools and regions move with it, in past reports too. You can move it back.',
    '其下的学校和区域一同移动，历年统计报告随之变化。可以再移回。',
  ],
  'regions.sameAccess': ['Nobody’s access changes.', '所有人的查看范围都不变。'],
  'regions.seeMore': ['Everyone with access to {region} will see more.', '获得“{region}”授权的人将看到更多数据。'],
  'regions.seeLess': ['Everyone with access to {region} will see less.', '获得“{region}”授权的人将看到更少数据。'],
  'regions.seeOthers': ['Everyone with access to {region} will see other regions.', '获得“{region}”授权的人将看到不同的区域。'],
  'regions.studentLinks': ['{count|student’s link|students’ links}', '{count} 个学生链接'],
  'regions.noHolders': ['No account or link has that access.', '目前没有账号或链接获得该授权。'],
  'regions.deleteTitle': ['Delete {name}', '删除“{name}”'],
  'regions.deleteNote': ['Only an empty region can be deleted. You can add it again.', '只能删除空的区域，删除后可以重新添加。'],
  'schools.moveNote': [
    'Campaigns that have its results keep the old region. An administrator can correct those.',
    '已有成绩的批次仍计入原区域，如需更正请联系管理员。',
  ],
  'regions.rename': ['Rename a region', '重命名区域'],
  'regions.renameNote': [
    'The new name reaches its schools, every campaign’s reports, and everyone who has access to it.',
    '新名称将用于该区域的学校、历年统计报告和所有相关授权。',
  ],
  'regions.newName': ['New name', '新名称'],
  'regions.merges': [
    'There is already a region named {name}. The two become one, and whoever has access to either sees both. Renaming cannot separate them again.',
    '已有名为“{name}”的区域。两个区域将合为一个，获得任一方授权的人都能查看全部数据，且无法通过重命名再分开。',
  ],
  'regions.mergeAnyway': ['Join the two regions', '合并这两个区域'],

  'job.continuesInBackground': ['The job goes on if you close this.', '关闭此窗口后，任务仍会继续。'],
  'job.hide': ['Run in the background', '后台运行'],
  'job.acknowledge': ['OK', '知道了'],

  'summary.import': ['Rows accepted: {accepted}. Rejected: {rejected}.', '通过 {accepted} 行，有误 {rejected} 行。'],
  'summary.importReverted': ['It has been reverted.', '已撤销。'],
  'summary.revert': ['Changes undone: {restored}. Kept: {kept}.', '撤销 {restored} 处，保留 {kept} 处。'],
  'summary.stopped': [
    'It stopped after {count|scorecard|scorecards}. To finish, make the same change again.',
    '处理了 {count} 份成绩单后停止。再执行一次同样的操作即可完成。',
  ],
  'summary.date': ['The date is {date}. Updated {count|scorecard|scorecards}.', '日期已改为{date}，更新了 {count} 份成绩单。'],
  'summary.region': [
    'The region is {region}. Updated {count|scorecard|scorecards}.',
    '区域已改为“{region}”，更新了 {count} 份成绩单。',
  ],
  'summary.regionRename': [
    'Renamed {from} to {to}. Updated {count|scorecard|scorecards}.',
    '“{from}”已更名为“{to}”，更新了 {count} 份成绩单。',
  ],
  'summary.merge': ['The two records are one. Merged {count|scorecard|scorecards}.', '两份档案已合并，涉及 {count} 份成绩单。'],
  'summary.mergeUnforeseen': [
    '{count|result|results} changed during the merge. The remaining record’s values were kept, and the others are in the history.',
    '有 {count} 项成绩在合并期间被修改，已采用保留档案的成绩，另一个可在修改记录中查看。',
  ],
  'summary.rescore': ['Scored {count|student|students} under {standard}.', '已按 {standard} 为 {count} 名学生重新评分。'],
  'summary.rescoreUncovered': [
    'The standard does not cover {count} of them, who have no scores.',
    '其中 {count} 名学生未被该标准覆盖，没有得分。',
  ],
  'summary.rescoreUndo': ['To undo this, rescore under {standard}.', '如需撤销，请按 {standard} 再评一次。'],
  'summary.rescorePreview': [
    '{standard} leaves {uncovered} of {total|student|students} uncovered.',
    '{total} 名学生中，{standard} 未覆盖 {uncovered} 名。',
  ],
  'summary.rescoreStopped': [
    'Rescoring stopped after {done} of {total|student|students}. The others still have their old scores.',
    '重新评分已中止：{total} 名学生中完成了 {done} 名，其余仍是原得分。',
  ],
  'summary.rescoreStoppedAfter': ['Rescoring stopped after {done|student|students}.', '重新评分已中止，完成了 {done} 名学生。'],
  'summary.rescoreFinish': ['To finish, rescore under {standard} again.', '按 {standard} 再评一次即可完成。'],
} as const;
