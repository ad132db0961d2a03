package ledger

import (
	"cmp"
	"context"
	"strconv"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	fp "github.com/fitledger/fitledger/internal/platform/fingerprint"
)

// ResultRestore gives a result the reading of one of its earlier versions.
type ResultRestore struct {
	ID fitness.DataID
	// Version is the version that is replaced, and Earlier is the version whose reading is restored.
	Version, Earlier int64
}

// RestoreResult writes an earlier reading as a new version made by hand. The result may be deleted.
func (l *Ledger) RestoreResult(ctx context.Context, req Request, r ResultRestore) (fitness.Scorecard, error) {
	switch {
	case r.Version <= 0:
		return fitness.Scorecard{}, apperr.InvalidField("version", "is required")
	case r.Earlier <= 0:
		return fitness.Scorecard{}, apperr.InvalidField("restore_version", "is required")
	}
	reading, err := l.readingAtVersion(ctx, req.Scope, r.ID, r.Earlier)
	if err != nil {
		return fitness.Scorecard{}, err
	}
	return l.commitOne(ctx, req, requestEdit{r.ID.Card().Student(), resultRestorePayload(r), func(card *fitness.Scorecard, std *fitness.Standard) error {
		err := apperr.First(checkLive(card), checkNotStale("version", r.Version, card.Result(reading.Item).Version), std.Check(reading, card.Sex, card.Grade))
		card.Record(reading, fitness.FromHand)
		return err
	}})
}

// readingAtVersion finds a version among those that the caller may list.
func (l *Ledger) readingAtVersion(ctx context.Context, caller scope.Scope, id fitness.DataID, version int64) (fitness.Reading, error) {
	const versionsPerRead = 200
	for before, more := int64(0), true; more; {
		entries, err := l.ResultVersions(ctx, caller, id, before, versionsPerRead)
		if err != nil {
			return fitness.Reading{}, err
		}
		for i := range entries {
			if result := entries[i].Card.Result(id.Item()); result.Version == version {
				return result.Reading(), nil
			}
			before = entries[i].Card.Revision
		}
		more = len(entries) == versionsPerRead
	}
	err := apperr.Errorf(apperr.NotFound, "VERSION_NOT_FOUND", "result %d has no version %d", id, version)
	err.Metadata = map[string]string{"version": strconv.FormatInt(version, 10)}
	return fitness.Reading{}, err
}

// RestoreScorecard puts a removed student or a leaver back on the roster, with the results that their removal deleted.
// Revision 0 matches any.
func (l *Ledger) RestoreScorecard(ctx context.Context, req Request, id fitness.StudentID, revision int64) (fitness.Scorecard, error) {
	histories, err := l.readHistories(ctx, []fitness.CardID{fitness.NewCardID(req.Campaign, id)})
	if err != nil {
		return fitness.Scorecard{}, err
	}
	students, err := l.catalog.StudentsByID(ctx, []fitness.StudentID{id})
	if err != nil {
		return fitness.Scorecard{}, err
	}
	earlier, historyRevision := beforeRemoval(histories[0].Entries)
	return l.commitOne(ctx, req, requestEdit{id, scorecardRestorePayload{revision}, func(card *fitness.Scorecard, _ *fitness.Standard) error {
		switch {
		case !card.Presence.Restorable():
			return apperr.Errorf(apperr.Precondition, "SCORECARD_NOT_REMOVED", "student %d has no removed scorecard in campaign %d", id, req.Campaign)
		case len(students) == 0 || students[0].Erased || students[0].MergedInto != 0:
			return fitness.StudentNotFound(id)
		}
		err := apperr.First(checkNotStale("revision", cmp.Or(revision, card.Revision), card.Revision), checkNotStale("revision", historyRevision, card.Revision))
		if err != nil {
			return err
		}
		card.Return(&earlier, &students[0])
		return nil
	}})
}

// beforeRemoval returns a scorecard as it was just before its last removal, and the last revision in its history.
func beforeRemoval(history []fitness.HistoryEntry) (earlier fitness.Scorecard, lastRevision int64) {
	var card fitness.Scorecard
	for i := range history {
		// Skip a removal that a revert made. It only repeats an earlier removal, and the results that it deletes came
		// from the reverted import.
		if entry := &history[i]; card.Live() && entry.Card.Presence.Restorable() && entry.Cause != fitness.ByRevert {
			earlier = card
		}
		card = history[i].After(&card)
	}
	return earlier, card.Revision
}

// RemovedScorecards returns up to q.Limit of the scorecards that are off the caller's rosters with a presence, after an id,
// from the campaign view.
func (l *Ledger) RemovedScorecards(
	ctx context.Context, caller scope.Scope, q CampaignQuery, presence fitness.Presence, after fitness.CardID,
) (removed []fitness.Scorecard, _ error) {
	// The view cannot tell a removal from any other tombstone, so this may read all the schools' tombstones.
	q.Tombstones = true
	pages, err := l.openCampaignPages(ctx, caller, q)
	if err != nil {
		return nil, err
	}
	if pages.reach.All {
		return nil, apperr.InvalidField("school_id", "is required")
	}
	for more := true; more && len(removed) < q.Limit; {
		tombstones, err := pages.read(ctx, q.AfterSchool, after, cardsPerRead)
		if err != nil {
			return nil, err
		}
		for i := range tombstones {
			if q.AfterSchool, after = tombstones[i].School, tombstones[i].ID; tombstones[i].Presence == presence {
				removed = append(removed, tombstones[i])
			}
		}
		more = len(tombstones) == cardsPerRead
	}
	return removed[:min(q.Limit, len(removed))], nil
}

type (
	resultRestorePayload    ResultRestore
	scorecardRestorePayload struct{ revision int64 }
)

func (r resultRestorePayload) fields() (string, []fp.Field) {
	return "restore_result", []fp.Field{fp.Int("item", r.ID.Item()), fp.Int("version", r.Version), fp.Int("restore_version", r.Earlier)}
}

func (r scorecardRestorePayload) fields() (string, []fp.Field) {
	return "restore_scorecard", []fp.Field{fp.Int("revision", r.revision)}
}

// Format 1 had no restores, so these methods return a text that matches no fingerprint stored in that format.

func (resultRestorePayload) format1() string    { return "" }
func (scorecardRestorePayload) format1() string { return "" }
