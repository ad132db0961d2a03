# Submissions.
"school {school_id} has submitted its results for campaign {campaign_id}; they can change only after the submission is withdrawn or returned":
  "学校 {school_id} 已提交批次 {campaign_id} 的成绩，撤回或被退回后才能修改"
"campaign {campaign_id} has schools that are submitted or approved ({count} in all); return their submissions first":
  "批次 {campaign_id} 中有 {count} 所学校已提交或已通过审核，请先退回"
"campaign {campaign_id} is a spot check, which schools do not submit": "批次 {campaign_id} 是抽查，不需要学校提交"
"the submission was withdrawn before it was finished": "提交尚未完成就已被撤回"
"job {job_id} is changing the school's results; submit when it has ended": "任务 {job_id} 正在修改本校的成绩，请在任务结束后提交"
"the school has no submission that waits for review": "该学校没有待审核的提交"
"the submission is approved; ask your officer to return it": "已通过审核，如需修改请联系主管部门退回"
"the school's latest submission is number {latest}, not {number}; look at it again": "该学校最新的是第 {latest} 次提交，而不是第 {number} 次，请重新查看"
