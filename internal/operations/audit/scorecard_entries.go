package audit

import (
	"context"
	"strconv"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
)

// scorecardEntry describes a revision. It returns nil for a revision that changed only versions, scores or copied fields.
func (d *describer) scorecardEntry(ctx context.Context, r *ledger.CardChange) (*pb.AuditEntry, error) {
	if r.Hidden {
		return nil, d.err
	}
	card := &r.Card
	action, changes := scorecardAction(r), append(d.headingChanges(ctx, r), d.resultChanges(r)...)
	if card.Presence == fitness.Erased {
		changes = nil
	}
	if action == string(fitness.ActionUpdate) && len(changes) == 0 {
		return nil, d.err
	}
	origin := fitness.Origin{Actor: r.Actor, Reason: r.Reason, Job: r.Job}
	if r.Job.ID != 0 && (r.Cause == fitness.ByImport || r.Cause == fitness.ByBackfill || r.Cause == fitness.ByRepair) {
		origin.Reason = "" // it only names the job
	}
	entry := d.newEntry(ctx, r.Time, origin, card.School, card.ID.Campaign())
	entry.Subject, entry.Action, entry.Cause, entry.Changes = string(fitness.SubjectScorecard), action, pb.ChangeCause(r.Cause), changes
	entry.StudentId, entry.StudentName, entry.StudentNo = int32(card.ID.Student()), card.Name, card.Number()
	return entry, d.err
}

func scorecardAction(r *ledger.CardChange) string {
	switch was, is := r.Before.Presence, r.Card.Presence; {
	case is == fitness.Erased:
		return string(fitness.ActionErase)
	case is == fitness.Left && was != fitness.Left:
		return actionLeave
	case is != fitness.Enrolled && (was == fitness.Enrolled || was == 0):
		return actionRemove
	case is != fitness.Enrolled:
		return string(fitness.ActionUpdate)
	case was == fitness.Enrolled && r.Arrived:
		return actionTransferIn
	case was == fitness.Enrolled:
		return string(fitness.ActionUpdate)
	case was.Restorable() && !r.Arrived:
		return actionRestore
	}
	return string(fitness.ActionCreate)
}

// headingChanges compares the fields of a scorecard other than its results.
func (d *describer) headingChanges(ctx context.Context, r *ledger.CardChange) (changes []*pb.AuditChange) {
	compare := func(field, before, after string) {
		if before != after {
			changes = append(changes, &pb.AuditChange{Field: field, Before: before, After: after})
		}
	}
	before, after := &r.Before, &r.Card
	// A new scorecard's school, region, standard and identity are not choices that its author made.
	if before.ID != 0 {
		// A copy of the student's identity raises its version, and the student's own entry shows that change. Format 1
		// changed a name on the scorecard itself.
		if before.IdentityVersion == after.IdentityVersion && r.Cause != fitness.ByIdentity {
			compare("name", before.Name, after.Name)
			compare("national_no", before.NationalNo, after.NationalNo)
			compare("local_no", before.LocalNo, after.LocalNo)
		}
		if before.School != after.School {
			compare("school", d.schools.get(ctx, before.School).Code, d.schools.get(ctx, after.School).Code)
		}
		compare("region", before.Region, after.Region)
		compare("standard", before.Standard, after.Standard)
	}
	compare("grade", gradeText(before.Grade), gradeText(after.Grade))
	compare("class", before.Class, after.Class)
	compare("sex", sexText[before.Sex], sexText[after.Sex])
	return changes
}

var sexText = map[fitness.Sex]string{fitness.Male: "male", fitness.Female: "female"}

func gradeText(grade fitness.Grade) string {
	if grade == 0 {
		return ""
	}
	return strconv.Itoa(int(grade))
}

// resultChanges leaves out derived items, which follow from the others.
func (d *describer) resultChanges(r *ledger.CardChange) (changes []*pb.AuditChange) {
	for _, result := range r.Card.Results {
		item := d.items[result.Item]
		if item == nil || item.Derived() || result.Item == fitness.TotalItem {
			continue
		}
		compare := func(field, before, after string) {
			if before != after {
				changes = append(changes, &pb.AuditChange{Field: field, Item: item.Code, Before: before, After: after})
			}
		}
		old := r.Before.Result(result.Item)
		was, is := old.Excuse.Details(), result.Excuse.Details()
		compare("result", resultText(old), resultText(result))
		compare("retakes", retakesText(old), retakesText(result))
		compare("excuse_reason", was.Reason, is.Reason)
		compare("excuse_certificate", was.Certificate, is.Certificate)
		compare("excuse_approved_by", was.ApprovedBy, is.ApprovedBy)
	}
	return changes
}

func retakesText(result fitness.Result) string {
	if result.Retake.Count == 0 {
		return ""
	}
	return strconv.Itoa(int(result.Retake.Count))
}

func resultText(result fitness.Result) string {
	if !result.Live() {
		return ""
	}
	return result.Reading().Text()
}
