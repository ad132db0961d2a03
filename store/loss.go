package store

import (
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Loss describes the catalog and the shards that are older than their peers.
type Loss struct {
	// Behind names the databases that have lost writes. It is empty if none has.
	Behind []string
	// Orphans is the number of scorecards on the shards whose student or campaign the catalog has lost.
	Orphans int64
	// OrphansBySchool divides Orphans by school code. The code is empty if the school is not known.
	OrphansBySchool map[string]int64

	catalog *Catalog
	members []*member
	// sequences are the catalog's, and reached the highest that any member knows of.
	sequences, reached marks
	// generations has each shard's highest known generation.
	generations map[ShardID]int64
	shardMap    *ShardMap
	// mapVersion is the highest version of the shard map that any member has seen.
	mapVersion int64
}

// FindLoss compares the catalog with all its members, and changes nothing. The members must have been opened without
// Membership.Catalog, and no server may be running.
func (c *Catalog) FindLoss(ctx context.Context, members []MemberDB) (_ *Loss, err error) {
	l := &Loss{OrphansBySchool: map[string]int64{}, catalog: c, reached: marks{}}
	if l.shardMap, err = c.ShardMap(ctx, -1); err != nil {
		return nil, err
	}
	if l.sequences, err = readSequences(ctx, c.read()); err != nil {
		return nil, err
	}
	if l.generations, err = readShardGenerations(ctx, c.read()); err != nil {
		return nil, err
	}
	for _, db := range members {
		err := l.inspect(ctx, db.base())
		if db.base().role == viewRole && isBroken(ctx, err) {
			continue // the next server refills it
		}
		if err != nil {
			return nil, err
		}
		l.members = append(l.members, db.base())
	}
	if compareSequences(l.sequences, l.reached) != nil || l.mapVersion > l.shardMap.Version {
		l.Behind = slices.Insert(l.Behind, 0, c.name)
	}
	if len(l.Behind) == 0 {
		return l, nil
	}
	return l, l.checkCatalogUnchanged(ctx)
}

// checkCatalogUnchanged fails if a server has given out ids since the catalog was read. Its new scorecards would pass for
// orphans.
func (l *Loss) checkCatalogUnchanged(ctx context.Context) error {
	sequences, err := readSequences(ctx, l.catalog.read())
	if err != nil || maps.Equal(sequences, l.sequences) {
		return err
	}
	return apperr.Errorf(apperr.Precondition, "SERVER_RUNNING", "a server is writing to the catalog; stop every server")
}

// isBroken reports whether an error shows that a database has lost pages, tables or rows, rather than being out of reach.
func isBroken(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && slices.Contains([]string{"", reasonDamaged, reasonMissing}, apperr.ReasonOf(err))
}

func (l *Loss) inspect(ctx context.Context, m *member) error {
	stored, err := m.readMarks(ctx, m.read())
	if err != nil {
		return err
	}
	used, err := m.idsInUse(ctx, m.read())
	if err != nil {
		return err
	}
	for _, name := range markedSequences {
		l.reached.raise(name, max(stored.highest[name], used[name]))
	}
	if err := l.inspectMap(ctx, m); err != nil || m.role == viewRole {
		return err
	}
	generation, err := readGeneration(ctx, m.read())
	if err != nil {
		return err
	}
	if compareGenerations(generation, l.generations[m.ID()]) != nil {
		l.Behind = append(l.Behind, m.name)
	}
	l.generations[m.ID()] = max(l.generations[m.ID()], generation)
	return l.eachOrphanBatch(ctx, m, scorecardsTable, func(ids []fitness.CardID) error { return l.countOrphans(ctx, m, ids) })
}

func (l *Loss) countOrphans(ctx context.Context, m *member, ids []fitness.CardID) error {
	keys := whereIn(m.read(), "id", ids)
	schoolIDs, err := queryAll(ctx, m.read(), singleColumn[fitness.SchoolID], "SELECT school_id FROM scorecards"+keys.String(), keys.args...)
	if err != nil {
		return err
	}
	schools, err := l.catalog.SchoolsByID(ctx, slices.Compact(slices.Sorted(slices.Values(schoolIDs))))
	for _, id := range schoolIDs {
		l.Orphans++
		l.OrphansBySchool[schools[id].Code]++
	}
	return err
}

// inspectMap refuses a loss that includes a move, because then neither side knows where the rows are.
func (l *Loss) inspectMap(ctx context.Context, m *member) error {
	state, err := m.readState(ctx, m.read(), "")
	if err != nil {
		return err
	}
	var fence int64
	if _, err := m.read().queryRow(ctx, []any{&fence}, "SELECT epoch FROM "+m.role+"_fence WHERE singleton = 1"); err != nil {
		return err
	}
	l.mapVersion = max(l.mapVersion, state.version, fence)
	if m.role == shardRole && !state.ownsOrReceives(l.shardMap.stateOf(m.ID()).owned.buckets) {
		return apperr.Errorf(apperr.Precondition, "SHARD_TOO_OLD",
			"%s and the catalog are from different sides of a move of buckets; restore both from the same backup", m.name)
	}
	return nil
}

// eachOrphanBatch visits the ids in a table whose campaign or student the catalog has not given out.
func (l *Loss) eachOrphanBatch(ctx context.Context, m *member, t table, visit func([]fitness.CardID) error) error {
	lastIDs, err := lastCards(ctx, m.read(), t)
	if err != nil {
		return err
	}
	for _, last := range lastIDs {
		after := fitness.NewCardID(last.Campaign(), fitness.StudentID(l.sequences["students"]))
		if int64(last.Campaign()) > l.sequences["campaigns"] {
			after, _ = last.Campaign().CardRange()
		}
		for after < last {
			ids, err := queryAll(ctx, m.read(), singleColumn[fitness.CardID],
				"SELECT id FROM "+t.name+" WHERE id > ? AND id <= ? ORDER BY id LIMIT ?", after, last, transferBatchSize)
			if err != nil || len(ids) == 0 {
				return err
			}
			if err := visit(ids); err != nil {
				return err
			}
			after = ids[len(ids)-1]
		}
	}
	return nil
}

// Accept makes the databases' present state the truth. It raises the catalog's sequences past every id that a member
// knows of. It deletes the orphans, because no erasure could find them. It then calls planRecovery, which may write to the
// catalog. Until all that has succeeded the catalog counts as behind, so after an interruption the loss is found again.
func (l *Loss) Accept(ctx context.Context, planRecovery func() error) error {
	// New generations keep a lost database that turns up later from passing for the current one.
	generation := max(l.sequences[generationSequence], l.reached[generationSequence]) + 1
	l.reached[generationSequence] = generation
	if err := l.checkCatalogUnchanged(ctx); err != nil {
		return err
	}
	for _, m := range l.members {
		if err := l.acceptOn(ctx, m); err != nil {
			return err
		}
	}
	if err := l.raiseCatalog(ctx); err != nil {
		return err
	}
	if err := planRecovery(); err != nil {
		return err
	}
	return l.catalog.write().upsert(ctx, sequencesTable, "last_id", []any{generationSequence, generation})
}

// raiseCatalog raises all the catalog's counters but its own generation.
func (l *Loss) raiseCatalog(ctx context.Context) error {
	raised := l.reached.above(l.sequences)
	delete(raised, generationSequence)
	return l.catalog.transact(ctx, func(ctx context.Context, tx session) error {
		for id, generation := range l.generations {
			if err := tx.upsert(ctx, shardGenerationsTable, "generation", []any{id, generation}); err != nil {
				return err
			}
		}
		if l.mapVersion > l.shardMap.Version {
			if err := tx.run(ctx, "UPDATE deployment SET map_version = ? WHERE singleton = 1", l.mapVersion+1); err != nil {
				return err
			}
		}
		return tx.upsert(ctx, sequencesTable, "last_id", raised.rows()...)
	})
}

func (l *Loss) acceptOn(ctx context.Context, m *member) error {
	// The orphans may be the only evidence of their ids.
	if err := m.writeMarks(ctx, m.write(), storedMarks{}, l.reached); err != nil {
		return err
	}
	for d, t := range m.cardTablesOf() {
		err := l.eachOrphanBatch(ctx, m, t, func(ids []fitness.CardID) error {
			if err := l.checkCatalogUnchanged(ctx); err != nil {
				return err
			}
			return m.transact(ctx, func(ctx context.Context, tx session) error { return deleteCards(ctx, tx, d, ids) })
		})
		if err != nil {
			return err
		}
	}
	if m.role == viewRole {
		return nil
	}
	l.generations[m.ID()]++
	return m.transact(ctx, func(ctx context.Context, tx session) error {
		return apperr.First(
			// The next write copies each campaign's rules from the catalog again.
			tx.run(ctx, "DELETE FROM campaign_gates"),
			tx.run(ctx, "DELETE FROM outbox WHERE campaign_id > ?", l.sequences["campaigns"]),
			tx.run(ctx, "DELETE FROM parked_events WHERE campaign_id > ?", l.sequences["campaigns"]),
			tx.upsert(ctx, shardGenerationTable, "", []any{1, l.generations[m.ID()]}),
		)
	})
}
