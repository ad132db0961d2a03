# The words that uploaded files use. Matching ignores case, character width, spaces and punctuation, so "sit-ups" also
# matches "Sit Ups" and "SIT_UPS".

# In a header, each of these is replaced before any word is looked up: traditional characters, numerals and variants.
spellings: {
  體: 体, 學: 学, 號: 号, 碼: 码, 編: 编, 別: 别, 級: 级, 稱: 称, 國: 国, 內: 内, 繩: 绳, 臥: 卧, 遠: 远, 鐘: 钟, 長: 长, 評: 评, 績: 绩, 數: 数, 測: 测, 試: 试,
  單: 单, 時: 时, 間: 间, 個: 个, 釐: 厘, 結: 结, 項: 项, 總: 总, 標: 标, 準: 准, 備: 备, 註: 注, 視: 视, 鏡: 镜, 軸: 轴, 證: 证, 齡: 龄, 屆: 届, 實: 实, 請: 请,
  確: 确, 寫: 写, 為: 为, 記: 记, 錄: 录, 輸: 输, 搖: 摇, 雙: 双, 舉: 举, 歲: 岁, 電: 电, 話: 话, 屬: 属, 讀: 读, 統: 统, 現: 现, 當: 当, 據: 据, 價: 价,
  五十: "50", 八百: "800", 一千: "1000", 公尺: 米, 折返: 往返, 乘八: x8, x八: x8, 乘8: x8, 乘以8: x8}

# Headers of the columns that describe a student.
fields:
  national_no: [学籍号, 学籍号码, 学籍编号, 全国学籍号, 国家学籍号, 国网学籍号, 学生学籍号, 学籍, 學籍號, student_no, student number, student num, national_no, national number, national student number,
    全国学籍号码, 国家学籍号码, 全国学籍编号, 全国统一学籍号, 电子学籍号, 学籍主号, 学藉号, 学籍证号, xjh, xuejihao, national student id]
  local_no: [校内学号, 校内编号, 学籍辅号, local_no, local number, local id,
    本校学号, 校内学籍号, 学籍副号]
  name: [姓名, 学生姓名, 名字, 学生, 學生姓名, name, student, student name, full name, pupil, pupil name,
    学生名字, 学生名称, 学生名, 考生姓名, 学员姓名, 测试者姓名, 受试者姓名, 性名, xm, xsxm, xingming, stu name, student's name]
  sex: [性别, 学生性别, 性别代码, 性别编号, 性別, sex, gender,
    姓别, 性别码, 性别名称, xb, xingbie, student sex, student gender]
  grade_code: [年级编号, 年级代码, 年级编码, 年级号, 年級編號, grade code,
    年级码, njbh, njdm]
  grade_number: [grade, grade level, school year, year group]
  grade: [年级, 年级名称, 所在年级, 就读年级, 年級,
    当前年级, 现年级, 学生年级, 所属年级, nj, njmc, nianji]
  class: [班级名称, 班级, 班级名, 班, 班别, 班次, 所在班级, 行政班, 行政班级, 年级班级, 专业班级, 班級, 班級名稱, class, class name, homeroom,
    所属班级, 当前班级, 现班级, 学生班级, 就读班级, 自然班, 班名, bj, bjmc, banji]
  school: [学校, 学校名称, 学校代码, 学校编号, 所在学校, 所属学校, 學校, school, school name, school code,
    学校全称, 就读学校, 学校标识码, xxmc]

# Ambiguous headers. A column with one of these is ignored if another column has a header from `fields` for the same
# field. Otherwise it is read, with extra checks.
weak_fields:
  local_no: [学号, 学生学号, 学生编号, 學號, student id, pupil id, pupil number,
    学生号, 学生证号, 学员编号, xh, xuehao, stu id, stu no]
  class: [班级编号, 班级代码, 班号, class code, class no, class number, class id,
    bjbh, bjdm]
  school: [来源学校, source school]

# Headers of a name in two columns. They count only as a pair.
name_parts:
  family: [姓, 姓氏, last, last name, family, family name, surname, lname]
  given: [名, first, first name, first names, given, given name, given names, forename, forenames, fname, other names]
  # Beside a family name, these headers of the whole name mean the given name.
  given_or_whole: [名字, name]
  # Words that may come first, in this order. They are written in lower case, without spaces.
  prefixes: [学生, 學生, 姓名, student, pupil, legal, preferred, name]

# Extra headers, by item code. A standard's own codes, names and aliases need no entry here. An entry applies only if
# the standard has the item.
items:
  height: [身高, 身长, body height, stature,
    身体高度, 净身高, sg, shengao, ht, standing height]
  weight: [体重, 體重, body weight, body mass,
    身体重量, 净体重, tz, tizhong, wt]
  vital_capacity: [肺活量, lung capacity, vc, fvc,
    肺活, 肺和量, 肺合量, 肺话量, 肺活亮, 费活量, 肺容量, fhl, feihuoliang, forced vital capacity, lung volume]
  sprint_50m: [50, 50米, 50m, 五十米, 50米短跑, 50m短跑, 50m sprint, 50m dash, 50 metre sprint, 50 meter sprint, 50 meter dash, sprint 50,
    短跑, 50米快速跑, 50米冲刺跑, 50米冲刺, wsm, wsmp, sprint, dash, 50 metres, 50 meters, 50 metre, 50 meter, run 50, run 50m, fifty meters, fifty metres]
  sit_and_reach: [体前屈, 坐位体前屈, 坐位体前曲, 坐位体前驱, 坐立体前屈, 坐体前屈, 体前曲, 坐位, 坐位體前屈, sit reach,
    座位体前屈, 座位体前曲, 座位体前驱, 坐卧体前屈, 坐姿体前屈, 坐式体前屈, 坐位提前屈, 坐位体前躯, 坐位体前倾, 坐位体前伸, 坐立体前曲, 坐立体前驱, 坐位体屈, 坐位前屈, 坐前屈, 坐位体, 体前驱,
    zwtqq, tqq, zuoweitiqianqu, sit n reach, seated forward bend, sitting forward bend, seated reach]
  rope_skipping: [跳绳, 跳繩, skipping, jump rope, rope jumping, rope jump, rope skip, skipping rope,
    跳短绳, 短绳, 单摇, 单摇跳绳, 单人跳绳, ts, yfzts, tiaosheng, skip rope, jumping rope, rope]
  sit_ups: [仰卧起坐, 仰卧起座, 仰卧, 仰臥起坐, sit-up,
    仰握起坐, 仰卧坐起, 仰卧起做, 仰卧起作, 仰卧起, 仰坐, 仰起, 屈膝仰卧起坐, ywqz, yfzywqz, yangwoqizuo]
  shuttle_50x8: [50x8, 50米x8, 50mx8, 8x50, 8x50米, 8x50m, 50米8, 往返跑, 折返跑, shuttle, shuttle run, 耐力跑, 中长跑, 长跑, endurance run,
    50米跑x8, 50米x8次, 50米x8趟, 8x50米跑, 往返, 折返, wfp]
  standing_long_jump: [跳远, 立定, 立定跳, 立定跳遠, long jump, standing jump, broad jump, standing broad jump, jump,
    立跳, 立定远, 立地跳远, 立定挑远, 立定跳运, 力定跳远, 原地跳远, ldty, lidingtiaoyuan, slj]
  pull_ups: [引体向上, 引体, 引體向上, pull-up, chin-ups,
    引体上向, 引体上升, 引体向, 引起向上, 引题向上, 单杠引体, 单杠引体向上, 正手引体向上, ytxs, yintixiangshang, chin-up]
  run_800m: [800, 800米, 800m, 八百米, 耐力跑, 中长跑, 长跑, endurance run,
    bbm, bbmp, 800 metres, 800 meters, 耐久跑, 耐力项目, 中跑, distance run, long run]
  run_1000m: [1000, 1000米, 1000m, 1km, 一千米, 耐力跑, 中长跑, 长跑, endurance run,
    1千米, 1公里, 一公里, yqm, yqmp, 1000 metres, 1000 meters, 耐久跑, 耐力项目, 中跑, distance run, long run]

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
others: [去年, 上年, 上次, 上学期, 上学年, 目标, 平均, 父, 母, 家长, 教师, 斜身, 双摇, 助跑, modified, last year, previous, target, average, parent, teacher,
  举腿, 卷腹, 屈臂, 悬垂, 三级, 蛙跳, 纵跳, 急行, 游泳, 自由泳, 蛙泳, 跨栏, 接力, 竞走, 双飞, 长绳, 坐高, 立位, vertical, triple, swim, swimming, relay, hurdles, inclined]

# Columns that are ignored without a warning.
ignored: [序号, 编号, 座号, 座位号, 民族, 民族代码, 出生日期, 出生年月, 年龄, 家庭住址, 家庭地址, 住址, 地址, 身份证, 身份证号, 身份证号码, 证件号码, 学生来源, 电话, 联系电话, 手机号,
  学院, 院系, 专业, 测试日期, 测试时间, 测试老师, 测试地点, 完成情况, 原行号, "no", number, index, date, birthday, date of birth, dob, age, address, phone, email, id card,
  补测前成绩, before retakes, completion, original row, skip, ignore,
  民族名称, 籍贯, 生日, 出生年月日, 证件类型, 家长电话, 班主任, 体育教师, 校区, 学制, mz, csrq, sfzh, ethnicity,
  设备编号, 设备号, 设备名称, 仪器编号, 测试员, device, device id, device no, tester, middle name, middle initial]

# Columns with the year or the date of entry. They are read only to check that one grade option fits every student.
entry_years: [入学年份, 入学年度, 入学年, 入学学年, 入学年月, 入学时间, 入学日期, 入校年份, 入校时间, 级, 届, 届别, 届次, 毕业年份, rxnf, entry year, year of entry, enrolment year,
  enrollment year, admission year, intake, intake year, cohort, class of, graduation year]

# A header made only of these words is about eyesight. It is ignored without a warning, unless the standard has such items.
vision: [视力, 裸眼, 戴镜, 矫正, 屈光, 屈光不正, 屈光度, 球镜, 球镜s, 柱镜, 柱镜c, 轴位, 轴位a, 串镜, 等效球镜, 左, 右, 左眼, 右眼, 双眼, 是否为角膜塑形镜佩戴者, 角膜塑形镜,
  远视力, 近视力, 近视, 远视, 散光, 是否近视, 是否戴镜, 戴镜类型, 戴镜情况, 戴镜方式, 眼镜, 度数, 屈光度数, 轴向, 轴位角, 眼轴, 瞳距, 电脑验光, 验光, vision l, vision r, glasses, myopia,
  vision, eyesight, acuity, visual acuity, uncorrected, unaided, naked eye, refraction, sphere, cylinder, axis, sph, cyl, left, right, left eye, right eye]

# The words of the headers of cn-2014-vision's items. A header needs one eye and one measure, and may have no other word
# but these fillers. So 左眼串镜, 左眼屈光不正 and 左眼戴镜视力 are none of the items.
vision_items:
  eyes:
    left: [左, 左眼, left, left eye, l, os]
    right: [右, 右眼, right, right eye, r, od]
  measures:
    acuity: [裸眼, 裸视, 裸眼视力, 裸眼远视力, uncorrected, unaided, naked eye, ucva]
    sphere: [球镜, 球镜度, sphere, spherical, sph, ds, s]
    cylinder: [柱镜, 柱镜度, cylinder, cylindrical, cyl, dc, c]
    axis: [轴位, 轴向, 轴位角, 散光轴位, 散光轴向, axis, ax, a]
  # These mean acuity, unless the header also names a measure.
  any_acuity: [视力, 远视力, vision, eyesight, acuity, visual acuity, va]
  fillers: [屈光, 屈光度, 屈光度数, 屈光检查, 电脑验光, 验光, 检查, 检测, 度数, 度, 值, 必填, refraction, eye, d, deg, log]

# Names of a sprint that give no distance. The column is not read if most of its times are too slow for 50 m.
sprints: [短跑, sprint, dash]

# Columns of free-text notes. Only a note that says absent, deferred or exempt is read.
remarks: [备注, 備註, 说明, 情况说明, note, notes, remark, remarks, comment, comments]

# A student's status in a roster. It may also stand under a header from `remarks` or `devices.status`. A word must be the
# whole cell, apart from a leading 已 and a remark in brackets.
enrolment:
  headers: [学籍状态, 在校状态, 在读状态, 就读状态, 学生状态, 在籍状态, 学籍异动, 异动类型, 异动情况, 学籍情况, 在校情况,
    enrolment, enrollment, enrolment status, enrollment status, student status, roster status]
  left: [转出, 轉出, 转走, 转学转出, 退学, 退學, 休学, 休學, 离校, 離校, 毕业, 畢業, 结业, 肄业, 辍学, 开除, 出国, 注销, 不在校, 保留学籍,
    left, leaver, left school, withdrawn, withdrew, transferred out, graduated, dropped out, on leave]
  repeats: [留级, 留級, 降级, 降級, 重读, 复读, repeats, repeat, repeating, repeater, retained, held back]
  attends: [在读, 在讀, 在校, 在籍, 在册, 在学, 复学, 復學, 转入, 轉入, 新生, 借读, enrolled, attending, returned, transferred in]
  # These mean that the student attends only under one of the headers above.
  normal: [正常, 有效, active, current, normal, new]
  # A remark with one of these words gets a warning, unless it is exactly a status.
  doubtful: [转出, 转学, 转走, 退学, 休学, 离校, 辍学, 留级, withdrawn, transferred, dropped out]

# Units, grouped by what they measure. Sizes are relative within a group.
units:
  length:
    - {name: cm, size: 1, words: [cm, 厘米, 公分, centimetres, centimeters, centimetre, centimeter]}
    - {name: m, size: 100, words: [m, 米, 公尺, metres, meters, metre, meter]}
    - {name: dm, size: 10, words: [dm, 分米]}
    - {name: mm, size: 0.1, words: [mm, 毫米, 公厘, millimetre, millimeter, millimetres, millimeters]}
    - {name: in, size: 2.54, words: [in, inch, inches, 英寸]}
    - {name: ft, size: 30.48, words: [ft, feet, 英尺]}
  mass:
    - {name: kg, size: 1, words: [kg, kgs, 千克, 公斤, kilograms, kilogram]}
    - {name: 斤, size: 0.5, words: [斤, 市斤]}
    - {name: g, size: 0.001, words: [g, 克, grams]}
    - {name: lb, size: 0.45359237, words: [lb, lbs, pounds, 磅]}
  volume:
    - {name: ml, size: 1, words: [ml, 毫升, cc, millilitres, milliliters]}
    - {name: dl, size: 100, words: [dl, 分升]}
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
deferred: [缓测, 缓考, 缓试, 缓, 緩測, 緩考, 暂缓, 暂缓测试, 延期, 延期测试, 延测, 因病缓测, 因伤缓测, 伤病缓测, 因病缓考, deferred, deferral, postponed]
# Beside a status, these words mean that it may not hold, so the cell is not read as a mark.
doubts: [未批, 不批, 待批, 待审, 待定, 不予, 不同意, 未通过, 驳回, 取消, 撤销, 申请中, 去年, 已补, 已测, not approved, pending, denied, refused, rejected, cancelled, canceled,
  revoked, last year]

# Headers of the columns that say why a row has no values.
excuses:
  # A header with one of these words may say which items a row is about.
  items: [项目, 科目, item, items, event, events]
  # Beside a mark in a remark, these words may limit it to some items, or to another time.
  limits: [跑, 单项, 部分, 其余, 其他, 申请, 已完成, 毕业, only, except, run, runs, running, jumping, applied, requested, completed]
  # In a roster's remarks, these marks may be about fees, admission or a course.
  vague: [免, 缓, 缺, 免试, 免修, 延期, 暂缓]
  marks: [测试情况, 免测情况, 免缓测, 免测缓测, 缓测免测, 免缓测情况, test status]
  is_exempt: [免测, 是否免测, 是否免考, exempt, exempted, is exempt]
  is_deferred: [缓测, 是否缓测, 是否缓考, deferred, is deferred]
  reason: [免测原因, 缓测原因, 免测缓测原因, 缓测免测原因, 免缓测原因, 免考原因, 缓考原因, 免测理由, 缓测理由, 未测原因, 原因, excuse, excuse reason, exemption reason,
    reason for exemption, deferral reason, reason]
  certificate: [证明编号, 证明, 证明材料, 医院证明, 医疗证明, 医生证明, 诊断证明, 免测证明, 证明号, certificate, certificate no, certificate number, medical certificate,
    excuse certificate]
  approved_by: [批准人, 审批人, 核准人, 免测批准人, approved by, approver, excuse approved by]

# Tables that have attempts, or a line for each result, as testing devices write them.
devices:
  # The headers of such a table. A word from `results`, or an attempt such as 第一次, also heads a column of values.
  item: [项目, 项目名称, 项目名, 测试项目, 测试项目名称, 测试项, 体测项目, 考试项目, 测试内容, 科目, 項目, 測試項目,
    item, item name, test item, test, test name, test type, event, event name, exercise, measure]
  value: [数值, 测试值, 测量值, 实测值, 原始值, 成绩值, 测试数据, value, measured value, raw value, measurement, performance, reading]
  # These head the items or the values only if no other column does.
  weak_item: [项目代码, 项目编号, item code, test code]
  weak_value: [结果, 测试结果, 数据, 值, 用时, 距离, 个数, 次数, distance, time, count, reps]
  unit: [单位, 成绩单位, 计量单位, 單位, unit, units]
  attempt: [次数, 测试次数, 第几次, 次序, 轮次, 测试轮次, 轮数, 试次, attempt, attempt no, attempt number, trial, trial no, trial number, try, round]
  status: [状态, 成绩状态, 测试状态, 考试状态, 结果状态, 标记, 狀態, status, result status, flag]
  is_foul: [是否犯规, 犯规, 是否违规, foul, fouled]
  is_valid: [是否有效, 有效, valid]
  # What a cell may contain in place of an attempt, or as a line's status. Crosses such as × are fouls too.
  fouls: [犯规, 犯, 犯規, 违规, 违例, 踩线, 抢跑, 无效, 無效, 成绩无效, 作废, 失败, 未完成, 中退, 中途退出, 取消成绩,
    x, f, foul, fouled, fault, false start, dq, dsq, disqualified, dnf, nm, nj, no mark, no jump, invalid, void]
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
