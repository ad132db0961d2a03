package fitness

import (
	"cmp"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// School is one school. Users and uploaded files identify it by its Code.
type School struct {
	ID     SchoolID
	Code   string
	Name   string
	Region string
	State  State
}

// Normalized validates the school and returns it in its stored form.
func (s School) Normalized() (School, error) {
	s.Name = cmp.Or(strings.TrimSpace(s.Name), strings.TrimSpace(s.Code))
	s.Code, s.Region = NormalizeCode(s.Code), strings.TrimSpace(s.Region)
	return s, apperr.First(
		RequireText("code", s.Code, MaxCodeLength),
		CheckText("name", s.Name, MaxNameLength),
		CheckText("region", s.Region, MaxNameLength),
	)
}

// Identity is a student's name and numbers. It must never be sent to ClickHouse or written to a log.
type Identity struct {
	// NationalNo (学籍号) is unique everywhere.
	NationalNo string
	// LocalNo (学号) is unique only within a school.
	LocalNo string
	Name    string
}

// Number returns the national number, or the local number if there is no national number.
func (i Identity) Number() string {
	if i.NationalNo != "" {
		return i.NationalNo
	}
	return i.LocalNo
}

// Normalized validates the identity and returns it in the form that is stored and compared.
func (i Identity) Normalized() (Identity, error) {
	i = Identity{NormalizeNumber(i.NationalNo), NormalizeNumber(i.LocalNo), strings.TrimSpace(i.Name)}
	if i.Number() == "" {
		return i, apperr.InvalidField("national_no", "a student needs a national number or a school's own number")
	}
	return i, apperr.First(
		CheckText("national_no", i.NationalNo, MaxCodeLength),
		CheckText("local_no", i.LocalNo, MaxCodeLength),
		CheckText("name", i.Name, MaxNameLength),
	)
}

// Student is one person, with the school that they attend now.
type Student struct {
	ID StudentID
	Identity
	School SchoolID
	// SchoolSince is the date from which the student attends School. An upload for an earlier campaign does not change
	// School.
	SchoolSince Date
	// LocalNoSince is the date of the campaign in which the school gave LocalNo anew, or took it back. Otherwise it is 0.
	LocalNoSince Date
	// IdentityVersion rises whenever the name, a number or the school changes. The catalog advances it.
	IdentityVersion int64
	// These are set once a person has corrected the name or a number, or transferred the student. Uploads then leave that alone.
	NameByHand, NumberByHand, SchoolByHand bool
	// Withdrawn is set if the import that added the student was reverted. The record stays, so that erasure can find it.
	Withdrawn bool
	// MergedInto is the student that this record was merged into, or 0.
	MergedInto StudentID
	Erased     bool
}

// Campaign is one round of testing.
type Campaign struct {
	ID   CampaignID
	Name string
	Date Date
	// FirstDate is the date that the campaign was created with. It is 0 until the date is corrected.
	FirstDate Date
	State     State
	// PromotedFrom is the campaign whose rosters this one started from, or 0.
	PromotedFrom CampaignID
	// SpotCheckOf is the campaign that this one retests a sample of, or 0.
	SpotCheckOf CampaignID
	// SampleSeed is the seed with which a spot check's sample was drawn.
	SampleSeed uint32
	// Deadline is the day by which schools should submit, or 0.
	Deadline Date
	WriteRules
}

// WriteRules are the campaign settings that every write checks inside its transaction. The catalog stores the original,
// and each shard stores a copy.
type WriteRules struct {
	// Standard is the name and version of the campaign's scoring standard, such as "cn-2014@1".
	Standard string
	Locked   bool
	// RulesVersion rises with every change, so that an old copy never replaces a newer one. It also rises when the
	// campaign's date, state, schools' regions or closed schools change, so a shard refuses a write that was prepared with older ones.
	RulesVersion int64
}

// CampaignChange records who locked, reopened or rescored a campaign, and when.
type CampaignChange struct {
	WriteRules
	Actor  string
	Reason string
	Time   time.Time
}
