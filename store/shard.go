package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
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
	const lockID = 1 // a shard and a view can share a database, so their ids differ
	// Opening would create an empty file, and SQLite would then delete the log of the missing one.
	if path, isFile := sqlitePath(dsn); isFile && membership.Used {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, (&database{name: shardRole + " " + membership.Name, role: shardRole}).missing(err)
		}
	}
	m, err := openMember(shardRole, lockID, dsn, membership)
	if err != nil {
		return nil, err
	}
	if membership.Catalog != nil {
		m.checkAge = m.compareFirst
	}
	return &Shard{member: m}, nil
}

// Cards returns the scorecards with these ids, including tombstones, in key order. It skips unknown ids. It returns
// ErrNotOwner unless the shard owned every id at the time of the read.
func (s *Shard) Cards(ctx context.Context, ids ...fitness.CardID) ([]fitness.Scorecard, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	wanted := whereIn(s.read(), "c.id", ids)
	var cards []fitness.Scorecard
	var ownedBytes, body sql.RawBytes
	var owned fitness.BucketSet
	err := s.read().eachRow(ctx, []any{&ownedBytes, &body}, func() error {
		copy(owned[:], ownedBytes)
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

// Scan returns up to limit of a campaign's scorecards whose id is above after, including tombstones, in key order.
// During a move, the result may include rows that the shard does not own.
func (s *Shard) Scan(ctx context.Context, campaign fitness.CampaignID, after fitness.CardID, limit int) ([]fitness.Scorecard, error) {
	keys := campaignRange(campaign, after)
	return queryCards(ctx, s.read(), "SELECT body FROM "+s.withIndex("scorecards", "PRIMARY")+keys.String()+" ORDER BY id LIMIT ?", keys.argsWith(limit)...)
}

func campaignRange(campaign fitness.CampaignID, after fitness.CardID) *conditions {
	start, end := campaign.CardRange()
	return where("id > ? AND id < ?", max(start, after), end)
}

var writeRulesTable = newTable("campaign_gates", 1, "campaign_id, standard, locked, gate_version")

// PutGate updates the shard's copy of a campaign's write rules, unless the copy is newer. When it returns, every write
// that saw older rules has ended.
func (s *Shard) PutGate(ctx context.Context, campaign fitness.CampaignID, rules fitness.WriteRules) error {
	defer s.changed.Store(true)
	return s.transact(ctx, func(ctx context.Context, tx session) error {
		if _, err := s.lockState(ctx, tx, true); err != nil {
			return err
		}
		return tx.upsert(ctx, writeRulesTable, "gate_version", []any{campaign, rules.Standard, rules.Locked, rules.RulesVersion})
	})
}

// ForgetRequests deletes roughly limit of the request outcomes that were recorded before a time, oldest first. It
// reports whether more may remain.
func (s *Shard) ForgetRequests(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	createdTimes, err := queryAll(ctx, s.read(), singleColumn[int64],
		"SELECT created_at FROM requests WHERE created_at < ? ORDER BY created_at LIMIT ?", toMicros(before), limit)
	if err != nil || len(createdTimes) == 0 {
		return false, err
	}
	return len(createdTimes) == limit, s.write().run(ctx, "DELETE FROM requests WHERE created_at <= ?", createdTimes[len(createdTimes)-1])
}
