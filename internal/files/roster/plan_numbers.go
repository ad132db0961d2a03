package roster

import (
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/students"
)

// planNumbers decides whose local number changes. It then refuses each row that would otherwise reach another student by
// its number, or become a second record of its own student.
func (p *planner) planNumbers() {
	claims := map[string][]*planRow{}
	for _, row := range p.rows {
		if row.LocalNo != "" {
			claims[row.LocalNo] = append(claims[row.LocalNo], row)
		}
	}
	// A row that repeats another exactly is rejected, and must not stop the first.
	isAlone := func(row *planRow) bool {
		return len(claims[row.LocalNo]) > 0 && claims[row.LocalNo][0] == row &&
			!slices.ContainsFunc(claims[row.LocalNo], func(other *planRow) bool { return other.Query != row.Query })
	}
	moving := map[*member]*planRow{}
	for _, row := range p.rows {
		if row.changesNumber() && isAlone(row) && p.mayMove(row, len(claims[row.member.LocalNo]) > 0) {
			moving[row.member] = row
		}
	}
	p.dropBlockedMoves(moving)

	renumbered := p.isRenumbered()
	for _, row := range p.rows {
		holder := p.holders[row.LocalNo]
		isFree := holder == nil || moving[holder] != nil
		moves := row.member != nil && moving[row.member] != nil && moving[row.member].LocalNo == row.LocalNo
		if !moves {
			p.checkUnmoved(row, renumbered, isFree)
		}
		isNew := row.member == nil && !row.Rejected && !row.Unreadable && (row.problem == "" || row.problem == MaybeRenumbered)
		switch {
		case isFree || !isAlone(row):
		case (moves || isNew) && p.mayRelease(holder, row):
			p.Moves = append(p.Moves, Move{holder.Member, "", row.index})
		case isNew && row.Name != "" && students.SameName(holder.Name, row.Name) && !row.contradictsNationalNo(holder) && !row.OtherSchool:
			row.problem = p.refusal() // the number and the name would lead to the holder, whom another row has
		case isNew && p.Renumber && row.NationalNo != "":
			row.problem = NumberNotGiven
		}
		if moves && moving[row.member] == row {
			p.Moves = append(p.Moves, Move{row.member.Member, row.LocalNo, row.index})
		}
	}
}

func (r *planRow) changesNumber() bool {
	return r.member != nil && r.by != byKnownStudent && r.problem == "" && !r.member.OtherSchool && r.LocalNo != "" && r.LocalNo != r.member.LocalNo
}

// mayMove reports whether the options and the evidence allow a row to change its student's number.
func (p *planner) mayMove(row *planRow, oldNumberClaimed bool) bool {
	m := row.member
	staysOut := !p.Overwrite && (m.presence == fitness.Removed || (m.presence == fitness.Left && row.Status == 0 && !p.WholeRoster))
	switch {
	case m.Foreign || m.leaves || slices.ContainsFunc(m.rows, func(other *planRow) bool { return other.LocalNo != "" && other.LocalNo != row.LocalNo }):
		return false
	case p.Renumber:
		// A row that is rejected for a result still counts, or one bad cell would stop a whole rotation.
		return true
	case row.Rejected || staysOut || (m.Record.NumberByHand && !p.Overwrite):
		return false
	case row.by == byNationalNo:
		// A first number, or a correction of this year's, is an ordinary change unless another student has the number.
		return row.Name != "" && ((m.lastYear.Grade != 0 && m.LocalNo != "") || oldNumberClaimed || p.holders[row.LocalNo] != nil)
	case m.LocalNo == "" && m.Record.LocalNoSince != 0:
		return true
	}
	// Once the year has results or new numbers, another number is more likely a typing error or an old file.
	isNewYear := m.lastYear.Grade != 0 && m.Results == 0 && (m.Record.LocalNoSince == 0 || m.Record.LocalNoSince.AcademicYear() < p.Date.AcademicYear())
	return isNewYear && !oldNumberClaimed
}

// dropBlockedMoves drops each move to a number whose holder keeps it. That student then keeps their own number too.
func (p *planner) dropBlockedMoves(moving map[*member]*planRow) {
	waiting := map[*member]*member{}
	var blocked []*member
	for m, row := range moving {
		if holder := p.holders[row.LocalNo]; moving[holder] != nil {
			waiting[holder] = m
		} else if holder != nil && !p.mayRelease(holder, row) {
			blocked = append(blocked, m)
		}
	}
	for _, m := range blocked {
		for ; m != nil; m = waiting[m] {
			delete(moving, m)
		}
	}
}

// mayRelease reports whether a student who gets no new number gives theirs up to a row.
func (p *planner) mayRelease(holder *member, row *planRow) bool {
	switch {
	case holder.Foreign || len(holder.rows) > 0:
		return false
	case holder.leaves || holder.hasLeft:
		return true
	}
	// The holder's class may only not be uploaded yet, so a known student's mistyped number must not take theirs.
	// Nor may a seat number, which every class may have.
	isSeatNumber := len(row.LocalNo) <= maxSeatDigits
	return holder.mayHaveLeft() && !holder.mentioned && (p.Renumber || (row.member == nil && !isSeatNumber))
}

// isRenumbered reports whether the file shows that the school has given out its numbers anew.
func (p *planner) isRenumbered() bool {
	likely := 0
	for _, row := range p.rows {
		if row.likely != nil {
			likely++
		}
	}
	return p.countRenumbered() >= minRenumberedRows || (likely > minRenumberedRows && 2*likely > len(p.rows))
}

// checkUnmoved gives a problem to a row that has, or may have, a known student whose number stays another.
func (p *planner) checkUnmoved(row *planRow, renumbered, isFree bool) {
	if !row.changesNumber() && row.likely == nil {
		return
	}
	holder := p.holders[row.LocalNo]
	switch m := row.member; {
	case row.by == byNationalNo:
		if !isFree && !m.Record.NumberByHand && (p.Renumber || m.LocalNo != "") {
			row.problem = NumberNotGiven
		}
		return
	case m != nil && m.Foreign, m == nil && row.likely.Foreign:
		// The import's own checks refuse the row or add a student, and tell the sender nothing about other classes.
		return
	case p.Renumber, renumbered:
		row.problem = p.refusal()
	case !isFree && row.NationalNo == "" && !students.SameName(holder.Name, row.Name):
		// The import refuses it as a mistyped number, unless the holder has left and the row is a new student's.
	case m != nil && (m.lastYear.Grade != 0 || !isFree):
		row.problem = RenumberNeeded
	default:
		row.problem = MaybeRenumbered
	}
	if !p.Renumber && (row.problem != "" || row.member != nil) {
		p.NeedRenumber++
	}
}

func (p *planner) refusal() string {
	if p.Renumber {
		return NumberStillHeld
	}
	return RenumberNeeded
}

// matchPastNumbers sends each row with a number that has since been given anew to the student who had it in that year.
func (p *planner) matchPastNumbers() {
	for _, row := range p.rows {
		holder := p.holders[row.LocalNo]
		switch {
		case holder == nil || holder.Record.LocalNo == holder.LocalNo || p.national[row.NationalNo] != nil || row.OtherSchool || row.problem != "":
		case row.member == holder && !holder.Foreign:
			p.Rows[row.index] = Decision{Student: holder.ID}
		default:
			row.problem = NumberOfThatYear
		}
	}
}
