package importer

import (
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var errListedTwice = apperr.Errorf(apperr.Invalid, "STUDENT_LISTED_TWICE", "an earlier row names the same student, and stands")

// doubt ranks how likely it is that a row's number is mistyped.
type doubt int

const (
	noDoubt doubt = iota
	// hasOtherName means that the row's name differs from the student's. It may be a corrected spelling.
	hasOtherName
	isMistyped
)

func (r *matchedRow) doubt() doubt {
	switch {
	case r.student.New || !r.student.OtherName:
		return noDoubt
	case r.looksMistyped(r.evidence.lastSex):
		return isMistyped
	}
	return hasOtherName
}

// chooseWritable keeps one row for each student: the least doubtful, and of those the first. It refuses the others.
func (b *matchedBatch) chooseWritable(rows []matchedRow) {
	chosen := make(map[fitness.StudentID]*matchedRow, len(rows))
	for i := range rows {
		row := &rows[i]
		if other := chosen[row.student.ID]; row.student.Err == nil && (other == nil || row.doubt() < other.doubt()) {
			chosen[row.student.ID] = row
		}
	}
	for i := range rows {
		switch row := &rows[i]; {
		case row.student.Err != nil:
			b.results[row.index] = rowResult{err: row.student.Err, repeats: row.student.New}
		case chosen[row.student.ID] == row:
			b.writable = append(b.writable, row)
		case row.doubt() > chosen[row.student.ID].doubt():
			b.results[row.index] = rowResult{err: row.mistypedError()}
		default:
			b.results[row.index] = row.refusedAsRepeat()
		}
	}
}

// refusedAsRepeat refuses a row because an earlier row is for the same student. It ignores the student's sex: the
// earlier row may have changed that in an import but not in a dry run, and the two must give the same refusal.
func (r *matchedRow) refusedAsRepeat() rowResult {
	if r.evidence.nameOwner != nil {
		return rowResult{err: r.mistypedError()}
	}
	return rowResult{err: errListedTwice, repeats: true}
}
