package intake

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestHeaders(t *testing.T) {
	vocab := newVocabulary(fitness.DefaultStandard())
	for want, titles := range map[string][]string{
		"national_no": {"学籍号", "*学籍号", "学籍号（不能为空）", "学籍号 不能为空", "Student No.", "STUDENT_NO", "studentNo", "\ufeff学籍号\u00a0", "全国学籍号\n(19位)"},
		"local_no":    {"学号", "学 号", "Student ID", "local_no"},
		"name":        {"姓　名", "学生姓名(必填)", "Full name"},
		"sex":         {"性别(1男2女)", "性别：男/女", "Gender (M/F)", "Sex (1=male, 2=female)"},
		"class":       {"班级名称", "年级/班级", "Class"},
		"height cm":   {"身高", "身高(cm)", "身高/厘米", "身高（单位：厘米，保留1位小数）", "Height in cm", "HeightCm", "3.身高", "身高\n保留一位小数", "身高㎝", "身高cm请填写数字", "身高(教师填写)", "身高【cm】", "身\n高"},
		"height m":    {"身高(m)", "身高（米）", "height_m", "Height [metres]", "身高(单位:米)"},
		"height in":   {"Height (in)"},
		"weight 斤":    {"体重(斤)"},

		"vital_capacity l":    {"肺活量(L)"},
		"sprint_50m s":        {"50米", "50M跑(秒)", "５０米跑", "50 m sprint (s)", "50米跑成绩", "50m(s)", "短跑", "五十公尺", "wsmp", "50 metres"},
		"sit_ups count":       {"仰卧起坐(次/分)", "1分钟仰卧起坐（女）", "Sit-Ups", "situps", "一分钟仰卧起坐(个)", "Sit ups (60 s)", "一分鐘仰臥起坐", "YWQZ"},
		"rope_skipping count": {"跳绳(1分钟)", "1min跳绳", "一分钟跳绳"},
		"shuttle_50x8 time":   {"50米×8往返跑", "50*8", "50米X8", "五十米乘八折返跑", "50m*8往返跑(分·秒)", "往返跑（50米×8）"},
		"run_800m time":       {"800米跑(分'秒)", "800", "800m run", "耐力跑(800米)", "女生800米", "800米耐力跑", "800米(如3分45秒)"},

		"run_800m/run_1000m time": {"800/1000米", "800米(女)/1000米(男)", "800m / 1000m", "800米跑（1000米跑）"},
		"pull_ups/sit_ups count":  {"引体向上(男)/仰卧起坐(女)", "引体/仰卧"},

		"score": {
			"50米跑评分", "肺活量等级", "肺活量(得分)", "仰卧起坐(分)", "50米跑(分)", "总分", "BMI", "体重指数", "身高体重等级", "1000米跑附加分", "Sit-ups score",
			"50m grade", "pull_ups_points", "肺活量体重指数", "800米分数", "得分",
		},
		"not_needed": {"家庭住址", "身份证号", "序号", "出生日期(yyyy-mm-dd)", "No.", "备注"},
		"unknown": {
			"父亲身高", "身高(去年)", "家长姓名", "Height last year", "100米跑", "30秒跳绳", "跳绳(30秒)", "50米×4", "耐力跑(1500米)", "Classification", "握力",
			"50米往返跑", "50m shuttle run", "折返跑(50米)", "往返跑(10米×4)", "Shuttle run (4x10m)", "短跑(100米)", "100m sprint", "仰卧举腿", "仰卧(举腿)", "跳远(三级)", "长跑(一千五百米)", "一百五十米",
		},
	} {
		for _, title := range titles {
			c := &column{parsedHeader: vocab.parseHeader(title), title: excerpt(title)}
			c.classify()
			d := c.describe()
			assert.Equal(t, want, strings.TrimSpace(d.Ignored+d.Field+strings.Join(d.Items, "/")+" "+d.Form), "%q", title)
		}
	}
}

func TestGradeInName(t *testing.T) {
	for want, names := range map[fitness.Grade][]string{
		0: {
			"1班", "一班", "十二班", "801", "小学2019级1班", "初2023级1班", "高2021级3班", "2025年3班", "2024-2025学年第一学期", "七、八年级", "7-9年级",
			"初一初二", "学前教育(本)", "初四1班", "大数据1班", "第一中学", "Grades 7-9", "高1班",
		},
		3:  {"三年级2班", "三年二班", "小学三年级", "三(1)班", "3年级1班"},
		7:  {"初一", "初一三班", "初中一年级", "初中七年级", "七1班", "Grade 7A", "7th grade", "2023级初一(2)班"},
		8:  {"八（1）班", "示例中学八年级体质测试成绩表", "示例中学初二3班", "初2(3)班", "2024-2025学年八年级"},
		11: {"高二", "高中2年级", "高二(12)班", "十一年级"},
		13: {"大一", "大学一年级"},
	} {
		for _, name := range names {
			assert.Equal(t, want, gradeInName(normalize(name)), name)
		}
	}
}

func TestGradeCodesAndLabelsRoundTrip(t *testing.T) {
	for grade := fitness.Grade(1); grade <= fitness.MaxGrade; grade++ {
		assert.Equal(t, grade, gradeOfCode(codeOfGrade(grade)))
		assert.Equal(t, grade, gradeInCell(gradeLabel(grade, true)))
		assert.Equal(t, grade, gradeInCell(gradeLabel(grade, false)))
	}
}
