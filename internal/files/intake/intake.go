// Package intake reads students and their results from spreadsheets, in the many layouts that schools use.
//
// Reading takes two passes. Open makes the first: it finds each sheet's tables, spools the needed cells to a temporary
// file, and decides from the header and all the values how to read each column. Rows makes the second, and streams the
// students from the spool. Ambiguous input is never guessed at silently: it produces a Problem that names the cause.
// docs/teachers/files.md and the pages that it links to have the rules.
package intake

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// File is the result of the first pass over a file. It is not safe for concurrent use.
type File struct {
	// Sheets says how each sheet was read, in the order of their tabs.
	Sheets []Sheet
	// Problems has the problems of the file, its sheets and its columns. A row's problems are in Row.Problems.
	Problems []Problem
	// Total is an upper bound on the number of rows that Rows yields. It is 0 only if the file is refused, and Problems
	// then has the reason.
	Total int
	// SavedMapping has the entries of Options.SavedMapping that were applied.
	SavedMapping []string
	// NewMappings has the whole mapping of each header whose table was read with an entry of Options.Mapping.
	NewMappings []fitness.ColumnMapping

	std         *fitness.Standard
	opts        Options
	vocabulary  *vocabulary
	mapping     *mapping
	spool       *spool
	tables      []*table
	sideRosters []sideRoster
	// awardedPoints returns the scores in the standard's tables.
	awardedPoints func() map[fitness.Hundredths]bool
	// lineIndex is built when Rows first needs it.
	lineIndex *lineIndex
	// schools is set if Options.AllSchools is.
	schools *schoolDirectory

	spooledRows, columnCount int
	unpackedBytes            int64
	// firstSchool is the first school that a row names. It is kept only to set severalSchools.
	firstSchool    string
	severalSchools bool
	classGrades    map[string]fitness.Grade
	// entryYears counts the rows of each year of entry, and the grade option stands for mainEntryYear.
	entryYears    map[uint16]int
	mainEntryYear uint16
	// entryYearRange is set if a title names several years of entry, and a row under it has none of its own.
	entryYearRange string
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
	mapping, err := newMapping(std, opts)
	if err != nil {
		return nil, err
	}
	spool := &spool{file: &spillFile{dir: opts.TempDir, checkDisk: opts.CheckDisk}}
	f := &File{std: std, opts: opts, vocabulary: vocabularyOf(std), mapping: mapping, spool: spool, classGrades: map[string]fitness.Grade{}}
	f.awardedPoints = sync.OnceValue(func() map[fitness.Hundredths]bool { return awardedPoints(std) })
	book, err := openBook()
	if err == nil {
		f.unpackedBytes = book.UnpackedBytes()
		err = errors.Join(f.scanBook(ctx, book), book.Close())
	}
	if err == nil && opts.AllSchools {
		err = f.splitBySchool(ctx)
	}
	if err == nil {
		err = f.leaveOutReplacedRows(ctx)
	}
	if p := FileProblem(err); p != nil {
		f.refuse(p)
	} else if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	f.finishSummary()
	return f, nil
}

// Close deletes the spool.
func (f *File) Close() error { return f.spool.file.Close() }

// MemoryBytes estimates the most memory that the File needs, if the caller keeps all its rows. A short upload can need much:
// a title can keep a workbook's shared text in memory, and every cell can refer to the same long text.
func (f *File) MemoryBytes() int64 {
	const columnBytes = 1 << 10
	return f.unpackedBytes + f.spool.size + int64(f.columnCount)*columnBytes
}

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
