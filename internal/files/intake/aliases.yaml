# The words that uploaded files use. Matching ignores case, character width, spaces and punctuation, so "sit-ups" also
# matches "Sit Ups" and "SIT_UPS".

# Headers of the columns that describe a student.
fields:
  national_no: [学籍号, 学籍号码, 学籍编号, 全国学籍号, 国家学籍号, 国网学籍号, 学生学籍号, 学籍, 學籍號, student_no, student number, student num, national_no, national number, national student number]
  local_no: [校内学号, 校内编号, 学籍辅号, local_no, local number, local id]
  name: [姓名, 学生姓名, 名字, 学生, 學生姓名, name, student, student name, full name, pupil, pupil name]
  sex: [性别, 学生性别, 性别代码, 性别编号, 性別, sex, gender]
  grade_code: [年级编号, 年级代码, 年级编码, 年级号, 年級編號, grade code]
  grade_number: [grade, grade level, school year, year group]
  grade: [年级, 年级名称, 所在年级, 就读年级, 年級]
  class: [班级名称, 班级, 班级名, 班, 班别, 班次, 所在班级, 行政班, 行政班级, 年级班级, 专业班级, 班級, 班級名稱, class, class name, homeroom]
  school: [学校, 学校名称, 学校代码, 学校编号, 所在学校, 所属学校, 學校, school, school name, school code]

# Ambiguous headers. A column with one of these is ignored if another column has a header from `fields` for the same
# field. Otherwise it is read, with extra checks.
weak_fields:
  local_no: [学号, 学生学号, 学生编号, 學號, student id, pupil id, pupil number]
  class: [班级编号, 班级代码, 班号, class code, class no, class number, class id]
  school: [来源学校, source school]

# Headers of a name in two columns. They count only as a pair.
name_parts:
  family: [姓, 姓氏, last, last name, family, family name, surname, lname]
  given: [名, first, first name, first names, given, given name, given names, forename, forenames, fname]
  # Beside a family name, these headers of the whole name mean the given name.
  given_or_whole: [名字, name]
  # Words that may come first, in this order. They are written in lower case, without spaces.
  prefixes: [学生, 學生, 姓名, student, pupil, legal, name]

# Extra headers, by item code. A standard's own codes, names and aliases need no entry here. An entry applies only if
# the standard has the item.
items:
  height: [身高, 身长, body height, stature]
  weight: [体重, 體重, body weight, body mass]
  vital_capacity: [肺活量, lung capacity, vc, fvc]
  sprint_50m: [50, 50米, 50m, 五十米, 50米短跑, 50m短跑, 50m sprint, 50m dash, 50 metre sprint, 50 meter sprint, 50 meter dash, sprint 50]
  sit_and_reach: [体前屈, 坐位体前屈, 坐位体前曲, 坐位体前驱, 坐立体前屈, 坐体前屈, 体前曲, 坐位, 坐位體前屈, sit reach]
  rope_skipping: [跳绳, 跳繩, skipping, jump rope, rope jumping, rope jump, rope skip, skipping rope]
  sit_ups: [仰卧起坐, 仰卧起座, 仰卧, 仰臥起坐, sit-up]
  shuttle_50x8: [50x8, 50米x8, 50mx8, 8x50, 8x50米, 8x50m, 50米8, 往返跑, 折返跑, shuttle, shuttle run, 耐力跑, 中长跑, 长跑, endurance run]
  standing_long_jump: [跳远, 立定, 立定跳, 立定跳遠, long jump, standing jump, broad jump, standing broad jump, jump]
  pull_ups: [引体向上, 引体, 引體向上, pull-up, chin-ups]
  run_800m: [800, 800米, 800m, 八百米, 耐力跑, 中长跑, 长跑, endurance run]
  run_1000m: [1000, 1000米, 1000m, 1km, 一千米, 耐力跑, 中长跑, 长跑, endurance run]

# A header that contains one of these words names a score or a band, never a result.
scores: [得分, 评分, 算分, 赋分, 分数, 分值, 计分, 标准分, 单项分, 加分, 附加分, 总评, 总成绩, 等级, 等第, 评价, 评级, 评定, 排名, 名次, 百分制, 評分, 等級,
  score, scores, points, pts, mark, marks, bonus, band, rating, rank, level, percentile]

# These words usually mean a result. The column is treated as scores if its values look like scores and the item has
# another column without such a word.
results: [成绩, 成績, result, results]

# These words are allowed in a header and do not change its meaning.
fillers: [跑, 跑步, 测试, 测量, 实测, 原始, 项目, 单项, 值, 数值, 数据, 结果, 时间, 用时, 单位, 一分钟, 1分钟, 60秒, 必填, 必填项, 选填, 不能为空, 男, 女, 男生, 女生, 男子, 女子, 或, 和,
  run, time, test, value, raw, measured, unit, units, 1 min, 1 minute, one minute, 60 s, 60 sec, 60 secs, 60 seconds, 60秒钟, required, optional, boys, girls, men, women, male, female, or, and]

# In a header, each of these words starts an instruction, with or without brackets.
instructions: [请, 不能, 不可, 不得, 不要, 必须, 保留, 精确, 例如, 格式, 填写, 只填]

# In a header's remark, these words mean that the column is not this test's result.
others: [去年, 上年, 上次, 上学期, 上学年, 目标, 平均, 父, 母, 家长, 教师, 斜身, 双摇, 助跑, modified, last year, previous, target, average, parent, teacher]

# Columns that are ignored without a warning.
ignored: [序号, 编号, 座号, 座位号, 民族, 民族代码, 出生日期, 出生年月, 年龄, 家庭住址, 家庭地址, 住址, 地址, 身份证, 身份证号, 身份证号码, 证件号码, 学生来源, 电话, 联系电话, 手机号,
  学院, 院系, 专业, 测试日期, 测试时间, 测试老师, 测试地点, 完成情况, 原行号, "no", number, index, date, birthday, date of birth, dob, age, address, phone, email, id card,
  左眼裸眼视力, 右眼裸眼视力, 左眼串镜, 右眼串镜, 左眼屈光不正, 右眼屈光不正, completion, original row, skip, ignore]

# Columns of free-text notes. They are ignored, with a warning if a note says that a student was absent or exempt.
remarks: [备注, 備註, 说明, 情况说明, note, notes, remark, remarks, comment, comments]

# Units, grouped by what they measure. Sizes are relative within a group.
units:
  length:
    - {name: cm, size: 1, words: [cm, 厘米, 公分, centimetres, centimeters, centimetre, centimeter]}
    - {name: m, size: 100, words: [m, 米, 公尺, metres, meters, metre, meter]}
    - {name: mm, size: 0.1, words: [mm, 毫米, millimetres, millimeters]}
    - {name: in, size: 2.54, words: [in, inch, inches, 英寸]}
    - {name: ft, size: 30.48, words: [ft, feet, 英尺]}
  mass:
    - {name: kg, size: 1, words: [kg, kgs, 千克, 公斤, kilograms, kilogram]}
    - {name: 斤, size: 0.5, words: [斤, 市斤]}
    - {name: g, size: 0.001, words: [g, 克, grams]}
    - {name: lb, size: 0.45359237, words: [lb, lbs, pounds, 磅]}
  volume:
    - {name: ml, size: 1, words: [ml, 毫升, cc, millilitres, milliliters]}
    - {name: l, size: 1000, words: [l, 升, litres, liters]}
  time:
    - {name: s, size: 1, words: [s, 秒, 秒钟, sec, secs, second, seconds, ss]}
    - {name: min, size: 60, words: [min, 分, 分钟, mins, minute, minutes, m, mm]}
  count:
    - {name: count, size: 1, words: [count, 个, 次, 下, 个数, 次数, 次/分, 个/分, 次/分钟, 个/分钟, 次/min, 個, reps, times, per minute, reps/min]}

# Headers that say a run is in minutes and seconds.
clock: [mmss, mss]

# Status marks: what a cell may contain in place of a value. A cell of only dashes or slashes also means not tested.
not_tested: [未测, 未测试, 不测, 无, 空, n/a, "null", none, nan, not tested]
absent: [缺考, 缺测, 缺席, 缺, 缺試, 缺试, 因病缺考, 因事缺考, absent, abs]
exempt: [免测, 免考, 免试, 免修, 免, 免測, 因病免测, 因伤免测, 因残免测, 伤病免测, 残疾免测, 病免, 免予执行, exempt, exempted]

# Tables that have attempts, or a line for each result, as testing devices write them.
devices:
  # The headers of such a table. A word from `results`, or an attempt such as 第一次, also heads a column of values.
  item: [项目, 项目名称, 项目名, 测试项目, 测试项目名称, 测试项, 体测项目, 考试项目, 测试内容, 科目, 项目代码, 項目, 測試項目,
    item, item name, item code, test item, test, test name, test type, event, event name, exercise, measure]
  value: [数值, 测试值, 测量值, 实测值, 原始值, 成绩值, 测试数据, value, measured value, raw value, measurement, performance, reading]
  # These head the values only if no other column does.
  weak_value: [结果, 测试结果, 数据, 值, 用时, 距离, 个数, distance, time, count, reps]
  unit: [单位, 成绩单位, 计量单位, 單位, unit, units]
  attempt: [次数, 测试次数, 第几次, 次序, 轮次, 测试轮次, 轮数, 试次, attempt, attempt no, attempt number, trial, trial no, trial number, try, round]
  status: [状态, 成绩状态, 测试状态, 考试状态, 结果状态, 标记, 狀態, status, result status, flag]
  is_foul: [是否犯规, 犯规, 是否违规, foul, fouled]
  is_valid: [是否有效, 有效, valid]
  # What a cell may contain in place of an attempt, or as a line's status. Crosses such as × are fouls too.
  fouls: [犯规, 犯規, 违规, 违例, 踩线, 抢跑, 无效, 無效, 成绩无效, 作废, 失败, 未完成, 中退, 中途退出, 取消成绩,
    x, f, foul, fouled, fault, false start, dq, dsq, disqualified, dnf, nm, no mark, no jump, invalid, void]
  # A status that leaves the line's value as it is.
  valid: [正常, 有效, 成功, 完成, 已完成, 已测, 已测试, 测试完成, 已上传, 未上传, 已保存, 初测, 补测, 重测, 优秀, 良好, 及格, 不及格, 合格, 不合格,
    ok, valid, normal, done, complete, completed, finished, success, tested, pass, passed]
  "yes": [是, "1", "y", "yes", "true"]
  "no": [否, "0", "n", "no", "false"]
  # In a title, these words mean that the item's name is part of another event's name.
  other_events: [三级, 急行, 助跑, 双摇, 斜身, 游泳, 自由泳, 蛙泳, 接力, 跨栏, high jump, triple, vertical, modified, swim, swimming, relay, hurdles]

male: [男, 男生, 男性, 男子, m, male, boy, boys, man, men]
female: [女, 女生, 女性, 女子, f, female, girl, girls, woman, women]

# A row that has one of these words and no student number is a summary or a footer.
summaries: [平均, 均值, 合计, 总计, 小计, 汇总, 最高, 最低, 最大, 最小, 人数, 及格率, 优秀率, 良好率, 合格率, 达标率, 标准差, 中位数, 示例, 样例,
  average, avg, mean, total, totals, subtotal, sum, count, maximum, minimum, median, example]

# A row with one of these labels and no student gives each item's maximum points, weight or pass mark.
points_rows: [满分, 滿分, 满分值, 满分标准, 满分线, 分值, 总分值, 配分, 权重, 權重, 权重系数, 比重, 占比, 比例, 及格, 及格线, 及格分, 及格标准, 合格线, 合格标准, 达标线, 达标标准,
  良好线, 良好标准, 优秀线, 优秀标准, 标准, 标准值, 参考值, 目标值, 上限, 下限,
  points, points possible, possible points, total points, max, max points, max score, max marks, max mark, maximum, maximum points, maximum score, maximum marks,
  maximum mark, highest possible score, full marks, full mark, full score, out of, weight, weights, weighting, pass mark, pass marks, pass score, passing score,
  passing mark, target, standard, benchmark]

# A row that begins with one of these words is an example of how to fill in a form.
examples: [例, 例如, 示例, 样例, 范例, 举例, example, e.g., sample]

# Names of instruction sheets. They are skipped, because they may contain an example student.
notes_sheets: [说明, 填表说明, 填写说明, 使用说明, 导入说明, 示例, 填写示例, 样例, 样表, notes, instructions, readme, help, example]
