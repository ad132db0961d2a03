package reshard

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// deployment has two databases, each of which is both a shard and a view shard. "old" has all the data, and "new" is
// empty. Clients use a separate router, which learns of a move only when a database refuses one of its calls.
type deployment struct {
	tb                        testing.TB
	catalog                   *store.Catalog
	moverRouter, clientRouter *shardrouter.Router
	ledger                    *ledger.Ledger
	campaign                  fitness.CampaignID

	students int
	writes   int
	// want has each scorecard as its last successful write returned it.
	want map[fitness.CardID]fitness.Scorecard
}

func newDeployment(tb testing.TB, catalogEngine, from, to testenv.Engine, students int) *deployment {
	tb.Helper()
	ctx := tb.Context()
	catalog, err := store.OpenCatalog(ctx, catalogEngine.NewDatabase(tb))
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, catalog.Close()) })
	old, fresh := []shardrouter.Database{{Name: "old", DSN: from.NewDatabase(tb)}}, shardrouter.Database{Name: "new", DSN: to.NewDatabase(tb)}
	open := func() *shardrouter.Router {
		router, err := shardrouter.Open(ctx, catalog, old, old)
		require.NoError(tb, err)
		tb.Cleanup(func() { require.NoError(tb, router.Close()) })
		return router
	}
	d := &deployment{tb: tb, catalog: catalog, moverRouter: open(), clientRouter: open(), students: students, want: map[fitness.CardID]fitness.Scorecard{}}
	d.ledger = ledger.New(catalog, d.clientRouter)
	require.NoError(tb, d.moverRouter.Add(ctx, fresh, true, true))
	campaign, err := campaigns.New(catalog, d.ledger).Create(ctx, scope.System("test"), "Autumn", 20251015, "")
	require.NoError(tb, err)
	d.campaign = campaign.ID
	return d
}

// jumpEdit returns an edit that enrols a student, and records a long jump whose length depends on n.
func jumpEdit(student, n int) ledger.Edit {
	return ledger.Edit{Student: fitness.StudentID(student), Apply: func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
		card.Presence, card.Identity = fitness.Enrolled, fitness.Identity{NationalNo: fmt.Sprint("G", student), Name: "张三 😀"}
		card.Placement = fitness.Placement{School: 1, Grade: 8, Class: []string{"a", "B", "三"}[student%3], Sex: fitness.Male}
		value := fitness.Hundredths(150_00 + n%100*100)
		card.Record(fitness.Reading{Item: std.ItemByCode("standing_long_jump").ID, Status: fitness.Measured, Value: value}, fitness.FromHand)
		return []byte{byte(n)}, nil
	}}
}

// jumpsForAll returns write number n, which records a jump for every student who is not erased.
func (d *deployment) jumpsForAll(n int) *ledger.Write {
	w := &ledger.Write{Campaign: d.campaign, Scope: scope.System("test"), Cause: fitness.ByHand, RequestID: fmt.Sprint("write ", n)}
	for student := 1; student <= d.students; student++ {
		if d.want[fitness.NewCardID(d.campaign, fitness.StudentID(student))].Presence != fitness.Erased {
			w.Edits = append(w.Edits, jumpEdit(student, n))
		}
	}
	return w
}

// write acts as a client: it changes every scorecard, adds three students and erases three. It then
// updates the views, as the relay would.
func (d *deployment) write() {
	d.tb.Helper()
	d.writes++
	d.students += 3
	changes := d.jumpsForAll(d.writes)
	erasure := &ledger.Write{Campaign: d.campaign, Scope: changes.Scope, Cause: changes.Cause, Maintenance: true}
	for _, edit := range changes.Edits[:3] {
		erasure.Edits = append(erasure.Edits, ledger.Edit{Student: edit.Student, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
			card.Withdraw(fitness.Erased, fitness.FromHand)
			return nil, nil
		}})
	}
	var cards []fitness.Scorecard
	for _, w := range []*ledger.Write{changes, erasure} {
		outcomes, err := d.ledger.Commit(d.tb.Context(), w)
		require.NoError(d.tb, err)
		for _, outcome := range outcomes {
			require.NoError(d.tb, outcome.Err)
			require.Equal(d.tb, d.want[outcome.Card.ID].Revision+1, outcome.Card.Revision, "the write read an outdated scorecard")
			d.want[outcome.Card.ID], cards = outcome.Card, append(cards, outcome.Card)
		}
	}
	require.NoError(d.tb, d.clientRouter.PutInView(d.tb.Context(), store.CampaignView, cards))
	require.NoError(d.tb, d.clientRouter.PutInView(d.tb.Context(), store.StudentView, cards))
}

// nextMover cleans up any earlier move, and returns a mover for the next move towards a goal. It returns
// nil if the goal is reached.
func (d *deployment) nextMover(goal *jobGoal) *mover {
	d.tb.Helper()
	m, err := d.moverRouter.Reload(d.tb.Context())
	require.NoError(d.tb, err)
	if m.Move != nil {
		require.NoError(d.tb, cleanUpMove(d.tb.Context(), d.moverRouter, m.Move.Epoch))
		m = d.moverRouter.Map()
	}
	moves, err := planMoves(m.ShardMap, goal)
	require.NoError(d.tb, err)
	if len(moves) == 0 {
		return nil
	}
	return &mover{router: d.moverRouter, shardMap: m, move: moves[0]}
}

func (d *deployment) moveUntilDone(goal *jobGoal) {
	d.tb.Helper()
	for mv := d.nextMover(goal); mv != nil; mv = d.nextMover(goal) {
		require.NoError(d.tb, mv.run(d.tb.Context()))
	}
}
