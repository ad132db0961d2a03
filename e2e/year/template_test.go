//go:build unix

package year_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var templateColumns = []string{"年级编号", "班级编号", classColumn, nationalNoColumn, "民族代码", nameColumn, sexColumn, "出生日期", "家庭住址"}

// fillTemplates has each school fill a template in the national platform's layout. The template has its own order, lacks
// one of the school's students, and has one whom the school does not know.
func (p *province) fillTemplates(t *testing.T) {
	for _, s := range p.schools() {
		cards := p.thisYear.of(s)
		p.random.Shuffle(len(cards), func(i, j int) { cards[i], cards[j] = cards[j], cards[i] })
		unlisted := cards[0]
		stranger := &card{student: &student{nationalNo: "G320100201099999999", name: "欧阳无名", sex: "F"}, grade: s.firstGrade, class: 1}
		cards[0] = stranger

		var blank, expected []row
		for i, c := range cards {
			r := templateRow(c, i)
			blank = append(blank, maps.Clone(r))
			for item, result := range c.results {
				if result.status == measured {
					r[p.headers[item]] = cellOf(item, result)
				}
			}
			expected = append(expected, r)
		}

		columns, path := p.withItems(templateColumns...), filepath.Join(t.TempDir(), "filled.xlsx")
		output := s.admin.succeed(t, "export", "--campaign", p.thisYear.id, "--school", s.code, "--fill", writeWorkbook(t, columns, blank), "-o", path)
		assert.Regexp(t, `only in the template.*: 1\n.*`+stranger.nationalNo, output.Stderr)
		assert.Regexp(t, `only in the campaign.*: 1\n.*`+unlisted.nationalNo, output.Stderr)

		records := readWorkbook(t, path)
		require.Equal(t, columns, records[0])
		filled := rowsOf(records)
		for _, r := range filled {
			maps.DeleteFunc(r, func(_, cell string) bool { return cell == "" })
		}
		assert.Equal(t, expected, filled, s.code)
	}
}

func templateRow(c *card, index int) row {
	gradeCode := 10 + c.grade
	if c.grade > 6 { // 21 to 23 are middle school, and 31 to 33 high school
		gradeCode = 21 + (c.grade-7)/3*10 + (c.grade-7)%3
	}
	return row{
		"年级编号": strconv.Itoa(gradeCode), "班级编号": fmt.Sprintf("%d%03d", gradeCode, c.class), classColumn: c.className(),
		nationalNoColumn: c.nationalNo, "民族代码": "01", nameColumn: c.name, sexColumn: map[string]string{"M": "1", "F": "2"}[c.sex],
		"出生日期": fmt.Sprintf("%d-03-%02d", 2019-c.grade, 1+index%28), "家庭住址": fmt.Sprintf("幸福路%d号", index+1),
	}
}
