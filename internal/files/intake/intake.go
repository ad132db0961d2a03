// Package intake reads students and their results from the files that schools really have.
//
// Open passes over the file once. It finds each sheet's tables, spools the cells that matter, and decides
// how each column is read from its header and all its values. Rows then streams the students from the spool.
// What cannot be told for certain is a Problem that names the cause, never a guess. docs/teachers/files.md has the rules.
package intake

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Limits on a whole file, beside those of package sheet.
const (
	MaxStudents = 1_000_000
	// maxColumns counts the columns of all different headers.
	maxColumns = 100_000
)

// Options say what a file leaves unsaid.
type Options struct {
	// Options has the encoding of text files, and the limits.
	sheet.Options
	// Columns are the headers of every sheet, in order, in place of any that it has. "-" skips a column.
	Columns []string
	// Grade and Sex stand in for a missing column or a blank cell.
	Grade fitness.Grade
	Sex   fitness.Sex
	// RunTime says what bare numbers in runs mean, whatever their header says.
	RunTime RunTime
	// Sheet names the only sheet to read.
	Sheet string
	// School has the code and the name of the school being imported. Of a file that names several schools,
	// the others' rows are then rejected.
	School []string
	// TempDir is where rows are spooled. Empty means the system's directory.
	TempDir string
}

// Check refuses options that no file could be read with.
func (o Options) Check() error {
	switch {
	case o.RunTime != "" && o.RunTime != Seconds && o.RunTime != MMSS:
		return apperr.InvalidField("run_time", "must be seconds or mmss")
	case o.Grade > fitness.MaxGrade:
		return apperr.InvalidField("grade", "must be from 1 to %d", fitness.MaxGrade)
	case o.Sex > fitness.Female:
		return apperr.InvalidField("sex", "must be male or female")
	case len(o.Columns) > sheet.DefaultLimits.Columns:
		return apperr.InvalidField("columns", "may name at most %d columns", sheet.DefaultLimits.Columns)
	}
	if err := sheet.CheckEncoding(o.Encoding); err != nil {
		return apperr.InvalidField("encoding", "%s", err)
	}
	return nil
}

// File is a file after the first pass. It is not safe for concurrent use.
type File struct {
	// Sheets says how each sheet was read, in the order of their tabs.
	Sheets []Sheet
	// Problems are those of the file, its sheets and its columns. A row's problems come with the row.
	Problems []Problem
	// Total is the most rows that Rows yields. It is 0 only when the file is refused, and Problems then says why.
	Total int

	std    *fitness.Standard
	opts   Options
	words  *vocabulary
	spool  *spool
	tables []*table

	spooled, columns int
	// firstSchool is held only to notice a second one.
	firstSchool    string
	severalSchools bool
	classGrades    map[string]fitness.Grade
}

// The states of a Sheet.
const (
	SheetRead       = "read"
	SheetRoster     = "roster" // students without results
	SheetRejected   = "rejected"
	SheetNoStudents = "no_students" // notes, a summary, or nothing
	SheetHidden     = "hidden"
	SheetNotChosen  = "not_chosen"
)

// Sheet says how one sheet was read.
type Sheet struct {
	Name  string
	State string
	// Rows counts the students' rows, rejected ones included.
	Rows int
	// Skipped counts titles, footers and summary rows. SkippedRows has the numbers of the first of them.
	Skipped     int
	SkippedRows []int
	// Tables has an entry for each different header.
	Tables []Table
}

// Table says how the rows under one header were read.
type Table struct {
	// HeaderRow is 0 when the options named the columns.
	HeaderRow int
	Rows      int
	Columns   []Column
}

// Column says how one column was read. Exactly one of Field, Items and Ignored is set.
type Column struct {
	// Name is the column's letters.
	Name   string
	Header string
	// Field is national_no, local_no, name, sex, grade, class or school.
	Field string
	// Items has an item's code, or several when the student's sex and grade choose among them.
	Items []string
	// Form is what a bare number means: a unit; for a run seconds, mmss, m.ss or time; for a grade code or number.
	Form string
	// Ignored is score, not_needed, unknown or untitled.
	Ignored string
}

// Open makes the first pass over the file at a path. A file that cannot be read gives a File
// with Problems and no rows; an error means bad options or a failure of the machine. The caller closes the File.
func Open(ctx context.Context, path string, std *fitness.Standard, opts Options) (*File, error) {
	return open(ctx, std, opts, func() (*sheet.Book, error) { return sheet.Open(path, opts.Options) })
}

// Read is Open for a file of the given length that r holds. The File does not need r afterwards.
func Read(ctx context.Context, r io.ReaderAt, length int64, std *fitness.Standard, opts Options) (*File, error) {
	return open(ctx, std, opts, func() (*sheet.Book, error) { return sheet.Read(r, length, opts.Options) })
}

func open(ctx context.Context, std *fitness.Standard, opts Options, openBook func() (*sheet.Book, error)) (*File, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	if len(opts.Columns) == 0 {
		opts.Columns = nil
	}
	spool, err := newSpool(opts.TempDir)
	if err != nil {
		return nil, err
	}
	f := &File{std: std, opts: opts, words: newVocabulary(std), spool: spool, classGrades: map[string]fitness.Grade{}}
	book, err := openBook()
	if err == nil {
		err = errors.Join(f.scan(ctx, book), book.Close(), spool.out.Flush())
	}
	if p := FileProblem(err); p != nil {
		f.refuse(p)
	} else if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Close frees the spool.
func (f *File) Close() error { return f.spool.close() }

// Refused reports whether nothing in the file can be read.
func (f *File) Refused() bool { return f.Total == 0 }

// Rejections counts the Problems that are more than warnings.
func (f *File) Rejections() int {
	n := 0
	for _, p := range f.Problems {
		count(&n, !p.Warning)
	}
	return n
}

func (f *File) refuse(p *Problem) {
	f.Sheets, f.Problems, f.Total, f.tables = nil, []Problem{*p}, 0, nil
}

func (f *File) report(sheetName string, problems ...*Problem) {
	for _, p := range problems {
		p.Sheet = sheetName
		f.Problems = append(f.Problems, *p)
	}
}

func (f *File) scan(ctx context.Context, book *sheet.Book) error {
	infos := book.Sheets()
	chosen := slices.IndexFunc(infos, func(info sheet.Info) bool { return info.Name == f.opts.Sheet })
	if chosen < 0 {
		chosen = slices.IndexFunc(infos, func(info sheet.Info) bool { return strings.EqualFold(fold(info.Name), fold(f.opts.Sheet)) })
	}
	if f.opts.Sheet != "" && chosen < 0 {
		f.refuse(noSuchSheet(f.opts.Sheet, infos))
		return nil
	}
	var rosters []*table
	hasHeader := false
	for i, info := range infos {
		switch {
		case f.opts.Sheet != "" && i != chosen:
			f.Sheets = append(f.Sheets, Sheet{Name: info.Name, State: SheetNotChosen})
		case f.opts.Sheet == "" && info.Hidden:
			f.Sheets = append(f.Sheets, Sheet{Name: info.Name, State: SheetHidden})
			f.report(info.Name, warning("HIDDEN_SHEET"))
		case f.opts.Sheet == "" && len(infos) > 1 && aliases.NotesSheets[key(info.Name)]:
			f.Sheets = append(f.Sheets, Sheet{Name: info.Name, State: SheetNoStudents})
		default:
			s := newScanner(f, info.Name)
			tables, err := f.scanSheet(ctx, book, i, s)
			if p := f.beyondLimit(); p != nil {
				f.refuse(p)
				return nil
			}
			if err != nil {
				return err
			}
			// Rosters come last, so that a student's row with results is the one that stands.
			if s.report.State == SheetRoster {
				rosters = append(rosters, tables...)
			} else {
				f.tables = append(f.tables, tables...)
			}
			f.Sheets, f.Total, hasHeader = append(f.Sheets, s.report), f.Total+s.report.Rows, hasHeader || s.tables != nil
		}
	}
	f.tables = append(f.tables, rosters...)
	f.explainRefusal(hasHeader)
	return nil
}

func (f *File) scanSheet(ctx context.Context, book *sheet.Book, index int, s *scanner) ([]*table, error) {
	for row, err := range book.Rows(index) {
		if p := FileProblem(err); p != nil {
			s.report = Sheet{Name: s.report.Name, State: SheetRejected}
			f.report(s.report.Name, p)
			return nil, nil
		}
		if err == nil {
			err = s.add(row)
		}
		if err = apperr.First(err, ctx.Err()); err != nil || f.beyondLimit() != nil {
			return nil, err
		}
	}
	tables := s.finish()
	f.report(s.report.Name, s.problems...)
	return tables, nil
}

func (f *File) beyondLimit() *Problem {
	switch {
	case f.spooled > MaxStudents:
		return problem("TOO_MANY_ROWS", "limit", MaxStudents)
	case f.columns > maxColumns:
		return problem("TOO_MANY_TABLES", "limit", maxColumns)
	}
	return nil
}

// explainRefusal makes sure that a file without rows has a problem that says why.
func (f *File) explainRefusal(hasHeader bool) {
	if !f.Refused() || f.Rejections() > 0 {
		return
	}
	switch i := slices.IndexFunc(f.Problems, func(p Problem) bool { return p.Code == "NO_NUMBER_COLUMN" }); {
	case i >= 0:
		f.Problems[i].Warning = false
	case hasHeader:
		f.report("", problem("NO_STUDENTS"))
	default:
		f.report("", problem("NO_HEADER"))
	}
}

func noSuchSheet(name string, infos []sheet.Info) *Problem {
	var names []string
	for _, info := range infos[:min(len(infos), 20)] {
		names = append(names, strconv.Quote(quoted(info.Name)))
	}
	return problem("NO_SUCH_SHEET", "sheet", strconv.Quote(quoted(name)), "sheets", strings.Join(names, ", "))
}

// gradeOfClass returns the grade that a class name states, or 0.
func (f *File) gradeOfClass(class string) fitness.Grade {
	const remembered = 10_000
	grade, known := f.classGrades[class]
	if !known && len(class) <= maxHeader {
		if grade = gradeInName(fold(class)); len(f.classGrades) < remembered {
			f.classGrades[strings.Clone(class)] = grade
		}
	}
	return grade
}
