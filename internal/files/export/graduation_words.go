package export

import (
	"cmp"
	"fmt"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
)

// graduationWords has the wording that the graduation workbook and the registration cards share.
type graduationWords struct {
	intake.Formatter
}

func newGraduationWords(std *fitness.Standard, language intake.Language) graduationWords {
	return graduationWords{intake.NewFormatter(std).In(language)}
}

func (w graduationWords) grade(grade fitness.Grade) string {
	return w.Localize(grade.ChineseName(), fmt.Sprintf("Grade %d", grade))
}

func (w graduationWords) sex(sex fitness.Sex) string {
	if sex == fitness.Male {
		return w.Localize("男", "Male")
	}
	return w.Localize("女", "Female")
}

func (w graduationWords) band(name fitness.BandName) string {
	return w.Localize(name.Chinese, name.English)
}

func (w graduationWords) exempt() string { return w.Localize("免测", "Exempt") }

// graduationBand says 免测 in place of a band for a student who is exempt in the last grade.
func (w graduationWords) graduationBand(stage *fitness.StageRecord) string {
	if statusOf(stage) == fitness.ExemptAtEnd {
		return w.exempt()
	}
	return w.band(scoreOf(stage).BandName)
}

func (w graduationWords) status(stage *fitness.StageRecord) string {
	switch statusOf(stage) {
	case fitness.Provisional:
		return w.Localize("暂定", "Provisional")
	case fitness.Final:
		return w.Localize("最终成绩", "Final")
	case fitness.FinalYearsMissing:
		return w.Localize("最终成绩，但缺少学年", "Final, with years missing")
	case fitness.ExemptAtEnd:
		return w.Localize("毕业学年免测", "Exempt in the last grade")
	default:
		return w.Localize("暂无成绩", "No score")
	}
}

func (w graduationWords) mark(stage *fitness.StageRecord) string {
	switch {
	case stage.WithholdsDiploma():
		return w.Localize("低于 50 分，不予毕业", "Under 50: withholds the diploma")
	case stage.BelowMinimum():
		return w.Localize("低于 50 分", "Under 50")
	}
	return ""
}

func (w graduationWords) itemName(item *fitness.Item) string {
	return w.Localize(cmp.Or(item.NameZH, item.Name), item.Name)
}

func (w graduationWords) itemWithUnit(item *fitness.Item) string {
	if item.Unit == "" || item.Unit == "count" || item.Derived() || intake.IsRun(item) {
		return w.itemName(item)
	}
	return fmt.Sprintf("%s (%s)", w.itemName(item), item.Unit)
}
