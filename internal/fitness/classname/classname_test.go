package classname

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestSpellingsOfOneClass(t *testing.T) {
	spellings := []string{
		"1", "01", "1班", "一班", "(1)班", "（１）班", "第1班", "七(1)班", "七（一）班", "七1班", "七一班", "七年级1班", "7年级(1)班", "7年1班", "初一1班", "初一(1)班",
		"初一一班", "初中一年级1班", "7-1", "7.1", "7(1)", "701", "701班", "Class 1", "Grade 7 Class 1", "2026级1班", "初2026级(1)班",
	}
	for _, stored := range spellings {
		class := Parse(stored)
		for _, written := range spellings {
			assert.True(t, Parse(written).Means(7, class, 2026), "%s for %s", written, stored)
		}
		for _, other := range []string{"2班", "11班", "十一班", "八(1)班", "初二1班", "高一1班", "801", "8-1", "2025级1班", "2501", "实验1班", "1A"} {
			assert.False(t, Parse(other).Means(7, class, 2026), "%s for %s", other, stored)
		}
	}
}

func TestClassesThatOnlyEndAlike(t *testing.T) {
	for written, stored := range map[string]string{"机械1班": "计算机1班", "1班": "实验1班", "85班": "385班", "285班": "385班", "7A": "7B", "2601": "701"} {
		assert.False(t, Parse(written).Means(7, Parse(stored), 2026), "%s for %s", written, stored)
	}
}

func TestAClassNameMovesUpWithItsGrade(t *testing.T) {
	for before, after := range map[string]string{
		"七(1)班": "八(1)班", "七（7）班": "八（7）班", "初一一班": "初二一班", "七年级实验班": "八年级实验班", "701": "801", "0701": "0801", "7-1": "8-1", "7A": "8A",
		"Grade 7 Class 1": "Grade 8 Class 1", "一(3)班": "二(3)班",
		"1班": "1班", "7班": "7班", "七班": "七班", "2025级1班": "2025级1班", "2501": "2501", "185班": "185班", "阳光班": "阳光班", "": "",
	} {
		assert.Equal(t, after, Promote(before, 7, 8), before)
	}
}

func FuzzClassName(f *testing.F) {
	for _, seed := range []string{"七(1)班", "701", "2026级1班", "Grade 7 Class 1", "初一一班", "0"} {
		f.Add(seed, uint8(7))
	}
	f.Fuzz(func(t *testing.T, name string, n uint8) {
		grade := fitness.Grade(n)%fitness.MaxGrade + 1
		assert.True(t, Parse(name).Means(grade, Parse(name), 2026))
		assert.Equal(t, name == "", Promote(name, grade, grade+5) == "")
	})
}
