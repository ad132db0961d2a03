package store

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
)

// ClearReasons clears each reason in the audit log, campaigns' histories, submissions and transfers for which namesStudent is true.
// school is the school that the change was about, or 0.
func (c *Catalog) ClearReasons(ctx context.Context, namesStudent func(reason string, school fitness.SchoolID) bool) error {
	type use struct {
		reason string
		school fitness.SchoolID
	}
	for _, place := range []struct{ table, reason, school string }{
		{"audit_log", "reason", "school_id"},
		{"campaign_changes", "reason", "0"},
		{"submissions", "reason", "school_id"},
		{"submission_steps", "reason", "school_id"},
		{"transfers", "request_reason", "to_school_id"},
		{"transfers", "decide_reason", "from_school_id"},
	} {
		table, reason, school := place.table, place.reason, place.school
		uses, err := queryAll(ctx, c.read(), func(u *use) []any { return []any{&u.reason, &u.school} },
			"SELECT DISTINCT "+reason+", "+school+" FROM "+table+" WHERE "+reason+" <> ''")
		for i := 0; i < len(uses) && err == nil; i++ {
			if u := uses[i]; namesStudent(u.reason, u.school) {
				err = c.write().run(ctx, "UPDATE "+table+" SET "+reason+" = '' WHERE "+reason+" = ? AND "+school+" = ?", u.reason, u.school)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ClearReasons clears each reason in a school's history for which namesStudent is true.
func (s *Shard) ClearReasons(ctx context.Context, school fitness.SchoolID, namesStudent func(reason string, school fitness.SchoolID) bool) error {
	// The reason of an import or a backfill is only the job's name.
	reasons, err := queryAll(ctx, s.read(), singleColumn[string],
		"SELECT DISTINCT reason FROM history WHERE school_id = ? AND reason <> '' AND cause NOT IN (?, ?)", school, fitness.ByImport, fitness.ByBackfill)
	for i := 0; i < len(reasons) && err == nil; i++ {
		if namesStudent(reasons[i], school) {
			err = s.clearReason(ctx, where("school_id = ? AND reason = ?", school, reasons[i]))
		}
	}
	return err
}

// clearReason also logs the scorecards that it changes, so that a move in progress copies them again.
func (s *Shard) clearReason(ctx context.Context, match *conditions) error {
	return s.transact(ctx, func(ctx context.Context, tx session) error {
		state, err := s.lockState(ctx, tx, false)
		if err != nil {
			return err
		}
		ids, err := queryAll(ctx, tx, singleColumn[fitness.CardID], "SELECT DISTINCT card_id FROM history"+match.String(), match.args...)
		if err != nil {
			return err
		}
		if err := tx.run(ctx, "UPDATE history SET reason = ''"+match.String(), match.args...); err != nil {
			return err
		}
		return s.logChanges(ctx, tx, state, authoritativeRows, ids)
	})
}
