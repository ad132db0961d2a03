package store

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// The catalog and the shards notice when one of them goes back in time, because each keeps counters of the other: a member
// has marks of the catalog's sequences, and the catalog has each shard's generation.
//
// A counter is copied only after it has committed, and a comparison reads the copy before the counter. So no crash, lost
// answer or concurrent write can make a counter look lower than its copy. A database that is behind advances no counter,
// so it stays behind until the newer data is back or the loss is accepted.

const reasonTooOld = "DATABASE_TOO_OLD"

// peerTimeout limits each step of a comparison, so that a database that hangs does not hold up the others.
const peerTimeout = time.Second

var (
	shardGenerationTable  = newTable("shard_generation", 1, "singleton, generation")
	shardGenerationsTable = newTable("shard_generations", 1, "shard_id, generation")
)

func (d *database) tooOld(cause error) *apperr.Error {
	return &apperr.Error{
		Kind: apperr.Unavailable, Reason: reasonTooOld, Cause: cause,
		Message: d.name + " is older than the other databases; put back its newest copy, or stop every server and run `fitledger accept-loss`",
	}
}

// setBehind records the outcome of a comparison. Unlike a fault, being behind ends by itself, as it must when a
// connection has briefly reached a replica that was catching up.
func (d *database) setBehind(ctx context.Context, cause error) {
	if cause == nil {
		if d.behind.Swap(nil) != nil {
			slog.InfoContext(ctx, "a database has caught up with the others", "database", d.name)
		}
		return
	}
	if err := d.tooOld(cause); d.behind.Swap(err) == nil {
		slog.ErrorContext(ctx, "a database has lost writes", "reason", err.Reason, "error", err)
	}
}

// decideIfBehind records the outcome of compare.
func (d *database) decideIfBehind(ctx context.Context, compare func(session) (cause, err error)) error {
	cause, err := d.unchecked().confirmLoss(compare)
	if err == nil {
		d.setBehind(ctx, cause)
	}
	return err
}

// checkNotBehind refuses reads as well as writes, because an old database has revoked tokens and erased students.
func (d *database) checkNotBehind() error {
	if err := d.behind.Load(); err != nil {
		return err
	}
	return nil
}

// unchecked returns a session that reads a database even if it is behind or not yet prepared. It sets no timeout.
func (d *database) unchecked() session {
	return session{database: d, runner: d.reader, inTransaction: true}
}

func withPeerTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, peerTimeout, errCallTimeout)
}

// compareSequences returns an error that describes the first sequence that is below its mark, or nil if there is none.
func compareSequences(sequences, reached marks) error {
	for _, name := range markedSequences {
		if sequences[name] < reached[name] {
			return fmt.Errorf("its sequence %q is at %d, and had reached %d", name, sequences[name], reached[name])
		}
	}
	return nil
}

// compareGenerations is compareSequences for a shard.
func compareGenerations(generation, recorded int64) error {
	if generation < recorded {
		return fmt.Errorf("its generation is %d, and had reached %d", generation, recorded)
	}
	return nil
}

func readGeneration(ctx context.Context, shard session) (generation int64, err error) {
	_, err = shard.queryRow(ctx, []any{&generation}, "SELECT generation FROM shard_generation WHERE singleton = 1")
	return generation, err
}

func readShardGenerations(ctx context.Context, catalog session) (map[ShardID]int64, error) {
	recorded := map[ShardID]int64{}
	var id ShardID
	var generation int64
	return recorded, catalog.eachRow(ctx, []any{&id, &generation}, func() error { recorded[id] = generation; return nil },
		"SELECT shard_id, generation FROM shard_generations")
}

// compareWithMarks decides whether the catalog is behind the highest marks that this server has seen.
func (c *Catalog) compareWithMarks(ctx context.Context) error {
	reached := c.reached.get()
	return c.decideIfBehind(ctx, func(s session) (cause, err error) {
		sequences, err := readSequences(ctx, s)
		if err != nil {
			return nil, err
		}
		c.reached.raise(sequences)
		return compareSequences(sequences, reached), nil
	})
}

// peerState is what a comparison has read from a member.
type peerState struct {
	*member
	marks      storedMarks
	generation int64
}

// compare decides whether a shard is behind its recorded generation, and tells the catalog of any member's marks.
func (m *member) compare(ctx context.Context, catalog *Catalog, recorded int64) (state peerState, err error) {
	state.member = m
	if state.marks, err = m.readMarks(ctx, m.unchecked()); err != nil {
		return state, err
	}
	catalog.reached.raise(state.marks.highest)
	if m.role == viewRole {
		return state, nil
	}
	err = m.decideIfBehind(ctx, func(s session) (cause, err error) {
		state.generation, err = readGeneration(ctx, s)
		return compareGenerations(state.generation, recorded), err
	})
	return state, err
}

// compareFirst compares a shard and the catalog before the shard's first use.
func (m *member) compareFirst(ctx context.Context) error {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	catalog := m.membership.Catalog
	recorded, err := readShardGenerations(ctx, catalog.unchecked())
	if err != nil {
		return err
	}
	state, err := m.compare(ctx, catalog, recorded[m.ID()])
	if err != nil {
		return err
	}
	if len(state.marks.highest) == 0 {
		used, err := m.idsInUse(ctx, m.unchecked())
		if err != nil {
			return err
		}
		catalog.reached.raise(used)
	}
	if err := catalog.compareWithMarks(ctx); err != nil || len(state.marks.highest) > 0 || m.checkNotBehind() != nil {
		return err
	}
	return m.retryTransaction(ctx, func(ctx context.Context, tx session) error {
		return m.writeMarks(ctx, tx, state.marks, catalog.reached.get())
	})
}

// SetPeers tells the catalog where to find the deployment's current shards and view shards. It then compares itself with
// them in CheckPeers, and before it gives out the id of a school, a student or a campaign.
func (c *Catalog) SetPeers(members func() []MemberDB) { c.peers.Store(&members) }

// CheckPeers compares the catalog and its peers, and makes whichever of the catalog and the shards has lost writes refuse
// all calls. It then advances the generations of those that have changed, so that a copy taken before will be recognised.
// Call it every second or so, and after the last write.
//
// It skips a member that is down. It returns an error only if the catalog is down or behind.
func (c *Catalog) CheckPeers(ctx context.Context) error {
	stepCtx, cancel := withCallTimeout(ctx)
	defer cancel()
	_ = c.checkFault(ctx) // this saves a deleted write-ahead log, which an idle database would otherwise not notice
	recorded, err := readShardGenerations(stepCtx, c.unchecked())
	if err != nil {
		return err
	}
	var mu sync.Mutex
	var states []peerState
	members := c.members()
	inParallel(ctx, members, func(ctx context.Context, m *member) {
		if m.Prepare(ctx) != nil {
			return
		}
		_ = m.checkFault(ctx)
		if state, err := m.compare(ctx, c, recorded[m.ID()]); err == nil {
			mu.Lock()
			defer mu.Unlock()
			states = append(states, state)
		}
	})
	if err := apperr.First(c.compareWithMarks(stepCtx), c.checkNotBehind()); err != nil {
		return err
	}

	// A write that fails here is tried again in the next call. Health checks report why it fails.
	inParallel(ctx, states, func(ctx context.Context, state peerState) {
		if state.role == shardRole && c.advanceShard(ctx, state, recorded[state.ID()]) != nil {
			state.changed.Store(true)
		}
	})
	// A shard that has never answered may have higher marks, which a rising generation would overtake.
	if !slices.ContainsFunc(members, func(m *member) bool { return m.role == shardRole && !m.ready.Load() }) && c.advance(ctx) != nil {
		c.changed.Store(true)
	}
	inParallel(ctx, states, func(ctx context.Context, state peerState) {
		if reached := c.reached.get(); state.writeMarks(ctx, state.write(), state.marks, reached) == nil {
			state.marked.raise(reached)
		}
	})
	return nil
}

func inParallel[T any](ctx context.Context, items []T, work func(context.Context, T)) {
	ctx, cancel := withPeerTimeout(ctx)
	defer cancel()
	var running sync.WaitGroup
	for _, item := range items {
		running.Go(func() { work(ctx, item) })
	}
	running.Wait()
}

func (d *database) members() (members []*member) {
	if peers := d.peers.Load(); peers != nil {
		for _, peer := range (*peers)() {
			members = append(members, peer.base())
		}
	}
	return members
}

// advanceShard gives a shard that has changed a new generation, and records it in the catalog.
func (c *Catalog) advanceShard(ctx context.Context, shard peerState, recorded int64) error {
	generation := shard.generation
	if shard.changed.Swap(false) {
		var err error
		if generation, err = shard.nextGeneration(ctx); err != nil {
			return err
		}
	}
	if generation <= recorded {
		return nil
	}
	defer c.changed.Store(true) // so that the views notice if the catalog and the shard go back together
	return c.write().upsert(ctx, shardGenerationsTable, "generation", []any{shard.ID(), generation})
}

// nextGeneration raises a shard's generation, unless the shard has gone back since it was compared.
func (s peerState) nextGeneration(ctx context.Context) (int64, error) {
	if s.generation == 0 {
		return 1, s.write().insert(ctx, shardGenerationTable, []any{1, 1})
	}
	err := s.write().run(ctx, "UPDATE shard_generation SET generation = generation + 1 WHERE singleton = 1 AND generation >= ?", s.generation)
	if err != nil {
		return 0, err
	}
	return readGeneration(ctx, s.read())
}

// advance gives the catalog a new generation if it has changed.
func (c *Catalog) advance(ctx context.Context) error {
	if !c.changed.Swap(false) {
		return nil
	}
	ctx, cancel := withPeerTimeout(ctx)
	defer cancel()
	generation := c.reached.get()[generationSequence]
	var err error
	if generation == 0 {
		err = c.write().insert(ctx, sequencesTable, []any{generationSequence, 1})
	} else {
		err = c.write().run(ctx, "UPDATE sequences SET last_id = last_id + 1 WHERE name = ? AND last_id >= ?", generationSequence, generation)
	}
	if err != nil {
		return err
	}
	return c.compareWithMarks(ctx)
}

// askShards learns the shards' marks before the catalog gives out an id that decides whose a scorecard is. Another
// server may have stored that id a moment ago, before the catalog went back. Shards that are down are skipped, but at
// least one must have answered since this server started.
func (d *database) askShards(ctx context.Context) error {
	members := d.members()
	shards := slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return m.role != shardRole || !m.ready.Load() })
	if len(members) > 0 && len(shards) == 0 {
		return apperr.Errorf(apperr.Unavailable, apperr.ReasonDatabaseDown, "no shard has answered since the server started, so no new id can be given out")
	}
	if d.file != nil { // a file has one server, which notices when the file is replaced
		return nil
	}
	inParallel(ctx, shards, func(ctx context.Context, m *member) {
		if stored, err := m.readMarks(ctx, m.unchecked()); err == nil {
			d.reached.raise(stored.highest)
		}
	})
	return nil
}
