package fitness

import (
	"slices"
	"time"
)

// Scorecard is one student's results in one campaign. It is the unit that is
// locked, stored, sent in events and copied to every destination.
//
// The numbers of the enumerations in this file are stored, and equal those of the API.
type Scorecard struct {
	ID CardID
	// Revision rises with every change. It is 0 for a scorecard that was never written.
	Revision int64
	// Date is the campaign's date.
	Date Date
	Identity
	Placement
	// PlacedByHand is set once a person has corrected the placement, so that uploads leave it alone.
	PlacedByHand bool
	// Standard is the reference of the standard that scored every result.
	Standard   string
	Presence   Presence
	Completion Completion
	// Results are sorted by item. Tombstones stay.
	Results []Result
}

// Placement is where the student stood when tested: the dimensions of every report.
type Placement struct {
	School SchoolID
	Region string
	Grade  Grade
	Class  string
	Sex    Sex
}

// Presence says whether a scorecard counts. Anything but Enrolled is a tombstone.
type Presence uint8

// A scorecard's presences. The zero value belongs to one that was never written.
const (
	Enrolled Presence = iota + 1
	Removed           // taken off the roster by hand
	Erased            // the student's data was erased on request; it can never be written again
	Voided            // written by a repair over a copy that the shard never had
)

// Completion says how far a scorecard covers the items that its standard weighs.
type Completion uint8

// Completions. Where several apply, Exempted comes first, then Incomplete.
const (
	Complete   Completion = iota + 1 // all were measured
	Incomplete                       // one is still blank, so there is no total yet
	Absentee                         // none is blank, but the student was absent for one, which scores 0
	Exempted                         // the student is exempt from one, so there is no total
)

// String returns the completion's name in reports.
func (c Completion) String() string {
	return nameOf(c, "", "complete", "incomplete", "absent", "exempt")
}

// Result is one student's value for one item.
type Result struct {
	Item    ItemID
	Version int64
	Status  Status
	Source  Source
	// Value is in the item's unit. It is zero unless the status is Measured.
	Value Hundredths
	Rating
}

// Rating is what a standard makes of a result. It is zero for an item that is not scored.
type Rating struct {
	Score Hundredths
	Bonus Hundredths
	// Band is the standard's own name for the score, or for the range that holds the value.
	Band  string
	Level Level
}

// Scored reports whether there is a score, which may be 0.
func (r Rating) Scored() bool { return r.Level != 0 }

// Status tells a measurement from the reasons for having none. A blank has no Result at all.
type Status uint8

// A result's statuses.
const (
	Measured Status = iota + 1
	Absent
	Exempt
	Deleted
)

// String returns the status as CSV files spell it.
func (s Status) String() string { return nameOf(s, "", "measured", "absent", "exempt", "deleted") }

// Source says what last set a result's value, which decides what may replace it.
type Source uint8

// A result's sources.
const (
	FromHand Source = iota + 1
	FromImport
	FromBackfill
	FromScoring // a derived item
	FromRepair  // a tombstone over a copy's result that the shard never had
)

// Level places a band on the one scale that reports count, whatever a standard calls it.
type Level uint8

// Levels, from worst to best.
const (
	Fail Level = iota + 1
	Pass
	Good
	Excellent
)

var levelNames = []string{"", "fail", "pass", "good", "excellent"}

// String returns the level's name.
func (l Level) String() string { return nameOf(l, levelNames...) }

// UnmarshalText reads a level's name.
func (l *Level) UnmarshalText(text []byte) error { return parseName(l, text, levelNames...) }

// Cause says what kind of write changed a scorecard.
type Cause uint8

// Causes.
const (
	ByHand Cause = iota + 1
	ByImport
	ByBackfill
	ByRescore
	ByRepair
	ByErasure
)

// Audit says who made a change, and why.
type Audit struct {
	Actor string
	Cause Cause
	// Reason is in the actor's words, such as "retake", or names the job that wrote.
	Reason string
}

// HistoryEntry is one revision of a scorecard.
type HistoryEntry struct {
	Audit
	Time time.Time
	// Card holds only the results whose version changed in this revision.
	Card Scorecard
}

// Live reports whether the scorecard exists and is no tombstone.
func (c *Scorecard) Live() bool { return c.Presence == Enrolled }

// Live reports whether the result exists and is no tombstone.
func (r Result) Live() bool { return r.Status != 0 && r.Status != Deleted }

// Result returns the item's result, which may be a tombstone, or the zero Result.
func (c *Scorecard) Result(item ItemID) Result {
	if i, found := c.find(item); found {
		return c.Results[i]
	}
	return Result{}
}

// Clone returns a copy that shares nothing mutable.
func (c *Scorecard) Clone() Scorecard {
	clone := *c
	clone.Results = slices.Clone(c.Results)
	return clone
}

// Equal reports whether two scorecards are the same in every field.
func (c *Scorecard) Equal(other *Scorecard) bool {
	return c.ID == other.ID && c.Revision == other.Revision && c.Date == other.Date &&
		c.Identity == other.Identity && c.Placement == other.Placement && c.PlacedByHand == other.PlacedByHand &&
		c.Standard == other.Standard && c.Presence == other.Presence && c.Completion == other.Completion &&
		slices.Equal(c.Results, other.Results)
}

// Put stores r in place of the item's result, exactly as given.
func (c *Scorecard) Put(r Result) {
	if i, found := c.find(r.Item); found {
		c.Results[i] = r
	} else {
		c.Results = slices.Insert(c.Results, i, r)
	}
}

func (c *Scorecard) find(item ItemID) (int, bool) {
	for i := range c.Results {
		if c.Results[i].Item >= item {
			return i, c.Results[i].Item == item
		}
	}
	return len(c.Results), false
}
