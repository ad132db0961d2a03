package intake

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/fitledger/fitledger/internal/fitness"
)

// decideHiddenColumns ignores each hidden column that a visible column replaces, and warns of every hidden column that
// has values.
func (t *table) decideHiddenColumns() []*Problem {
	var problems []*Problem
	for _, c := range t.keptColumns {
		if !t.hiddenColumns.Has(c.index) || c.ignoreReason != "" || c.stats.filled == 0 {
			continue
		}
		code := "HIDDEN_COLUMN"
		if !c.isMapped() && t.hasVisibleReplacement(c) {
			code, c.ignoreReason = "HIDDEN_COLUMN_REPLACED", ignoredUnneeded
		}
		problems = append(problems, c.locate(newWarning(code), ""))
	}
	return problems
}

// hasVisibleReplacement reports whether visible columns are read as c's field, or as all of its items. Half of a name
// or of a run time neither replaces a column nor is replaced.
func (t *table) hasVisibleReplacement(c *column) bool {
	isHalf := func(half *column) bool {
		return half.splitName != nil || half.minutesColumn != nil ||
			slices.ContainsFunc(t.keptColumns, func(other *column) bool { return other.minutesColumn == half })
	}
	if isHalf(c) {
		return false
	}
	var visibleItems []*fitness.Item
	for _, other := range t.keptColumns {
		switch {
		case t.hiddenColumns.Has(other.index) || other.ignoreReason != "":
		case c.field != "" && other.field == c.field && other.weak == c.weak:
			return true
		case other.attempt == c.attempt:
			visibleItems = append(visibleItems, other.items...)
		}
	}
	return c.items != nil && containsAll(visibleItems, c.items)
}

// leaveOutReplacedRows leaves out each hidden row whose student also has a visible row, and warns of all hidden rows.
// A visible row counts even if it is rejected, so that an old value never takes its place.
func (f *File) leaveOutReplacedRows(ctx context.Context) error {
	if !slices.ContainsFunc(f.tables, func(t *table) bool { return t.hiddenRows > 0 }) {
		return nil
	}
	visible := newStudentIndex()
	for i, t := range f.tables {
		visible.school, visible.group = t.school, t.replacementGroup()
		err := f.eachStudent(ctx, t, func(rec record, r *rowReader) {
			if !rec.hidden {
				visible.add(r.comparableIdentity(rec.caption), i, rec.number)
			}
		})
		if err != nil {
			return err
		}
	}
	// A sheet may have a table for each school, but gets each warning once.
	type hiddenRows struct{ read, replaced rowList }
	bySheet := map[string]*hiddenRows{}
	for _, s := range f.Sheets {
		bySheet[s.Name] = &hiddenRows{}
	}
	for _, t := range f.tables {
		if t.hiddenRows == 0 {
			continue
		}
		rows := bySheet[t.sheet]
		visible.school, visible.group = t.school, t.replacementGroup()
		err := f.eachStudent(ctx, t, func(rec record, r *rowReader) {
			if !rec.hidden {
				return
			}
			if !t.linesAreAttempts && visible.hasSameName(r.comparableIdentity(rec.caption)) {
				rows.replaced.add(rec.number)
				t.replacedRows = append(t.replacedRows, rec.number)
			} else {
				rows.read.add(rec.number)
			}
		})
		if err != nil {
			return err
		}
	}
	for _, s := range f.Sheets {
		rows := bySheet[s.Name]
		f.addProblems(s.Name, append(rows.read.warnings("HIDDEN_ROWS"), rows.replaced.warnings("HIDDEN_ROWS_REPLACED")...)...)
	}
	return nil
}

// replacementGroup is the same for tables whose rows can replace each other. A row of a roster, of attempts or of other
// items says nothing against a hidden row's results.
func (t *table) replacementGroup() string {
	switch {
	case !t.hasResults():
		return "roster"
	case t.linesAreAttempts:
		return "attempts"
	case t.isJoined:
		return strconv.Itoa(t.itemSet)
	}
	return ""
}

// isReplaced reports whether a record is a hidden row that gives way to a visible one.
func (t *table) isReplaced(rec record) bool {
	if !rec.hidden {
		return false
	}
	_, replaced := slices.BinarySearch(t.replacedRows, rec.number)
	return replaced
}

// eachStudent calls visit with each of a table's records, and a reader that has read only the row's identity.
func (f *File) eachStudent(ctx context.Context, t *table, visit func(record, *rowReader)) error {
	reader := f.newRowReader(t)
	for rec, err := range f.spool.records(t) {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if rec.otherSchool && f.severalSchools {
			continue
		}
		reader.row = &Row{table: t, cells: rec.cells}
		reader.readIdentity()
		visit(rec, reader)
	}
	return nil
}

// lacksNumber reports whether the current row has no student number, or only a seat number that the roster will judge.
func (r *rowReader) lacksNumber() bool {
	seats := r.table.column(localNoField)
	return r.row.NationalNo == "" && (r.row.LocalNo == "" || (r.table.usesRoster && seats.hasSeatNumbers))
}

// comparableIdentity returns the current row's identity, for comparing rows before the roster is known. A name or a seat
// number stands for a student only together with the grade, class and sex, so these are joined into a local number.
func (r *rowReader) comparableIdentity(fromCaption caption) fitness.Identity {
	row, id := r.row, r.row.Identity
	if label := cmp.Or(id.LocalNo, id.Name); label != "" && r.lacksNumber() {
		r.readPlacement(fromCaption)
		id.LocalNo = fmt.Sprintf("%d\n%s\n%d\n%s", row.Grade, row.Class, row.Sex, label)
	}
	return id
}
