package reporttable

import (
	"cmp"
	"fmt"
	"strings"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/localize"
)

// Document is a table for people to read, with the lines that go above and below it.
type Document struct {
	Title string
	// Facts say what the table covers, and Notes how its figures are calculated.
	Facts, Notes []string
	Table
}

// wording chooses the words of a summary.
type wording struct{ language localize.Language }

func (w wording) of(english, chinese string, args ...any) string {
	if w.language == localize.Chinese {
		return fmt.Sprintf(chinese, args...)
	}
	return fmt.Sprintf(english, args...)
}

// Summary lays out a summary. Its last row has the totals.
func Summary(report *pb.SummaryReport, language localize.Language) Document {
	w := wording{language}
	rows := append(make([]*pb.SummaryReportRow, 0, len(report.GetRows())+1), report.GetRows()...)
	return Document{
		Title: w.of("Summary of physical fitness test results", "学生体质健康测试汇总表"),
		Facts: w.facts(report), Notes: w.notes(report),
		Table: buildTable(append(rows, report.GetTotal()), func(b *rowBuilder, row *pb.SummaryReportRow) {
			w.addGroup(b, report, row.GetGroup())
			b.blankIf(row.GetWithheld(), func() { w.addFigures(b, cmp.Or(row.GetFigures(), &pb.SummaryFigures{})) })
			b.text(w.of("Remark", "备注"), w.remark(row))
		}),
	}
}

// addGroup names a row. The row of totals has no group.
func (w wording) addGroup(b *rowBuilder, report *pb.SummaryReport, group *pb.ReportGroup) {
	addName := func(column, name string) {
		if group == nil {
			name = w.of("Total", "合计")
		}
		b.text(column, name)
	}
	switch report.GetGroupBy() {
	case pb.ReportDimension_REPORT_DIMENSION_SCHOOL:
		addName(w.of("School", "学校"), cmp.Or(group.GetSchoolName(), group.GetSchoolCode()))
		b.text(w.of("School code", "学校代码"), group.GetSchoolCode())
		b.text(w.of("Region", "区域"), group.GetRegion())
	case pb.ReportDimension_REPORT_DIMENSION_GRADE:
		addName(w.of("Grade", "年级"), w.grade(group.GetGrade()))
	case pb.ReportDimension_REPORT_DIMENSION_CLASS:
		// With its grade in front, Excel does not take a class such as 8-1 for a date.
		addName(w.of("Class", "班级"), w.grade(group.GetGrade())+" · "+cmp.Or(group.GetClassName(), w.of("no class", "未分班")))
	default:
		name := group.GetRegion()
		if name != "" && name == report.GetCoverage().GetRegion() && len(report.GetRows()) > 1 {
			name = w.of("Directly in %s", "%s直属", name)
		}
		addName(w.of("Region", "区域"), cmp.Or(name, w.of("No region", "未设区域")))
	}
}

func (w wording) grade(grade int32) string {
	return w.of("Grade %[1]d", "%[2]s", grade, fitness.Grade(grade).ChineseName())
}

func (w wording) addFigures(b *rowBuilder, f *pb.SummaryFigures) {
	b.count(w.of("Enrolled", "在籍人数"), f.GetEnrolledCount())
	b.count(w.of("Tested", "实测人数"), f.GetTestedCount())
	b.count(w.of("Absent", "缺考人数"), f.GetAbsentCount())
	b.count(w.of("Deferred", "缓测人数"), f.GetDeferredCount())
	b.count(w.of("Exempt", "免测人数"), f.GetExemptCount())
	b.count(w.of("Not yet tested", "未测人数"), f.GetUntestedCount())
	b.percent(w.of("Completion", "完成率"), f.CompletionRate)
	b.count(w.of("Excellent", "优秀人数"), f.GetExcellentCount())
	b.percent(w.of("Excellent %%", "优秀占比"), f.ExcellentShare)
	b.count(w.of("Good", "良好人数"), f.GetGoodCount())
	b.percent(w.of("Good %%", "良好占比"), f.GoodShare)
	b.count(w.of("Pass", "及格人数"), f.GetPassCount())
	b.percent(w.of("Pass %%", "及格占比"), f.PassShare)
	b.count(w.of("Fail", "不及格人数"), f.GetFailCount())
	b.percent(w.of("Fail %%", "不及格占比"), f.FailShare)
	b.count(w.of("Retaken", "补测人数"), f.GetRetakenCount())
	b.percent(w.of("Pass rate before retakes", "补测前及格率"), f.PassRateBeforeRetakes)
	b.percent(w.of("Pass rate", "及格率"), f.PassRate)
	b.value(w.of("Mean score", "平均分"), f.MeanScore)
}

// percent adds a rate that a workbook shows as a percentage.
func (b *rowBuilder) percent(column string, value *float64) {
	if b.rate(column, value); value != nil {
		b.cells[len(b.cells)-1].Format = sheet.Percent
	}
}

func (w wording) remark(row *pb.SummaryReportRow) string {
	switch {
	case row.GetWithheld():
		return w.of("Withheld", "不予显示")
	case row.GetFigures().GetEnrolledCount() == 0:
		return w.of("No students", "无学生数据")
	case row.GetFigures().GetLowCompletion():
		return w.of("Low completion", "完成率偏低")
	}
	return ""
}

func (w wording) facts(report *pb.SummaryReport) []string {
	snapshot := report.GetSnapshot()
	facts := []string{
		w.of("Campaign: %s (%s)", "测试批次：%s（%s）", report.GetCampaignName(), report.GetCampaignDate()),
		w.of("Covers: %s", "统计范围：%s", w.coverage(report.GetCoverage())),
	}
	addIf := func(applies bool, fact string) {
		if applies {
			facts = append(facts, fact)
		}
	}
	addIf(report.GetPartial(), w.of("It includes only the schools and classes that its author may see.", "仅包含制表人有权查看的学校和班级。"))
	addIf(len(snapshot.GetStandards()) > 0, w.of("Standard: %s", "评分标准：%s", strings.Join(snapshot.GetStandards(), ", ")))
	addIf(!snapshot.GetReady(), w.of("The campaign has no report data yet.", "该批次尚无统计数据。"))
	addIf(snapshot.GetCutoffTime() != nil,
		w.of("Includes every change before %s", "包含 %s 之前的全部修改", snapshot.GetCutoffTime().AsTime().Format("2006-01-02 15:04:05 UTC")))
	addIf(snapshot.GetReady() && snapshot.GetCutoffTime() == nil, w.of("The time of the latest included change is unknown.", "数据截止时间未知。"))
	addIf(snapshot.GetParkedEvents() > 0,
		w.of("Undelivered changes that may be missing: %d", "有 %d 项修改未能送达，可能未计入。", snapshot.GetParkedEvents()))
	return facts
}

func (w wording) coverage(group *pb.ReportGroup) string {
	parts := []string{cmp.Or(group.GetRegion(), w.of("All schools", "全部学校"))}
	if group.GetSchoolId() != 0 {
		parts[0] = w.of("%s (%s)", "%s（%s）", group.GetSchoolName(), group.GetSchoolCode())
	}
	if group.GetGrade() != 0 {
		parts = append(parts, w.grade(group.GetGrade()))
	}
	if group.GetClassName() != "" {
		parts = append(parts, w.of("class %s", "班级 %s", group.GetClassName()))
	}
	if sex := map[pb.Sex]string{pb.Sex_SEX_MALE: w.of("boys", "男生"), pb.Sex_SEX_FEMALE: w.of("girls", "女生")}[group.GetSex()]; sex != "" {
		parts = append(parts, sex)
	}
	return strings.Join(parts, w.of(", ", "，"))
}

func (w wording) notes(report *pb.SummaryReport) []string {
	notes := []string{
		w.of("Enrolled = tested + absent + deferred + exempt + not yet tested. Tested means measured in every required item.",
			"在籍人数 = 实测 + 缺考 + 缓测 + 免测 + 未测。实测指必测项目全部测完。"),
		w.of("Completion = (tested + absent + exempt) ÷ enrolled. It is low below %.0f%%.",
			"完成率 =（实测 + 缺考 + 免测）÷ 在籍人数，低于 %.0f%% 为偏低。", 100*report.GetLowCompletionThreshold()),
		w.of("Each band's share = its students ÷ students with a total score (tested + absent). A missed item scores 0.",
			"各等级占比 = 该等级人数 ÷ 有总分的人数（实测 + 缺考）。缺考项目计 0 分。"),
		w.of("Pass rate = (excellent + good + pass) ÷ students with a total score. Mean score = sum of total scores ÷ the same students.",
			"及格率 =（优秀 + 良好 + 及格）÷ 有总分的人数。平均分 = 总分之和 ÷ 有总分的人数。"),
		w.of("Pass rate before retakes counts the same students by their first test. The other figures include retakes.",
			"补测前及格率按同一批学生的首次测试成绩计算，其余数据均含补测成绩。"),
		w.of("The total's rates are calculated from its counts, and are not averages of the rows' rates.", "合计行的比率按合计人数计算，不是各行比率的平均值。"),
	}
	if size := report.GetMinGroupSize(); size > 0 {
		notes = append(notes, w.of("Groups of fewer than %d students are withheld, as are rows that would give them away. The total includes them.",
			"少于 %d 人的群体及可推算出其情况的行不予显示，但已计入合计。", size))
	}
	return notes
}
