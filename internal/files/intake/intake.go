// Package intake reads students and their results from spreadsheets, in the many layouts that schools use.
//
// Reading takes two passes. Open makes the first: it finds each sheet's tables, spools the needed cells to a temporary
// file, and decides from the header and all the values how to read each column. Rows makes the second, and streams the
// students from the spool. Ambiguous input is never guessed at silently: it produces a Problem that names the cause.
// docs/teachers/files.md has the rules.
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

// Limits on a whole file. Package sheet has further limits.
const (
	maxStudents = 1_000_000
	// maxColumns limits the total number of columns in all of a file's tables.
	maxColumns = 100_000
)

// Options supply information that is missing from a file, or override how it is read.
type Options struct {
	// The embedded Options have the limits and the encoding of text files.
	sheet.Options
	// Columns lists the column headers in order, and replaces the headers of every sheet. "-" skips a column.
	Columns []string
	// Grade and Sex are used if the column is missing or the cell is blank.
	Grade fitness.Grade
	Sex   fitness.Sex
	// RunTime says what a plain number in a run column means. It overrides the header.
	RunTime RunTime
	// Sheet names the only sheet to read.
	Sheet string
	// School has the code and the name of the school that is being imported. If the file names several schools, the
	// rows of the other schools are rejected.
	School []string
	// TempDir is where rows are spooled. Empty means the system's directory.
	TempDir string
}

// Check validates the options, without reading a file.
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

// File is the result of the first pass over a file. It is not safe for concurrent use.
type File struct {
	// Sheets says how each sheet was read, in the order of their tabs.
	Sheets []Sheet
	// Problems has the problems of the file, its sheets and its columns. A row's problems are in Row.Problems.
	Problems []Problem
	// Total is an upper bound on the number of rows that Rows yields. It is 0 only if the file is refused, and Problems
	// then has the reason.
	Total int

	std        *fitness.Standard
	opts       Options
	vocabulary *vocabulary
	spool      *spool
	tables     []*table

	spooledRows, columnCount int
	// firstSchool is the first school that a row names. It is kept only to set severalSchools.
	firstSchool    string
	severalSchools bool
	classGrades    map[string]fitness.Grade
}

// The states of a Sheet. These strings are stored with import jobs and returned to clients, so they must not change.
const (
	SheetRead       = "read"
	SheetRoster     = "roster" // students without results
	SheetRejected   = "rejected"
	SheetNoStudents = "no_students" // an instruction sheet, a summary or an empty sheet
	SheetHidden     = "hidden"
	SheetNotChosen  = "not_chosen"
)

// Sheet says how one sheet was read.
type Sheet struct {
	Name  string
	State string
	// Rows counts the students' rows, rejected ones included.
	Rows int
	// Skipped counts titles, footers and summary rows. SkippedRows has the row numbers of the first maxSkippedRows.
	Skipped     int
	SkippedRows []int
	// Tables has one entry for each table. A repeat of the current header does not start a new table.
	Tables []Table
}

// Table says how the rows under one header were read.
type Table struct {
	// HeaderRow is 0 if the columns come from Options.Columns.
	HeaderRow int
	Rows      int
	Columns   []Column
}

// Column says how one column was read. Exactly one of Field, Items and Ignored is set.
type Column struct {
	// Name is the column's letters, such as AB.
	Name   string
	Header string
	// Field is national_no, local_no, name, sex, grade, class or school.
	Field string
	// Items has the item's code. It has several codes if the item depends on the student's sex and grade.
	Items []string
	// Form is what a plain number in the column means. For a run it is seconds, mmss, m.ss or time. For a grade it is
	// code or number. Otherwise it is a unit.
	Form string
	// Ignored is the reason that the column is not read: score, not_needed, unknown or untitled.
	Ignored string
}

// Open makes the first pass over the file at path. If the content is unreadable, Open returns a File with Problems and
// no rows. It returns an error only for invalid options, an I/O failure or cancellation. The caller must close the
// File.
func Open(ctx context.Context, path string, std *fitness.Standard, opts Options) (*File, error) {
	return open(ctx, std, opts, func() (*sheet.Book, error) { return sheet.Open(path, opts.Options) })
}

// Read is like Open, but reads a file of the given length from r. It does not use r after it returns.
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
	f := &File{std: std, opts: opts, vocabulary: newVocabulary(std), spool: spool, classGrades: map[string]fitness.Grade{}}
	book, err := openBook()
	if err == nil {
		err = errors.Join(f.scanBook(ctx, book), book.Close(), spool.out.Flush())
	}
	if p := FileProblem(err); p != nil {
		f.refuse(p)
	} else if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Close deletes the spool.
func (f *File) Close() error { return f.spool.close() }

// Refused reports whether nothing in the file can be read.
func (f *File) Refused() bool { return f.Total == 0 }

// Rejections counts the Problems that are not warnings.
func (f *File) Rejections() int {
	n := 0
	for _, p := range f.Problems {
		countIf(&n, !p.Warning)
	}
	return n
}

func (f *File) refuse(p *Problem) {
	f.Sheets, f.Problems, f.Total, f.tables = nil, []Problem{*p}, 0, nil
}

func (f *File) addProblems(sheetName string, problems ...*Problem) {
	for _, p := range problems {
		p.Sheet = sheetName
		f.Problems = append(f.Problems, *p)
	}
}

func (f *File) scanBook(ctx context.Context, book *sheet.Book) error {
	infos := book.Sheets()
	chosen := slices.IndexFunc(infos, func(info sheet.Info) bool { return info.Name == f.opts.Sheet })
	if chosen < 0 {
		chosen = slices.IndexFunc(infos, func(info sheet.Info) bool { return strings.EqualFold(normalize(info.Name), normalize(f.opts.Sheet)) })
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
			f.addProblems(info.Name, newWarning("HIDDEN_SHEET"))
		case f.opts.Sheet == "" && len(infos) > 1 && aliases.NotesSheets[lookupKey(info.Name)]:
			f.Sheets = append(f.Sheets, Sheet{Name: info.Name, State: SheetNoStudents})
		default:
			s := newScanner(f, info.Name)
			tables, err := f.scanSheet(ctx, book, i, s)
			if p := f.limitProblem(); p != nil {
				f.refuse(p)
				return nil
			}
			if err != nil {
				return err
			}
			// Rosters are read last, so that a student's row with results takes precedence.
			if s.summary.State == SheetRoster {
				rosters = append(rosters, tables...)
			} else {
				f.tables = append(f.tables, tables...)
			}
			f.Sheets, f.Total, hasHeader = append(f.Sheets, s.summary), f.Total+s.summary.Rows, hasHeader || s.tables != nil
		}
	}
	f.tables = append(f.tables, rosters...)
	f.explainRefusal(hasHeader)
	return nil
}

func (f *File) scanSheet(ctx context.Context, book *sheet.Book, index int, s *scanner) ([]*table, error) {
	for row, err := range book.Rows(index) {
		if p := FileProblem(err); p != nil {
			s.summary = Sheet{Name: s.summary.Name, State: SheetRejected}
			f.addProblems(s.summary.Name, p)
			return nil, nil
		}
		if err == nil {
			err = s.addRow(row)
		}
		if err = apperr.First(err, ctx.Err()); err != nil || f.limitProblem() != nil {
			return nil, err
		}
	}
	tables := s.finish()
	f.addProblems(s.summary.Name, s.problems...)
	return tables, nil
}

func (f *File) limitProblem() *Problem {
	switch {
	case f.spooledRows > maxStudents:
		return newProblem("TOO_MANY_ROWS", "limit", maxStudents)
	case f.columnCount > maxColumns:
		return newProblem("TOO_MANY_TABLES", "limit", maxColumns)
	}
	return nil
}

// explainRefusal ensures that a file without rows has a problem that gives the reason.
func (f *File) explainRefusal(hasHeader bool) {
	if !f.Refused() || f.Rejections() > 0 {
		return
	}
	switch i := slices.IndexFunc(f.Problems, func(p Problem) bool { return p.Code == "NO_NUMBER_COLUMN" }); {
	case i >= 0:
		f.Problems[i].Warning = false
	case hasHeader:
		f.addProblems("", newProblem("NO_STUDENTS"))
	default:
		f.addProblems("", newProblem("NO_HEADER"))
	}
}

func noSuchSheet(name string, infos []sheet.Info) *Problem {
	var names []string
	for _, info := range infos[:min(len(infos), 20)] {
		names = append(names, strconv.Quote(excerpt(info.Name)))
	}
	return newProblem("NO_SUCH_SHEET", "sheet", strconv.Quote(excerpt(name)), "sheets", strings.Join(names, ", "))
}

// gradeOfClass returns the grade in a class name, or 0 if there is none. It caches its results.
func (f *File) gradeOfClass(class string) fitness.Grade {
	const maxCached = 10_000
	grade, known := f.classGrades[class]
	if !known && len(class) <= maxHeaderBytes {
		if grade = gradeInName(normalize(class)); len(f.classGrades) < maxCached {
			f.classGrades[strings.Clone(class)] = grade
		}
	}
	return grade
}
