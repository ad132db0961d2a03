package store

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/fitledger/fitledger/internal/fitness"
)

// generationSequence is the catalog's own generation. It rises soon after any other sequence, or the shard map, changes.
const generationSequence = "generation"

// markedSequences are the sequences that members keep marks of: those whose ids a member's rows can contain.
var markedSequences = []string{generationSequence, "schools", "students", "campaigns", "items", "jobs", "transfers", "users", "tokens"}

// marks has, by name, values that the catalog's sequences are known to have reached.
type marks map[string]int64

func (m marks) raise(name string, value int64) {
	if value > m[name] && slices.Contains(markedSequences, name) {
		m[name] = value
	}
}

// above returns the marks that are higher than other's.
func (m marks) above(other marks) marks {
	higher := marks{}
	for name, value := range m {
		if value > other[name] {
			higher[name] = value
		}
	}
	return higher
}

func (m marks) rows() (rows [][]any) {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		rows = append(rows, []any{name, m[name]})
	}
	return rows
}

// risingMarks are marks that several goroutines raise. The zero value is empty.
type risingMarks struct {
	mu sync.Mutex
	// current is replaced and never changed, so get need not copy it.
	current marks
}

func (r *risingMarks) get() marks {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current
}

func (r *risingMarks) raise(to marks) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if higher := to.above(r.current); len(higher) > 0 {
		next := marks{}
		maps.Copy(next, r.current)
		for name, value := range higher {
			next.raise(name, value)
		}
		r.current = next
	}
}

func readSequences(ctx context.Context, s session) (marks, error) {
	sequences := marks{}
	var name string
	var last int64
	return sequences, s.eachRow(ctx, []any{&name, &last}, func() error { sequences.raise(name, last); return nil }, "SELECT name, last_id FROM sequences")
}

func (m *member) marksTable() table { return newTable(m.role+"_marks", 0, "name, last_id") }

// storedMarks is the content of a member's table of marks.
type storedMarks struct {
	highest marks
	// outdated has the ids of the rows that a higher one has replaced.
	outdated []int64
}

func (m *member) readMarks(ctx context.Context, s session) (storedMarks, error) {
	stored := storedMarks{highest: marks{}}
	var id, last int64
	var name string
	err := s.eachRow(ctx, []any{&id, &name, &last}, func() error {
		if _, seen := stored.highest[name]; seen {
			stored.outdated = append(stored.outdated, id)
		}
		stored.highest.raise(name, last)
		return nil
	}, "SELECT id, name, last_id FROM "+m.marksTable().name+" ORDER BY last_id DESC, id")
	return stored, err
}

// writeMarks raises a member's marks, and now and then deletes the outdated rows.
func (m *member) writeMarks(ctx context.Context, s session, stored storedMarks, to marks) error {
	const maxOutdated, maxDeleted = 32, 5000
	if err := s.insert(ctx, m.marksTable(), to.above(stored.highest).rows()...); err != nil || len(stored.outdated) <= maxOutdated {
		return err
	}
	ids := whereIn(s, "id", stored.outdated[:min(len(stored.outdated), maxDeleted)])
	return s.run(ctx, s.deleteFrom(m.marksTable().name)+ids.String(), ids.args...)
}

// markIDs makes a write's transaction raise the shard's marks past every id that the write stores. Most writes use no
// id that is new to the shard, and so cost no statement.
func (s *Shard) markIDs(ctx context.Context, tx session, changes *Changes) error {
	catalog := s.membership.Catalog
	if catalog == nil {
		return nil
	}
	if len(changes.highestIDs().above(catalog.reached.get())) > 0 { // another server has given out an id
		sequences, err := readSequences(ctx, catalog.read())
		if err != nil {
			return err
		}
		catalog.reached.raise(sequences)
	}
	higher := catalog.reached.get().above(s.marked.get())
	if delete(higher, generationSequence); len(higher) == 0 {
		return nil
	}
	tx.afterCommit(func() { s.marked.raise(higher) })
	return tx.insert(ctx, s.marksTable(), higher.rows()...)
}

func (c *Changes) highestIDs() marks {
	var campaign, student, school, job int64
	for id, card := range c.Cards {
		campaign, student, school = max(campaign, int64(id.Campaign())), max(student, int64(id.Student())), max(school, int64(card.School))
	}
	for i := range c.History {
		job = max(job, c.History[i].Job.ID)
	}
	return marks{"campaigns": campaign, "students": student, "schools": school, "jobs": job}
}

// cardTablesOf returns the member's tables that have one row for each scorecard, by the destination that they belong to.
func (m *member) cardTablesOf() map[Destination]table {
	if m.role == viewRole {
		return viewTables
	}
	return map[Destination]table{authoritativeRows: scorecardsTable}
}

// lastCards returns the highest scorecard id of each campaign in a table. It costs one lookup for each campaign.
func lastCards(ctx context.Context, s session, t table) (ids []fitness.CardID, err error) {
	for before := fitness.CardID(math.MaxInt64); ; {
		var id fitness.CardID
		found, err := s.queryRow(ctx, []any{&id}, "SELECT id FROM "+t.name+" WHERE id < ? ORDER BY id DESC LIMIT 1", before)
		if err != nil || !found {
			return ids, err
		}
		ids = append(ids, id)
		before, _ = id.Campaign().CardRange()
	}
}

// cardIDsInUse returns the highest campaign and student among a table's scorecard ids.
func cardIDsInUse(ctx context.Context, s session, t table) (marks, error) {
	used := marks{}
	ids, err := lastCards(ctx, s, t)
	for _, id := range ids {
		used.raise("campaigns", int64(id.Campaign()))
		used.raise("students", int64(id.Student()))
	}
	return used, err
}

// idsInUse finds the highest ids in the member's rows themselves, for rows that were written before there were marks.
func (m *member) idsInUse(ctx context.Context, s session) (marks, error) {
	used := marks{}
	for _, t := range m.cardTablesOf() {
		inTable, err := cardIDsInUse(ctx, s, t)
		if err != nil {
			return nil, err
		}
		maps.Copy(used, inTable.above(used))
	}
	queries := map[string]string{"schools": "SELECT COALESCE(MAX(school_id), 0) FROM campaign_view"}
	if m.role == shardRole {
		queries = map[string]string{
			"schools": "SELECT COALESCE(MAX(school_id), 0) FROM scorecards", "jobs": "SELECT COALESCE(MAX(job_id), 0) FROM history",
		}
	}
	for name, query := range queries {
		var highest int64
		if _, err := s.queryRow(ctx, []any{&highest}, query); err != nil {
			return nil, err
		}
		used.raise(name, highest)
	}
	return used, nil
}
