package reshard

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// deployment has a database "old" that holds everything and an empty one "new", each a shard and a view shard.
// Its clients have a router of their own, which learns of a move only by being refused.
type deployment struct {
	tb             testing.TB
	catalog        *store.Catalog
	movers, client *shardrouter.Router
	ledger         *ledger.Ledger
	campaign       fitness.CampaignID

	students int
	writes   int
	// want is what clients have been told.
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
	d := &deployment{tb: tb, catalog: catalog, movers: open(), client: open(), students: students, want: map[fitness.CardID]fitness.Scorecard{}}
	d.ledger = ledger.New(catalog, d.client)
	require.NoError(tb, d.movers.Add(ctx, fresh, true, true))
	campaign, err := d.ledger.CreateCampaign(ctx, ledger.Caller{Actor: "test"}, "Autumn", 20251015, "")
	require.NoError(tb, err)
	d.campaign = campaign.ID
	return d
}

// jump is an edit that enrols a student, and records a long jump that differs with n.
func jump(student, n int) ledger.Edit {
	return ledger.Edit{Student: fitness.StudentID(student), Apply: func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
		card.Presence, card.Identity = fitness.Enrolled, fitness.Identity{NationalNo: fmt.Sprint("G", student), Name: "张三 😀"}
		card.Placement = fitness.Placement{School: 1, Grade: 8, Class: []string{"a", "B", "三"}[student%3], Sex: fitness.Male}
		value := fitness.Hundredths(150_00 + n%100*100)
		card.Record(fitness.Reading{Item: std.ItemByCode("standing_long_jump").ID, Status: fitness.Measured, Value: value}, fitness.FromHand)
		return []byte{byte(n)}, nil
	}}
}

func (d *deployment) jumps(n int) *ledger.Write {
	w := &ledger.Write{Campaign: d.campaign, Audit: fitness.Audit{Actor: "test", Cause: fitness.ByHand}, RequestID: fmt.Sprint("write ", n)}
	for student := 1; student <= d.students; student++ {
		if d.want[fitness.NewCardID(d.campaign, fitness.StudentID(student))].Presence != fitness.Erased {
			w.Edits = append(w.Edits, jump(student, n))
		}
	}
	return w
}

// write changes every scorecard, adds some and erases some, as a client. It delivers to the views as a relay would.
func (d *deployment) write() {
	d.tb.Helper()
	d.writes++
	d.students += 3
	changes := d.jumps(d.writes)
	erasure := &ledger.Write{Campaign: d.campaign, Audit: changes.Audit, Maintenance: true}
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
			require.Equal(d.tb, d.want[outcome.Card.ID].Revision+1, outcome.Card.Revision, "the write built on an old state")
			d.want[outcome.Card.ID], cards = outcome.Card, append(cards, outcome.Card)
		}
	}
	require.NoError(d.tb, d.client.PutInView(d.tb.Context(), store.CampaignView, cards))
	require.NoError(d.tb, d.client.PutInView(d.tb.Context(), store.StudentView, cards))
}

// next returns a mover for the first move towards a goal, once any earlier move is settled, or nil.
func (d *deployment) next(goal *Goal) *mover {
	d.tb.Helper()
	m, err := d.movers.Reload(d.tb.Context())
	require.NoError(d.tb, err)
	if m.Move != nil {
		require.NoError(d.tb, settle(d.tb.Context(), d.movers, m.Move.Epoch))
		m = d.movers.Map()
	}
	moves, err := plan(m.ShardMap, goal)
	require.NoError(d.tb, err)
	if len(moves) == 0 {
		return nil
	}
	return &mover{router: d.movers, m: m, move: moves[0]}
}

func (d *deployment) reach(goal *Goal) {
	d.tb.Helper()
	for v := d.next(goal); v != nil; v = d.next(goal) {
		require.NoError(d.tb, v.run(d.tb.Context()))
	}
}
