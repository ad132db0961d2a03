package fitness

import (
	"cmp"
	"strconv"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// SubjectTransfer is the audit log's subject for a Transfer.
const SubjectTransfer Subject = "transfer"

// Transfer is one school's request to take over a student, with their scorecard in one campaign.
type Transfer struct {
	ID       int64
	State    TransferState
	Campaign CampaignID
	Student  StudentID
	// NationalNo and Name are the student's at the time of the request. A later correction does not reach them, because
	// it must not reach a school whose request was declined.
	NationalNo, Name string
	From, To         SchoolID
	// Class is the student's class in the new school. If it is empty, the scorecard keeps its class.
	Class string
	// ScorecardOnly is set if the student already attended the new school at the time of the request.
	ScorecardOnly bool
	// ScorecardMoved is set if the completed transfer left the new school with the scorecard.
	ScorecardMoved bool
	// RequestID is the client's id for the call that made the request. It may be empty.
	RequestID string
	// Decided is zero while the transfer is pending.
	Requested, Decided TransferStep
}

// TransferStep says who requested or answered a transfer, when, and why.
type TransferStep struct {
	Actor  string
	Time   time.Time
	Reason string
}

// TransferState is the state of a transfer. Its text is stored.
type TransferState string

// The states of a transfer.
const (
	TransferPending   TransferState = "pending"
	TransferConfirmed TransferState = "confirmed" // the student has moved, and the scorecard has yet to follow
	TransferCompleted TransferState = "completed"
	TransferDeclined  TransferState = "declined"
	TransferCancelled TransferState = "cancelled"
)

// MoveTo gives a live scorecard, with its results, to another school. An empty class keeps the scorecard's class.
func (c *Scorecard) MoveTo(school School, class string) {
	for i := range c.Results {
		// The old school's deletions by hand must not block the new school's uploads. Its retakes stay protected.
		if r := &c.Results[i]; r.Source == FromHand && !r.Live() {
			r.Source = FromImport
		}
	}
	c.School, c.Region, c.Class, c.PlacedByHand = school.ID, school.Region, cmp.Or(class, c.Class), false
	if c.NationalNo != "" {
		c.LocalNo = "" // the number belongs to the old school
	}
}

// HeldBy returns the refusal for a student or scorecard that another school has. It names that school.
func HeldBy(kind apperr.Kind, holder School) *apperr.Error {
	err := apperr.Errorf(kind, ReasonOtherSchool,
		"school %s (%s) has this student or their scorecard; ask for a transfer, as with `fitledger transfer request`", holder.Code, holder.Name)
	err.Metadata = map[string]string{"school_id": strconv.Itoa(int(holder.ID)), "school_code": holder.Code, "school_name": holder.Name}
	return err
}
