package modeltest_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	// There are few students, so that each scorecard gets many writes.
	students       = 14
	rounds         = 12
	writesPerRound = 50

	// waitTimeout limits every wait for something that must happen. Only a failing test reaches it.
	waitTimeout = 5 * time.Minute
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestEveryCopyEndsEqualToTheModel(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := newSimulation(t, engine)
		for round := range rounds {
			// Each round's writes cover one more student, so a backfill is often the first to write a scorecard.
			for range writesPerRound {
				s.write(s.students[:students-rounds+round+1])
			}
			s.backfill()
			s.checkShards()
			s.network.deliverOutOfOrder()
			s.checkViewsShowRealStates()
		}
		t.Logf("outcomes: %v", s.outcomes)

		s.network.deliverRemaining()
		s.checkViews()
		s.awaitReports()

		s.network.replayOldEvents()
		s.checkViews()
		s.refreshReports()
		s.checkReports()
	})
}

// simulation is a server whose relay is stopped, the model of its data, and the random source that drives both.
type simulation struct {
	*apptest.Server
	t       *testing.T
	random  *rand.Rand
	network *network

	schools   []fitness.School
	campaigns []int32
	students  []fitness.Student
	standard  *fitness.Standard

	cards   map[cardKey]*card
	dates   map[int32]fitness.Date
	attends map[int32]attendance
	// retries has a function for each successful request, which sends that request again.
	retries []func()
	// highestSeen is the highest revision of each scorecard that each view has shown.
	highestSeen map[string]map[cardKey]int64
	outcomes    map[string]int
	requests    int
}

func newSimulation(t *testing.T, engine testenv.Engine) *simulation {
	t.Helper()
	seed := testenv.Seed(t, uint64(len(engine.Name)), "./internal/testing/modeltest")
	s := &simulation{
		Server: apptest.Start(t, apptest.Config(t, engine), "relay"), t: t, random: rand.New(rand.NewPCG(seed, 0)),
		cards: map[cardKey]*card{}, highestSeen: map[string]map[cardKey]int64{}, outcomes: map[string]int{},
		dates: map[int32]fitness.Date{}, attends: map[int32]attendance{},
	}
	// The network has its own random source, so that the sequence of writes depends only on the seed.
	s.network = &network{Server: s.Server, t: t, random: rand.New(rand.NewPCG(seed, 1))}
	s.StopMerges(t)

	definition, err := os.ReadFile("testdata/standard.yaml")
	require.NoError(t, err)
	s.standard, err = fitness.ParseStandard(definition)
	require.NoError(t, err)
	s.standard, err = s.Catalog.AddStandard(t.Context(), s.standard)
	require.NoError(t, err)

	s.schools = []fitness.School{s.School(t, "A", "North"), s.School(t, "B", "South")}
	for i := range students {
		identity := fitness.Identity{NationalNo: fmt.Sprintf("G%06d", i), Name: fmt.Sprint("Student ", i)}
		student, err := s.Students.CreateStudent(t.Context(), scope.System("test"), s.schools[0].ID, identity)
		require.NoError(t, err)
		s.students, s.attends[int32(student.ID)] = append(s.students, student), attendance{school: int32(student.School)}
	}
	// The later campaign gets the lower id, to test that history is ordered by date and not by id.
	for _, date := range []fitness.Date{20251001, 20241001} {
		campaign, err := s.Campaigns.Create(t.Context(), scope.System("test"), date.String(), date, s.standard.Ref)
		require.NoError(t, err)
		s.campaigns, s.dates[int32(campaign.ID)] = append(s.campaigns, int32(campaign.ID)), date
		for _, student := range s.students {
			s.cards[cardKey{int32(campaign.ID), int32(student.ID)}] = newCard()
		}
	}
	return s
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func oneIn(random *rand.Rand, n int) bool { return random.IntN(n) == 0 }
