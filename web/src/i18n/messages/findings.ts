/** Messages about the checks of data quality. The server words each finding itself. */
export const findings = {
  'findings.title': ['Findings', '数据疑点'],
  'findings.open': ['Check data', '检查数据'],
  'findings.close': ['Back to results', '返回成绩'],
  'findings.note': ['These results may be wrong. A finding blocks nothing.', '以下成绩可能有误，请核对。疑点不影响导入和提交。'],
  'findings.summary': [
    '{count|finding|findings} among {students|student|students} checked',
    '已检查 {students} 名学生，发现 {count} 处疑点',
  ],
  'findings.none': ['No findings among {students|student|students} checked.', '已检查 {students} 名学生，未发现疑点。'],
  'findings.count': ['{count|finding|findings}', '{count} 处疑点'],
  'findings.students': ['{count|student|students}', '{count} 名学生'],
  'findings.moreClasses': ['and {count|other class|other classes}', '及其他 {count} 个班级'],
  'findings.lastYear': ['(last year {value})', '（去年 {value}）'],

  'findingRule.IMPLAUSIBLE_VALUE': ['Implausible value', '数值异常'],
  'findingRule.SHORTER_THAN_LAST_YEAR': ['Shorter than last year', '身高低于去年'],
  'findingRule.IDENTICAL_VALUES': ['Identical values', '数值雷同'],
  'findingRule.BUNCHED_ABOVE_PASS': ['Bunched above the pass mark', '集中在及格线上'],
  'findingRule.COPIED_FROM_LAST_YEAR': ['Same as last year', '与去年相同'],
  'findingRule.SCHOOL_TOO_LARGE': ['Not checked', '未检查'],

  'findingAdvice.IMPLAUSIBLE_VALUE': [
    'Check for a typing slip, the unit, and the student’s grade.',
    '请核对是否录入有误，以及单位和学生的年级是否正确。',
  ],
  'findingAdvice.SHORTER_THAN_LAST_YEAR': [
    'Measure again. Last year’s height may be the wrong one.',
    '请重新测量。有误的也可能是去年的身高。',
  ],
  'findingAdvice.IDENTICAL_VALUES': ['Check whether a value was filled down.', '请核对是否误用了向下填充。'],
  'findingAdvice.BUNCHED_ABOVE_PASS': [
    'Compare with the record sheets, and mark retakes as retakes.',
    '请对照原始记录核对；补测成绩应标记为补测。',
  ],
  'findingAdvice.COPIED_FROM_LAST_YEAR': ['Check whether last year’s file was used.', '请核对是否误用了去年的文件。'],
} as const;
