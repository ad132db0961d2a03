package intake

import (
	"hash/maphash"
	"iter"
	"slices"
	"strconv"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Row is one student's row.
type Row struct {
	// Enrolment has no school or region. In a rejected row it is incomplete, and must not be stored.
	fitness.Enrolment
	Sheet string
	// Line is the row's number, as a spreadsheet program shows it.
	Line int
	// Problems has the reasons to reject the row, and warnings.
	Problems []Problem

	table *table
	cells []sheet.Cell
}

// Rejected reports whether the row has a problem that is more than a warning.
func (r *Row) Rejected() bool {
	return slices.ContainsFunc(r.Problems, func(p Problem) bool { return !p.Warning })
}

// Reject adds a problem that only the caller can find, such as another school's hold on the student.
func (r *Row) Reject(code, message string) {
	p := problem(code)
	p.Message = message
	r.report(p)
}

func (r *Row) report(p *Problem) {
	p.Sheet, p.Row = r.Sheet, r.Line
	r.Problems = append(r.Problems, *p)
}

// Rows streams the students' rows, rejected ones too. The same file and options always give
// the same rows in the same order, and it may be called again. Each Row is the caller's to keep.
func (f *File) Rows() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		listed := register{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, first: map[[2]uint64]place{}}
		for i, t := range f.tables {
			reader := rowReader{file: f, table: t, warned: map[string]bool{}}
			for record, err := range f.spool.records(t) {
				if err != nil {
					yield(nil, err)
					return
				}
				row := reader.read(record)
				if first, field := listed.find(row.Identity); field != "" {
					earlier := f.tables[first.table]
					if !t.hasResults() && earlier.hasResults() {
						continue // A roster beside the results repeats them, and adds nothing.
					}
					reader.fault(t.column(field), duplicate(earlier.sheet, first.line, t.sheet))
				}
				if !row.Rejected() {
					listed.add(row.Identity, i, row.Line)
				}
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

func duplicate(firstSheet string, firstRow int32, sheetName string) *Problem {
	if firstSheet == sheetName {
		return problem("DUPLICATE_STUDENT", "first_row", firstRow)
	}
	return problem("DUPLICATE_STUDENT", "first_row", firstRow, "first_sheet", firstSheet, "of_sheet", " of sheet "+strconv.Quote(firstSheet))
}

type place struct {
	table, line int32
	hasNational bool
}

// register remembers where each student number first stood. It holds 128-bit hashes, whose size no file can inflate.
type register struct {
	seeds [2]maphash.Seed
	first map[[2]uint64]place
}

func (r *register) key(f field, number string) [2]uint64 {
	both := [2]string{string(f), number}
	return [2]uint64{maphash.Comparable(r.seeds[0], both), maphash.Comparable(r.seeds[1], both)}
}

// find returns where a student was listed before, and by which number, if any.
// Two national numbers are two students, whatever their school calls them.
func (r *register) find(id fitness.Identity) (place, field) {
	if first, listed := r.first[r.key(nationalNo, id.NationalNo)]; listed {
		return first, nationalNo
	}
	if first, listed := r.first[r.key(localNo, id.LocalNo)]; listed && (id.NationalNo == "" || !first.hasNational) {
		return first, localNo
	}
	return place{}, ""
}

func (r *register) add(id fitness.Identity, table, line int) {
	here := place{int32(table), int32(line), id.NationalNo != ""}
	if id.NationalNo != "" {
		r.first[r.key(nationalNo, id.NationalNo)] = here
	}
	if _, listed := r.first[r.key(localNo, id.LocalNo)]; id.LocalNo != "" && !listed {
		r.first[r.key(localNo, id.LocalNo)] = here
	}
}
