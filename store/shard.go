package store

import (
	"context"
	"database/sql"
	"math"
	"sync/atomic"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Shard is an authoritative shard: scorecards, their history and the outbox.
type Shard struct {
	*member
	onPending atomic.Pointer[func(Lane)]
}

// OpenShard returns a shard. It connects on first use.
func OpenShard(dsn string, membership Membership) (*Shard, error) {
	const gate = 1
	m, err := openMember(shardRole, gate, dsn, membership)
	if err != nil {
		return nil, err
	}
	return &Shard{member: m}, nil
}

// Cards returns the scorecards that exist among ids, tombstones included, in key
// order. It fails with ErrNotOwner unless the shard owned them all when it read them.
func (s *Shard) Cards(ctx context.Context, ids ...fitness.CardID) ([]fitness.Scorecard, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	wanted := among(s.read(), "c.id", ids)
	var cards []fitness.Scorecard
	var bits, body sql.RawBytes
	var owned fitness.BucketSet
	err := s.read().each(ctx, []any{&bits, &body}, func() error {
		copy(owned[:], bits)
		if len(body) == 0 {
			return nil
		}
		card, err := fitness.DecodeCard(body)
		cards = append(cards, card)
		return err
	}, "SELECT s.owned, c.body FROM shard_state s LEFT JOIN scorecards c ON "+wanted.terms[0]+" WHERE s.singleton = 1 ORDER BY c.id", wanted.args...)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if !owned.Has(id.Bucket()) {
			return nil, ErrNotOwner
		}
	}
	return cards, nil
}

// Scan returns up to limit of a campaign's scorecards after an id, tombstones included, in key order.
// While a bucket moves, they include rows that the shard does not own.
func (s *Shard) Scan(ctx context.Context, campaign fitness.CampaignID, after fitness.CardID, limit int) ([]fitness.Scorecard, error) {
	keys := campaignRange(campaign, after)
	return queryCards(ctx, s.read(), "SELECT body FROM "+s.using("scorecards", "PRIMARY")+keys.String()+" ORDER BY id LIMIT ?", keys.with(limit)...)
}

func campaignRange(campaign fitness.CampaignID, after fitness.CardID) *conditions {
	start, end := campaign.CardRange()
	return where("id > ? AND id < ?", max(start, after), end)
}

// History returns up to limit of a scorecard's revisions below before, newest first. Zero means no bound.
func (s *Shard) History(ctx context.Context, id fitness.CardID, before int64, limit int) ([]fitness.HistoryEntry, error) {
	if before == 0 {
		before = math.MaxInt64
	}
	var entries []fitness.HistoryEntry
	var entry fitness.HistoryEntry
	var body sql.RawBytes
	err := s.read().each(ctx, []any{intoTime{&entry.Time}, &entry.Actor, &entry.Cause, &entry.Reason, &body}, func() (err error) {
		entry.Card, err = fitness.DecodeCard(body)
		entries = append(entries, entry)
		return err
	}, "SELECT changed_at, actor, cause, reason, body FROM history WHERE card_id = ? AND revision < ? ORDER BY revision DESC LIMIT ?",
		id, before, limit)
	return entries, err
}

var gatesTable = newTable("campaign_gates", 1, "campaign_id, standard, locked, gate_version")

// PutGate brings the shard's copy of a campaign's gate up to date. When it
// returns, every write that saw an older gate has ended.
func (s *Shard) PutGate(ctx context.Context, campaign fitness.CampaignID, gate fitness.WriteRules) error {
	return s.transact(ctx, func(ctx context.Context, tx session) error {
		if _, err := s.passGate(ctx, tx, true); err != nil {
			return err
		}
		return tx.upsert(ctx, gatesTable, "gate_version", []any{campaign, gate.Standard, gate.Locked, gate.RulesVersion})
	})
}

// ForgetRequests deletes up to about limit of the outcomes that were recorded before a time.
// It reports whether more may be left.
func (s *Shard) ForgetRequests(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	ages, err := collect(ctx, s.read(), itself[int64],
		"SELECT created_at FROM requests WHERE created_at < ? ORDER BY created_at LIMIT ?", micros(before), limit)
	if err != nil || len(ages) == 0 {
		return false, err
	}
	return len(ages) == limit, s.write().run(ctx, "DELETE FROM requests WHERE created_at <= ?", ages[len(ages)-1])
}
