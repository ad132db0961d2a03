package intake

import (
	"hash/maphash"
	"iter"
	"slices"
	"strconv"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/sheet"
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
				if first, field := listed.add(row.Identity, place{int32(i), int32(row.Line)}); field != "" { //nolint:gosec // Both are within the limits.
					earlier := f.tables[first.table]
					if !t.hasResults() && earlier.hasResults() {
						continue // A roster beside the results repeats them, and adds nothing.
					}
					reader.fault(t.column(field), duplicate(earlier.sheet, first.line, t.sheet))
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

type place struct{ table, line int32 }

// register remembers where each student number first stood. It holds 128-bit hashes, whose size no file can inflate.
type register struct {
	seeds [2]maphash.Seed
	first map[[2]uint64]place
}

// add notes a student's numbers. If one was listed before, it returns where, and which.
func (r *register) add(id fitness.Identity, here place) (place, field) {
	var keys [][2]uint64
	for _, number := range [...]struct {
		field field
		text  string
	}{{nationalNo, id.NationalNo}, {localNo, id.LocalNo}} {
		if number.text == "" {
			continue
		}
		k := [2]uint64{maphash.Comparable(r.seeds[0], number), maphash.Comparable(r.seeds[1], number)}
		if first, listed := r.first[k]; listed {
			return first, number.field
		}
		keys = append(keys, k)
	}
	for _, k := range keys {
		r.first[k] = here
	}
	return place{}, ""
}
