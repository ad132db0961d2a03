package modeltest_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	// Few students, so that each scorecard goes through much.
	students       = 14
	rounds         = 12
	writesPerRound = 50
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestEveryCopyEndsEqualToTheModel(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		w := newWorld(t, engine)
		for round := range rounds {
			// People reach one more student each round, so that backfill is often there first.
			for range writesPerRound {
				w.write(w.students[:students-rounds+round+1])
			}
			w.backfill()
			w.checkShards()
			w.network.misdeliver()
			w.checkViewsShowOnlyThePast()
		}
		t.Logf("outcomes: %v", w.outcomes)

		w.network.deliverTheRest()
		w.checkViews()
		w.awaitReports()

		w.network.replayThePast()
		w.checkViews()
		w.refreshReports()
		w.checkReports()
	})
}

// world is a server without a relay, the model of what it holds, and the chance that drives both.
type world struct {
	*apptest.Server
	t       *testing.T
	random  *rand.Rand
	network *network

	schools   []fitness.School
	campaigns []int32
	students  []fitness.Student
	standard  *fitness.Standard

	cards map[key]*card
	// retries send again the requests that have succeeded.
	retries []func()
	// seen is the highest revision that each view has shown.
	seen     map[string]map[key]int64
	outcomes map[string]int
	requests int
}

func newWorld(t *testing.T, engine testenv.Engine) *world {
	t.Helper()
	seed := testenv.Seed(t, uint64(len(engine.Name)), "./internal/testing/modeltest")
	w := &world{
		Server: apptest.Start(t, apptest.Config(t, engine), "relay"), t: t, random: rand.New(rand.NewPCG(seed, 0)),
		cards: map[key]*card{}, seen: map[string]map[key]int64{}, outcomes: map[string]int{},
	}
	// Its own chance, so that the writes depend on the seed alone.
	w.network = &network{Server: w.Server, t: t, random: rand.New(rand.NewPCG(seed, 1))}
	w.StopMerges(t)

	definition, err := os.ReadFile("testdata/standard.yaml")
	require.NoError(t, err)
	w.standard, err = fitness.ParseStandard(definition)
	require.NoError(t, err)
	w.standard, err = w.Catalog.AddStandard(t.Context(), w.standard)
	require.NoError(t, err)

	w.schools = []fitness.School{w.School(t, "A", "North"), w.School(t, "B", "South")}
	for i := range students {
		identity := fitness.Identity{NationalNo: fmt.Sprintf("G%06d", i), Name: fmt.Sprint("Student ", i)}
		student, err := w.Ledger.CreateStudent(t.Context(), ledger.Caller{}, w.schools[0].ID, identity)
		require.NoError(t, err)
		w.students = append(w.students, student)
	}
	// The later campaign comes first, because history is ordered by date and not by id.
	for _, date := range []fitness.Date{20251001, 20241001} {
		campaign, err := w.Ledger.CreateCampaign(t.Context(), ledger.Caller{}, date.String(), date, w.standard.Ref)
		require.NoError(t, err)
		w.campaigns = append(w.campaigns, int32(campaign.ID))
		for _, student := range w.students {
			w.cards[key{int32(campaign.ID), int32(student.ID)}] = newCard()
		}
	}
	return w
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

func oneIn(random *rand.Rand, n int) bool { return random.IntN(n) == 0 }
