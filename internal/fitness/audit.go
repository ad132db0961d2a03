package fitness

import (
	"cmp"
	"time"
)

// AuditEntry records one change to the catalog. Changes to scorecards are in their history instead.
type AuditEntry struct {
	ID   int64
	Time time.Time
	Origin

	Subject Subject
	// SubjectID is the id of what changed. Count is 1, except for students who were added together:
	// SubjectID is then the last of Count consecutive ids.
	SubjectID int64
	Count     int
	Action    Action

	// These say who or what the subject belongs to. FormerSchool is set if the change took it from one school to
	// another.
	Student              StudentID
	School, FormerSchool SchoolID
	Campaign             CampaignID
	// Region is set for a subject that belongs to a region, and to no school.
	Region string

	// Changes is empty for students who were added, and once the student has been erased.
	Changes []FieldChange
}

// Subject is the kind of record that an audit entry is about. Its text is stored.
type Subject string

// The subjects.
const (
	SubjectStudent  Subject = "student"
	SubjectSchool   Subject = "school"
	SubjectRegion   Subject = "region"
	SubjectCampaign Subject = "campaign"
	SubjectToken    Subject = "token"
	SubjectStandard Subject = "standard"

	SubjectUser          Subject = "user"
	SubjectInvitation    Subject = "invitation"
	SubjectPasswordReset Subject = "password_reset"
)

// Action is what an audit entry says was done. Its text is stored.
type Action string

// The actions.
const (
	ActionCreate Action = "create"
	ActionUpdate Action = "update"
	ActionGrant  Action = "grant"
	ActionAccept Action = "accept"
	ActionRevoke Action = "revoke"
	ActionDelete Action = "delete"
	ActionErase  Action = "erase"
)

// FieldChange is a field's value before and after a change. A zero value is empty. Its JSON is a stored format.
type FieldChange struct {
	Field  string `json:"field"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// AuditFilter selects changes. A change must match every field that is not zero.
type AuditFilter struct {
	Student  StudentID
	School   SchoolID
	Campaign CampaignID
	Job      JobRef
	// Region selects the entries that have exactly this region. It counts only if no other field is set.
	Region string
}

// RevisionKey orders the history entries of all scorecards by time. Moving a scorecard to another shard does not change it.
type RevisionKey struct {
	// Time is in microseconds.
	Time     int64
	Card     CardID
	Revision int64
}

// Key returns the entry's place in the history of all scorecards.
func (e *HistoryEntry) Key() RevisionKey {
	return RevisionKey{e.Time.UnixMicro(), e.Card.ID, e.Card.Revision}
}

// Compare sorts older keys first.
func (k RevisionKey) Compare(other RevisionKey) int {
	return cmp.Or(cmp.Compare(k.Time, other.Time), cmp.Compare(k.Card, other.Card), cmp.Compare(k.Revision, other.Revision))
}
