export const summary = {
  passRateBeforeRetakes: ['Pass rate before retakes', '补测前及格率'],
  beforeRetakes: ['Before retakes', '补测前及格率'],
  retaken: ['Retaken', '补测人数'],
  lowCompletion: ['Low completion', '完成率偏低'],
  'lowCompletion.explanation': [
    'Low completion means that less than {threshold} of the students have finished, so the figures may not be typical of the rest.',
    '完成率低于 {threshold} 即为偏低，其数据未必能代表全体学生。',
  ],
  'reports.retaken': ['{count|student|students} retaken', '{count} 名学生参加补测'],
  'reports.untestedWithDeferred': [
    '{count} of {enrolled} still to test, {deferred} of them deferred',
    '共 {enrolled} 人，{count} 人未测完，其中缓测 {deferred} 人',
  ],
  'export.regionResults': ['Export results', '导出成绩'],
  'export.regionResultsNote': [
    'The file names each student, and the audit records who downloaded it.',
    '文件包含每名学生的姓名，下载人会记入操作记录。',
  ],

  'summarySheet.open': ['Summary', '汇总表'],
  'summarySheet.back': ['Back to the charts', '返回图表'],
  'summarySheet.title': ['Summary of physical fitness test results', '学生体质健康测试汇总表'],
  'summarySheet.rows': ['A row for each', '分行方式'],
  'summarySheet.language': ['Language', '语言'],
  'summarySheet.covers': ['Covers', '统计范围'],
  'summarySheet.standard': ['Standard', '评分标准'],
  'summarySheet.cutoff': ['Includes changes before', '数据截止时间'],
  'summarySheet.partial': [
    'It includes only the schools and classes that its author may see.',
    '仅包含制表人有权查看的学校和班级。',
  ],
  'summarySheet.total': ['Total', '合计'],
  'summarySheet.noStudents': ['No students', '无学生数据'],
  'summarySheet.enrolled': ['Enrolled', '在籍人数'],
  'summarySheet.tested': ['Tested', '实测人数'],
  'summarySheet.absent': ['Absent', '缺考人数'],
  'summarySheet.deferred': ['Deferred', '缓测人数'],
  'summarySheet.exempt': ['Exempt', '免测人数'],
  'summarySheet.untested': ['Not yet tested', '未测人数'],
  'summarySheet.enrolledFormula': [
    'Enrolled = tested + absent + deferred + exempt + not yet tested. Tested means measured in every required item.',
    '在籍人数 = 实测 + 缺考 + 缓测 + 免测 + 未测。实测指必测项目全部测完。',
  ],
  'summarySheet.completionFormula': [
    'Completion = (tested + absent + exempt) ÷ enrolled. It is low below {threshold}.',
    '完成率 =（实测 + 缺考 + 免测）÷ 在籍人数，低于 {threshold} 为偏低。',
  ],
  'summarySheet.shareFormula': [
    'Each band’s share = its students ÷ students with a total score (tested + absent). A missed item scores 0.',
    '各等级占比 = 该等级人数 ÷ 有总分的人数（实测 + 缺考）。缺考项目计 0 分。',
  ],
  'summarySheet.passFormula': [
    'Pass rate = (excellent + good + pass) ÷ students with a total score. Mean score = sum of total scores ÷ the same students.',
    '及格率 =（优秀 + 良好 + 及格）÷ 有总分的人数。平均分 = 总分之和 ÷ 有总分的人数。',
  ],
  'summarySheet.retakeFormula': [
    'Pass rate before retakes counts the same students by their first test. The other figures include retakes.',
    '补测前及格率按同一批学生的首次测试成绩计算，其余数据均含补测成绩。',
  ],
  'summarySheet.totalFormula': [
    'The total’s rates are calculated from its counts, and are not averages of the rows’ rates.',
    '合计行的比率按合计人数计算，不是各行比率的平均值。',
  ],
} as const;
