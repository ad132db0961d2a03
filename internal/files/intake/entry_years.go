package intake

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// The grade option is one grade, so it cannot be right for students who entered the school in different years. This
// file finds those years, for the rows whose grade would come from the option alone.

// maxRepeaters is how many students of another year of entry are assumed to have repeated or skipped a grade.
const maxRepeaters = 3

// entry is when a student entered the school. A year of graduation serves as well, because years are only compared.
type entry struct {
	// year is 0 if the row gives none.
	year uint16
	// ofClass is set if the year is that of a whole class or sheet, and not the student's own.
	ofClass bool
}

var (
	yearInName = regexp.MustCompile(`(?i)(?:^|\D)((?:19|20)?\d\d)\s*[级級届屆]|(?:^|\D)(20\d\d)\s*(?:年[级級]|年?入学|[春秋]季?[级級班]|cohort|intake|entry)|` +
		`(?:[小初高]|class of|cohort|intake)\s*(20\d\d)(?:[^\d年学-]|$)`)
	// yearRange matches 2022-2024级 and 2022、2023级.
	yearRange = regexp.MustCompile(`(?:^|\D)(20\d\d(?:\s*[级級届屆]?\s*[-–—~至到、,/和及与]+\s*(?:20)?\d\d)+)\s*[级級届屆]`)
	// yearInClassNumber matches a class that is numbered within its year: 2022(1)班, 软件2022-1, 202201 or 计算机2201.
	yearInClassNumber = regexp.MustCompile(`^\p{Han}*(?:20(\d\d)(?:\s*[(-]\s*\d{1,2}\)?|[0-2]\d)|(1[5-9]|2[1-9])[0-2]\d)\s*班?$`)
	yearInCell        = regexp.MustCompile(`^\p{Han}{0,2}((?:19|20)\d\d)(?:\s*[-/.年]?\s*(0?[1-9]|1[0-2])(?:\D|\d\d$|$)|\D|$)`)
)

// entryYearInName returns the year in a class name or title such as 初中2022级2班. It returns 0 for none or several.
func entryYearInName(text string) (year uint16) {
	if entryYearRange(text) != "" {
		return 0
	}
	for _, m := range yearInName.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.ParseUint(m[1]+m[2]+m[3], 10, 16)
		if n < 100 {
			n += 2000
		}
		if year != 0 && year != uint16(n) {
			return 0
		}
		year = uint16(n)
	}
	return year
}

// entryYearRange returns the years of a title that names several years of entry, as the title has them, or "".
func entryYearRange(text string) string {
	if m := yearRange.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

func entryYearInClass(name string) uint16 {
	if m := yearInClassNumber.FindStringSubmatch(name); m != nil {
		year, _ := strconv.ParseUint("20"+m[1]+m[2], 10, 16)
		return uint16(year)
	}
	return entryYearInName(name)
}

// entryYearInCell returns the year in a cell of years or dates of entry. A date counts for the school year that it is
// in, which starts in August.
func entryYearInCell(cell sheet.Cell) uint16 {
	text := valueText(cell)
	if days, err := strconv.ParseFloat(text, 64); err == nil && cell.Format == sheet.Date && days > 0 && days < 100_000 {
		text = time.Date(1899, time.December, 30+int(days), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	m := yearInCell.FindStringSubmatch(text)
	if m == nil {
		return entryYearInName(text)
	}
	year, _ := strconv.ParseUint(m[1], 10, 16)
	if month, _ := strconv.Atoi(m[2]); month != 0 && month < int(time.August) {
		year--
	}
	return uint16(year)
}

// cachedEntryYear returns the year of entry in a cell of column c. Such a column has few different values.
func (c *column) cachedEntryYear(cell sheet.Cell) uint16 {
	const maxCached = 1000
	year, known := c.entryYears[cell.Text]
	if known || len(cell.Text) > maxHeaderBytes {
		return year
	}
	if c.field == classField {
		year = entryYearInClass(normalize(cell.Text))
	} else {
		year = entryYearInCell(cell)
	}
	if c.entryYears == nil {
		c.entryYears = map[string]uint16{}
	}
	if len(c.entryYears) < maxCached {
		c.entryYears[strings.Clone(cell.Text)] = year
	}
	return year
}

// countEntry returns a row's entry and counts it. It returns no year unless the row's grade rests on the option alone.
// The year of the class is used before the student's own, because a repeater keeps their own in a younger class.
func (s *scanner) countEntry(row sheet.Row) entry {
	t, option := s.table, s.file.opts.Grade
	if option == 0 {
		return entry{}
	}
	var ofClass, own uint16
	named := s.caption.grade
	for _, c := range t.columns {
		switch {
		case c.isField(classField):
			cell := c.cellOf(row)
			named, ofClass = cmp.Or(s.file.gradeOfClass(cell.Text), named), c.cachedEntryYear(cell)
		case c.isEntryYear, c.isField(gradeFields...):
			cell := row.Cell(c.index).Displayed()
			year := c.cachedEntryYear(cell)
			if c.stats.hasGrade && year == 0 && cell.Kind != sheet.Blank {
				return entry{}
			}
			own = cmp.Or(own, year)
		}
	}
	e := entry{year: cmp.Or(ofClass, own, s.caption.entryYear), ofClass: ofClass != 0 || own == 0}
	if named == option {
		return entry{}
	}
	if e.year == 0 {
		s.file.entryYearRange = cmp.Or(s.file.entryYearRange, s.caption.entryYearRange)
		return entry{}
	}
	if t.entryYears == nil {
		t.entryYears = map[uint16]int{}
	}
	t.entryYears[e.year]++
	return e
}

// checkEntryYears finds the year of entry that the grade option stands for. That is the year of all students but one,
// or of four in five. If there is no such year, it returns the problem that refuses the file.
func (f *File) checkEntryYears() *Problem {
	if f.entryYearRange != "" {
		return newProblem("SEVERAL_ENTRY_YEARS", "grade", f.opts.Grade, "years", excerpt(f.entryYearRange))
	}
	f.entryYears = map[uint16]int{}
	total := 0
	for _, t := range f.tables {
		for year, rows := range t.entryYears {
			f.entryYears[year], total = f.entryYears[year]+rows, total+rows
		}
	}
	var names []string
	for _, year := range slices.Sorted(maps.Keys(f.entryYears)) {
		if rows := f.entryYears[year]; rows*5 >= total*4 || (rows > 1 && rows == total-1) {
			f.mainEntryYear = year
		}
		names = append(names, strconv.Itoa(int(year)))
	}
	if total == 0 || f.mainEntryYear != 0 {
		return nil
	}
	return newProblem("SEVERAL_ENTRY_YEARS", "grade", f.opts.Grade, "years", excerpt(strings.Join(names, ", ")))
}

// checkEntry reports a row whose year of entry is not that of the others. A rejected row loses its grade, so that the
// error workbook leaves the cell for the teacher to fill in.
func (r *rowReader) checkEntry(e entry) {
	f := r.file
	if e.year == 0 || e.year == f.mainEntryYear {
		return
	}
	params := []any{"year", e.year, "main_year", f.mainEntryYear, "grade", f.opts.Grade}
	if !e.ofClass && f.entryYears[e.year] <= maxRepeaters {
		r.addProblem(nil, newWarning("READ_AS_REPEATER", params...))
		return
	}
	r.addProblem(nil, newProblem("OTHER_ENTRY_YEAR", params...))
	r.row.Grade = 0
}
