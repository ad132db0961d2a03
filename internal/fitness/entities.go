package fitness

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Limits on users' text, in characters.
const (
	MaxCodeLength = 64  // school codes, student numbers, request ids
	MaxNameLength = 100 // names of people, schools, classes, regions and campaigns
	MaxNoteLength = 500 // reasons and titles
)

// School is one school. Code is what people and files call it.
type School struct {
	ID     SchoolID
	Code   string
	Name   string
	Region string
}

// Normalized returns the school as it is stored, or says what is wrong with it.
func (s School) Normalized() (School, error) {
	s.Name = cmp.Or(strings.TrimSpace(s.Name), strings.TrimSpace(s.Code))
	s.Code, s.Region = NormalizeCode(s.Code), strings.TrimSpace(s.Region)
	return s, apperr.First(
		RequireText("code", s.Code, MaxCodeLength),
		CheckText("name", s.Name, MaxNameLength),
		CheckText("region", s.Region, MaxNameLength),
	)
}

// Identity is what tells a student apart. It never reaches ClickHouse or a log.
type Identity struct {
	// NationalNo (学籍号) is unique everywhere.
	NationalNo string
	// LocalNo (学号) is unique only within a school.
	LocalNo string
	Name    string
}

// Number returns the national number or, without one, the school's own.
func (i Identity) Number() string {
	if i.NationalNo != "" {
		return i.NationalNo
	}
	return i.LocalNo
}

// Normalized returns the identity as it is stored and compared, or says what is wrong with it.
func (i Identity) Normalized() (Identity, error) {
	i = Identity{NormalizeCode(i.NationalNo), NormalizeCode(i.LocalNo), strings.TrimSpace(i.Name)}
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
	// SchoolSince keeps the upload of an older campaign from moving the student back.
	SchoolSince Date
	Erased      bool
}

// Campaign is one round of testing. Its date never changes.
type Campaign struct {
	ID   CampaignID
	Name string
	Date Date
	WriteRules
}

// WriteRules is the part of a campaign that every write checks inside its transaction.
// The catalog holds the original and each shard a copy.
type WriteRules struct {
	// Standard is the reference of the standard that scores the campaign, as in "cn-2014@1".
	Standard string
	Locked   bool
	// RulesVersion rises with every change, so that an old copy never replaces a newer one.
	RulesVersion int64
}

// CampaignChange records who locked, reopened or rescored a campaign, and when.
type CampaignChange struct {
	WriteRules
	Actor  string
	Reason string
	Time   time.Time
}

// NormalizeCode makes codes and numbers compare the same on every engine, however they were typed.
func NormalizeCode(code string) string { return strings.ToUpper(strings.TrimSpace(code)) }

// CheckText refuses text that is too long, is not UTF-8 or holds control characters.
func CheckText(field, text string, limit int) error {
	switch {
	case utf8.RuneCountInString(text) > limit:
		return apperr.InvalidField(field, "is longer than %d characters", limit)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return apperr.InvalidField(field, "must be one line of text, without control characters")
	}
	return nil
}

// RequireText is CheckText for a field that may not be empty.
func RequireText(field, text string, limit int) error {
	if text == "" {
		return apperr.InvalidField(field, "is required")
	}
	return CheckText(field, text, limit)
}
