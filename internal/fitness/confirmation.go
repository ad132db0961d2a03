package fitness

import "time"

// Confirmation records the values in an imported row that a scorecard already had. History cannot show those, because
// it has only changes. A revert needs them: a value that a later file also gave must stay. A merge records a
// Confirmation too, for the results that the merged record had.
type Confirmation struct {
	Card CardID
	Job  JobRef
	// Revision is the scorecard's revision after the row was applied.
	Revision int64
	Time     time.Time
	Fields   RowFields
	// Items are the results that already had the row's readings.
	Items []ItemID
}

// RowFields is a set of the fields of a row, apart from its readings. Its bits are stored.
type RowFields uint8

// The members of RowFields. A field of the placement is confirmed if the scorecard has the row's value. A name or number
// is confirmed if the row has one.
const (
	RowGrade RowFields = 1 << iota
	RowClass
	RowSex
	RowName
	RowNationalNo
	RowLocalNo
)

// ConfirmsByMerge returns the confirmation for a merge of c into another scorecard. It covers each of c's results,
// whether the other scorecard took it, had the same value, or kept its own value by a person's choice. It also covers
// each field of the placement that the two share.
func (c *Scorecard) ConfirmsByMerge(before, after *Scorecard) Confirmation {
	confirmation := (&Enrolment{Placement: c.Placement}).Confirms(before, after)
	for _, r := range c.Results {
		if r.Live() {
			confirmation.Items = append(confirmation.Items, r.Item)
		}
	}
	return confirmation
}

// Confirms returns what the row confirmed when it took a scorecard from before to after.
func (row *Enrolment) Confirms(before, after *Scorecard) Confirmation {
	c := Confirmation{Card: after.ID, Revision: after.Revision}
	add := func(field RowFields, confirmed bool) {
		if confirmed {
			c.Fields |= field
		}
	}
	add(RowGrade, row.Grade == after.Grade)
	add(RowClass, row.Class != "" && row.Class == after.Class)
	add(RowSex, row.Sex == after.Sex)
	add(RowName, row.Name != "")
	add(RowNationalNo, row.NationalNo != "")
	add(RowLocalNo, row.LocalNo != "")
	for _, reading := range row.Readings {
		if stored := before.Result(reading.Item).Reading(); stored.SameValue(reading) && stored == after.Result(reading.Item).Reading() {
			c.Items = append(c.Items, reading.Item)
		}
	}
	return c
}
