package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	fp "github.com/fitledger/fitledger/internal/platform/fingerprint"
)

// UntestedMark marks several of a student's items as absent, deferred or exempt.
type UntestedMark struct {
	Student fitness.StudentID
	// Revision is the revision that is replaced, or 0 for any.
	Revision int64
	// Status Deleted takes the marks back.
	Status fitness.Status
	// Excuse and ClearExcuse are as in ResultWrite.
	Excuse      fitness.Excuse
	ClearExcuse bool
	// Items has item codes. It is empty for the whole test.
	Items         []string
	ReplaceValues bool
	DryRun        bool
}

// MarkUntested applies a mark, as a change by hand, and returns the scorecard.
func (l *Ledger) MarkUntested(ctx context.Context, req Request, m UntestedMark) (fitness.Scorecard, error) {
	if m.Status != fitness.Absent && m.Status != fitness.Deleted && !m.Status.Excused() {
		return fitness.Scorecard{}, apperr.InvalidField("status", "must be absent, deferred, exempt or deleted")
	}
	if !m.DryRun {
		return l.commitOne(ctx, req, requestEdit{m.Student, untestedPayload(m), m.apply})
	}
	edit := Edit{Student: m.Student, Apply: func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) { return nil, m.apply(card, std) }}
	outcomes, err := l.DryRun(ctx, &Write{Scope: req.Scope, Campaign: req.Campaign, Edits: []Edit{edit}})
	if err != nil {
		return fitness.Scorecard{}, err
	}
	return outcomes[0].Card, outcomes[0].Err
}

func (m *UntestedMark) apply(card *fitness.Scorecard, std *fitness.Standard) error {
	items, err := m.items(card, std)
	if err := apperr.First(checkLive(card), checkNotStale("revision", cmp.Or(m.Revision, card.Revision), card.Revision), err); err != nil {
		return err
	}
	if m.Status == fitness.Deleted {
		takeMarksBack(card, items)
		return nil
	}
	if !m.ReplaceValues {
		items = slices.DeleteFunc(items, func(item fitness.ItemID) bool { return card.Result(item).Status == fitness.Measured })
	}
	if len(items) == 0 {
		return apperr.Errorf(apperr.Precondition, "NOTHING_TO_MARK", "each of those items has a value, which stays unless you ask to replace values")
	}
	for _, item := range items {
		w := ResultWrite{Reading: fitness.Reading{Item: item, Status: m.Status, Excuse: m.Excuse}, ClearExcuse: m.ClearExcuse}
		if err := std.Check(w.Reading, card.Sex, card.Grade); err != nil {
			return err
		}
		card.Record(w.replacing(card.Result(item).Reading(), ""), fitness.FromHand)
	}
	return nil
}

// items returns the items that the mark names. The whole test also has any other item that is already marked in the
// same way, so that one call changes or takes back them all.
func (m *UntestedMark) items(card *fitness.Scorecard, std *fitness.Standard) (ids []fitness.ItemID, _ error) {
	for _, code := range m.Items {
		item := std.ItemByCode(code)
		if item == nil {
			return nil, apperr.InvalidField("item", "is not an item of standard %s", std.Ref)
		}
		ids = append(ids, item.ID)
	}
	if ids != nil {
		return ids, nil
	}
	for _, item := range std.Required(card.Sex, card.Grade) {
		ids = append(ids, item.ID)
	}
	for _, r := range card.Results {
		if m.Status == fitness.Deleted || (r.Status == m.Status && !std.NotApplicable(card, r)) {
			ids = append(ids, r.Item)
		}
	}
	return ids, nil
}

// takeMarksBack leaves the items to be tested. Unlike a deletion by hand, it does not keep later uploads out.
func takeMarksBack(card *fitness.Scorecard, items []fitness.ItemID) {
	for _, item := range items {
		switch r := card.Result(item); {
		case !r.Live() || r.Status == fitness.Measured:
		case r.Reading().Retaken():
			card.Record(r.Reading().First(), fitness.FromHand)
		default:
			card.Record(fitness.Reading{Item: item, Status: fitness.Deleted}, fitness.FromImport)
		}
	}
}

type untestedPayload UntestedMark

func (m untestedPayload) fields() (string, []fp.Field) {
	return "mark_untested", append(excuseFields(m.Excuse, m.ClearExcuse),
		fp.Int("revision", m.Revision), fp.Int("status", m.Status), fp.Text("items", strings.Join(m.Items, ",")), fp.Bool("replace_values", m.ReplaceValues))
}

func (untestedPayload) format1() string { return "" } // format 1 had no such write
