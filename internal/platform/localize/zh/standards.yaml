# The checks of a standard's definition.
'there is no standard "{standard}"': "评分标准“{standard}”不存在"
"{standard} is already loaded and cannot change; give the file a new version":
  "{standard} 已经载入，不能修改；请为文件指定新的版本号"
"{item} means something else in an earlier standard (unit {@unit}); give it a new code":
  "{item} 在先前的评分标准中另有含义（单位：{@unit}）；请使用新的代码"
"needs at least one group": "至少需要一个组别"
"must be up to 40 lower-case letters, digits and hyphens, starting with a letter":
  "必须以字母开头，由最多 40 个小写字母、数字和连字符组成"
"must be 0, 1 or 2": "必须是 0、1 或 2"
"must be from 0 to 100": "必须在 0 到 100 之间"
"must be rising runs of grades from 1 to {max} that do not overlap": "必须是 1 到 {max} 之间依次递增且互不重叠的年级区间"
"the lowest band must start from 0": "最低的等级必须从 0 分开始"
'"{band}" needs a lower-case name and a level': "“{band}”需要小写的名称和所属级别"
"{band} must start below {better_band}, at the same level or a lower one":
  "{band} 的起始分必须低于 {better_band}，且级别不能更高"
"needs from 1 to {limit} items": "需要 1 到 {limit} 个项目"
'code "{item}" must be up to 40 lower-case letters, digits and underscores, starting with a letter':
  "代码“{item}”必须以字母开头，由最多 40 个小写字母、数字和下划线组成"
"code {item} is used twice, or is reserved": "代码 {item} 重复，或是保留字"
"better must be higher or lower": "better 必须是 higher 或 lower"
"min must be below max": "min 必须小于 max"
"bmi needs a height item in cm and a weight item in kg, each with a min above 0":
  "bmi 需要以厘米为单位的身高项目和以千克为单位的体重项目，且两者的 min 都大于 0"
'"{item}" is not an item that says whether higher or lower is better': "“{item}”不是已注明越高越好或越低越好的项目"
'"{item}" needs a score table, and distances above 0 beyond its best threshold':
  "“{item}”需要评分表，且超出最高标准的幅度必须大于 0"
'"{item}" is not an item, or has a score table too': "“{item}”不是项目，或同时还有评分表"
"points must be above 0 and at most 100, not {points}": "分数必须大于 0 且不超过 100，不能是 {points}"
"thresholds are not monotonic: {points} points must take less than {better_points} points":
  "标准值的顺序有误：{points} 分的要求必须低于 {better_points} 分"
"each range needs a lower-case band and a score from 0 to 100": "每个区间都需要小写的等级名称和 0 到 100 之间的分数"
"every range but the last needs up_to, and the last has none": "除最后一个区间外都需要 up_to，最后一个区间不能有"
"up_to must rise from one range to the next": "各区间的 up_to 必须依次递增"
'"{item}" needs a weight from 0.01 to 100, and scores or ranges in this group':
  "“{item}”需要 0.01 到 100 之间的权重，以及本组别的评分表或区间"
"must add up to 100, not {sum}": "总和必须是 100，而不是 {sum}"
"needs sexes and grades": "需要指定性别和年级"
"grade {grade} is not from 1 to {max}, or sex {@sex} has it in two groups":
  "年级 {grade} 不在 1 到 {max} 之间，或该年级的{@sex}生出现在两个组别中"
'"{value}" is not a number with at most two decimals': "“{value}”不是最多两位小数的数字"
'"{value}" is not a date of the form YYYY-MM-DD between {min_year} and {max_year}':
  "“{value}”不是 {min_year} 年到 {max_year} 年之间、格式为 YYYY-MM-DD 的日期"
'"{value}" is not one of {choices}': "“{value}”不是以下之一：{choices}"
'"{band}" is not a band of this standard': "“{band}”不是此评分标准中的等级"
"must be a built-in standard with its version, such as {standard}": "必须是带版本号的内置评分标准，如 {standard}"
"allows only name, version, title and items beside it": "使用它时，文件中只能另有 name、version、title 和 items"
"expected_grades and zero_below_min are only for measured items that play no part in a score":
  "expected_grades 和 zero_below_min 只适用于不参与评分的实测项目"
"zero_below_min needs a min above 0": "zero_below_min 要求 min 大于 0"
"expected_grades must be a run of grades from 1 to {max}": "expected_grades 必须是 1 到 {max} 之间的年级区间"
