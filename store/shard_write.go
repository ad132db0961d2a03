package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

var (
	scorecardsTable = newTable("scorecards", 1, "id, bucket, revision, body")
	requestsTable   = newTable("requests", 2, "card_id, request_id, created_at, outcome")
)

// WriteKey names a scorecard to lock. If RequestID is set, the write also looks up that request's earlier outcome.
type WriteKey struct {
	Card      fitness.CardID
	RequestID string
}

// Locked is the state that a write transaction read under its locks. None of it can change until the transaction ends.
type Locked struct {
	Owned fitness.BucketSet
	// Gates has the shard's copy of each campaign's write rules. A campaign is missing if PutGate was never called for
	// it.
	Gates map[fitness.CampaignID]fitness.WriteRules
	// Cards has the stored scorecards. A scorecard is missing if it has never been written.
	Cards    map[fitness.CardID]*fitness.Scorecard
	Outcomes map[WriteKey][]byte

	state memberState
}

// Changes is what a write transaction commits.
type Changes struct {
	// Cards has the final state of each scorecard to publish as an event. A scorecard is also stored if it is new or
	// its revision has changed.
	Cards    map[fitness.CardID]*fitness.Scorecard
	History  []fitness.HistoryEntry
	Outcomes map[WriteKey][]byte
	// Confirmations get their time from the write.
	Confirmations []fitness.Confirmation
	// Lanes says where each scorecard's events go.
	Lanes func(*fitness.Scorecard) [Destinations]Lane
}

// affectedCards returns the scorecards whose row, history, confirmations or outcomes may change.
func (c *Changes) affectedCards() []fitness.CardID {
	ids := slices.Collect(maps.Keys(c.Cards))
	for key := range c.Outcomes {
		if c.Cards[key.Card] == nil {
			ids = append(ids, key.Card)
		}
	}
	for i := range c.Confirmations {
		if id := c.Confirmations[i].Card; c.Cards[id] == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// Write locks the scorecards in key order and calls decide. It commits the resulting scorecards, history and events in
// one transaction. decide may run more than once, and must do no I/O.
func (s *Shard) Write(ctx context.Context, keys []WriteKey, decide func(*Locked) Changes) error {
	var events []Event
	err := s.transact(ctx, func(ctx context.Context, tx session) error {
		locked, err := s.lockAndRead(ctx, tx, keys)
		if err != nil {
			return err
		}
		changes := decide(locked)
		if err := deleteErasedHistory(ctx, tx, locked, &changes); err != nil {
			return err
		}
		if events, err = s.saveChanges(ctx, tx, locked, changes); err != nil {
			return err
		}
		if err := s.logChanges(ctx, tx, locked.state, authoritativeRows, changes.affectedCards()); err != nil {
			return err
		}
		if err := s.markIDs(ctx, tx, &changes); err != nil {
			return err
		}
		return insertEvents(ctx, tx, events)
	})
	s.changed.Store(true) // even a write that failed may have committed
	if err == nil {
		s.notifyPending(events)
	}
	return err
}

func (s *Shard) lockAndRead(ctx context.Context, tx session, keys []WriteKey) (*Locked, error) {
	locked := &Locked{
		Gates:    map[fitness.CampaignID]fitness.WriteRules{},
		Cards:    make(map[fitness.CardID]*fitness.Scorecard, len(keys)),
		Outcomes: map[WriteKey][]byte{},
	}
	if err := s.lockStateAndRules(ctx, tx, keys, locked); err != nil {
		return nil, err
	}

	ids := whereIn(tx, "id", distinct(keys, func(k WriteKey) fitness.CardID { return k.Card }))
	cards, err := queryCards(ctx, tx, "SELECT body FROM "+s.withIndex("scorecards", "PRIMARY")+ids.String()+" ORDER BY id"+s.forUpdate, ids.args...)
	if err != nil {
		return nil, err
	}
	for i := range cards {
		locked.Cards[cards[i].ID] = &cards[i]
	}

	// Only an existing scorecard can have outcomes, so a first import skips this query.
	retries := slices.DeleteFunc(slices.Clone(keys), func(k WriteKey) bool { return k.RequestID == "" || locked.Cards[k.Card] == nil })
	if len(retries) == 0 {
		return locked, nil
	}
	requestIDs := whereIn(tx, "request_id", distinct(retries, func(k WriteKey) string { return k.RequestID }))
	requests := whereIn(tx, "card_id", distinct(retries, func(k WriteKey) fitness.CardID { return k.Card })).and(requestIDs.terms[0], requestIDs.args...)
	var key WriteKey
	var outcome []byte
	return locked, tx.eachRow(ctx, []any{&key.Card, &key.RequestID, &outcome},
		func() error { locked.Outcomes[key] = outcome; return nil },
		"SELECT card_id, request_id, outcome FROM requests"+requests.String(), requests.args...)
}

// lockStateAndRules takes the state lock in shared mode, and reads the state and the keys' write rules into locked. One
// statement reads both, because a round trip costs as much as several edits. It sees the rules as they are after any wait
// for the lock: an advisory lock has a statement of its own, and a locking read returns the latest rows.
func (s *Shard) lockStateAndRules(ctx context.Context, tx session, keys []WriteKey, locked *Locked) error {
	if err := s.takeAdvisoryLock(ctx, tx, false); err != nil {
		return err
	}
	var campaign sql.Null[fitness.CampaignID]
	var rules fitness.WriteRules
	state, found := &locked.state, false
	campaigns := whereIn(tx, "g.campaign_id", distinct(keys, func(k WriteKey) fitness.CampaignID { return k.Card.Campaign() }))
	err := tx.eachRow(ctx, []any{&state.version, &state.owned, &state.moving, &campaign, &rules.Standard, &rules.Locked, &rules.RulesVersion},
		func() error {
			if found = true; campaign.Valid {
				locked.Gates[campaign.V] = rules
			}
			return nil
		},
		`SELECT s.map_version, s.owned, s.moving, g.campaign_id, COALESCE(g.standard, ''), COALESCE(g.locked, FALSE), COALESCE(g.gate_version, 0)
		FROM shard_state s LEFT JOIN campaign_gates g ON `+campaigns.terms[0]+" WHERE s.singleton = 1"+s.forShare, campaigns.args...)
	if err == nil && !found {
		return s.errStateLost()
	}
	locked.Owned = state.owned.buckets
	return err
}

// saveChanges writes the scorecards, history and outcomes. It returns the events for the caller to insert.
func (s *Shard) saveChanges(ctx context.Context, tx session, locked *Locked, changes Changes) ([]Event, error) {
	now := time.Now()
	var created, moved, replaced, history, outcomes [][]any
	var events eventBuilder
	for _, id := range slices.Sorted(maps.Keys(changes.Cards)) {
		card := changes.Cards[id]
		body := encodeCard(card)
		row := []any{id, id.Bucket(), card.Revision, body}
		if before := locked.Cards[id]; before == nil {
			created = append(created, append(row, card.School, card.Grade, card.Class))
		} else if before.Revision != card.Revision && PlaceOf(before) != PlaceOf(card) {
			moved = append(moved, append(row, card.School, card.Grade, card.Class))
		} else if before.Revision != card.Revision {
			replaced = append(replaced, row)
		}
		for _, lane := range changes.Lanes(card) {
			events.add(lane, id.Campaign(), body, now)
		}
	}
	for i := range changes.History {
		entry := &changes.History[i]
		history = append(history, []any{
			entry.Card.ID, entry.Card.Revision, toMicros(now), entry.Actor, entry.Cause, entry.Reason, encodeCard(&entry.Card),
			entry.Job.ID, entry.Job.Created, entry.Card.School, entry.Card.ID.Campaign(),
		})
	}
	// Inserting in key order touches each index page once.
	for _, key := range slices.SortedFunc(maps.Keys(changes.Outcomes), func(a, b WriteKey) int { return cmp.Compare(a.Card, b.Card) }) {
		outcomes = append(outcomes, []any{key.Card, key.RequestID, toMicros(now), changes.Outcomes[key]})
	}

	// A missing row cannot be locked, so two transactions may both insert it. The one that gets the duplicate key
	// retries.
	if err := tx.insert(ctx, placedCardsTable, created...); err != nil {
		return nil, retryOnDuplicate(err)
	}
	if err := tx.upsert(ctx, placedCardsTable, "", moved...); err != nil {
		return nil, err
	}
	if err := tx.upsert(ctx, scorecardsTable, "", replaced...); err != nil {
		return nil, err
	}
	if err := tx.insert(ctx, historyTable, history...); err != nil {
		return nil, err
	}
	if err := saveConfirmations(ctx, tx, changes.Confirmations, now); err != nil {
		return nil, err
	}
	return events.build(), tx.insert(ctx, requestsTable, outcomes...)
}

func distinct[T any, K fitness.CampaignID | fitness.CardID | string](items []T, key func(T) K) []K {
	keys := make([]K, len(items))
	for i, item := range items {
		keys[i] = key(item)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
