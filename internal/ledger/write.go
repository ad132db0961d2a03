package ledger

import (
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Write is a set of edits to one campaign. The edits that belong to the same shard commit in one transaction.
type Write struct {
	// Scope must include each scorecard, both before and after its edit. History records the scope's actor.
	Scope    scope.Scope
	Campaign fitness.CampaignID
	// Cause and Reason are recorded in history.
	Cause  fitness.Cause
	Reason string
	// Edits must name each student at most once.
	Edits []Edit
	// RequestID, if set, makes the write idempotent. An edit that has already succeeded under this id is not applied
	// again: its stored outcome is returned, which is called a replay.
	RequestID string
	// StoreCards makes a stored outcome include the scorecard as well as the edit's note.
	StoreCards bool
	// CheckReplay, if set, is called before a replay, with the edit's index and the stored note. An error from it
	// refuses the edit.
	CheckReplay func(edit int, note []byte) error
	// Atomic makes one refused edit abort the others on its shard.
	Atomic bool
	// IgnoreLock allows a write to a locked or hidden campaign. It is for corrections that leave results as they are, such as a rename,
	// and for a merge. It also allows a write to a scorecard that a merge has sealed.
	IgnoreLock bool
	// Maintenance is for repair and erasure. It allows writes to locked campaigns and erased scorecards, and publishes
	// every existing scorecard even if the edit did not change it.
	Maintenance bool
}

// in returns the write with only the grants that may write in its campaign, and an error if there are none.
func (w *Write) in(campaign fitness.Campaign) (*Write, error) {
	if err := w.checkPermission(); err != nil || !campaign.IsSpotCheck() {
		return w, err
	}
	limited := *w
	var err error
	limited.Scope, err = w.Scope.WriterIn(campaign)
	return &limited, err
}

func (w *Write) checkPermission() error {
	if w.Maintenance || w.IgnoreLock {
		return w.Scope.Require(scope.Administer)
	}
	return w.Scope.Require(scope.WriteRecords)
}

// checkOpen refuses a locked campaign, unless the write may ignore the lock.
func (w *Write) checkOpen(campaign fitness.Campaign) error {
	if w.Maintenance || w.IgnoreLock {
		return nil
	}
	return CheckOpen(campaign)
}

// Edit is a change to one scorecard.
type Edit struct {
	Student fitness.StudentID
	// Apply changes a copy of the locked scorecard, whose revision is 0 if it was never written. The ledger then scores
	// the copy and advances its versions.
	//
	// Apply must have no side effects, because it may run more than once, on another goroutine, and even after Commit
	// has returned. To report what it did, it returns a note, which becomes Outcome.Note.
	Apply func(card *fitness.Scorecard, std *fitness.Standard) (note []byte, err error)
	// Confirms, if set, says which values a job's edit gave again, or chose to keep. The ledger records them, so that a
	// revert of the import that first wrote them leaves them in place.
	Confirms func(before, after *fitness.Scorecard) fitness.Confirmation
}

// Touch returns an edit that changes nothing itself. The ledger still gives the scorecard its campaign's current date,
// and scores it under the campaign's current standard.
func Touch(student fitness.StudentID) Edit {
	return Edit{Student: student, Apply: func(*fitness.Scorecard, *fitness.Standard) ([]byte, error) { return nil, nil }}
}

// Outcome says how an edit ended.
type Outcome struct {
	// Card is the committed scorecard. After a replay it is set only if the first write had StoreCards.
	Card fitness.Scorecard
	// Before is the scorecard as the edit found it. It must not be changed, and it is nil after a replay.
	Before *fitness.Scorecard
	// Note is what the edit's Apply returned.
	Note []byte
	// Changed is set if this call gave the scorecard a new revision.
	Changed bool
	// Replayed is set if this is the stored outcome of an earlier request.
	Replayed bool
	// Err says why the edit was refused or failed. If its kind is Unavailable, the edit may still have committed.
	Err error
}
