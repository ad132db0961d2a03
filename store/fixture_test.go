package store

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// The helpers here run a test on every database engine, to check that the engines behave alike.

func ownsEverything() Membership {
	var all fitness.BucketSet
	for b := range fitness.Bucket(fitness.Buckets) {
		all.Add(b)
	}
	return Membership{Deployment: "test", ID: 1, Name: "one", Claim: &all}
}

func closeAtEnd[T interface{ Close() error }](t *testing.T) func(T, error) T {
	t.Helper()
	return func(db T, err error) T {
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, db.Close()) })
		return db
	}
}

func onEveryShard(t *testing.T, test func(*testing.T, *Shard)) {
	t.Helper()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		test(t, closeAtEnd[*Shard](t)(OpenShard(engine.NewDatabase(t), ownsEverything())))
	})
}

func onEveryView(t *testing.T, test func(*testing.T, *View)) {
	t.Helper()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		test(t, closeAtEnd[*View](t)(OpenView(engine.NewDatabase(t), ownsEverything())))
	})
}

func onEveryCatalog(t *testing.T, test func(*testing.T, *Catalog)) {
	t.Helper()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		test(t, closeAtEnd[*Catalog](t)(OpenCatalog(t.Context(), engine.NewDatabase(t))))
	})
}

func sampleCard(campaign fitness.CampaignID, student fitness.StudentID, revision int64) *fitness.Scorecard {
	return &fitness.Scorecard{
		ID: fitness.NewCardID(campaign, student), Revision: revision, Date: 20251015,
		Identity:  fitness.Identity{NationalNo: "G1", Name: `张三 O'Neil \ 100% 😀`},
		Placement: fitness.Placement{School: 1, Grade: 8, Class: "a", Sex: fitness.Male},
		Standard:  "cn-2014@1", Presence: fitness.Enrolled, Completion: fitness.Incomplete,
		Results: []fitness.Result{{Item: 1, Version: revision, Status: fitness.Measured, Source: fitness.FromHand, Value: fitness.Hundredths(revision)}},
	}
}

var sampleLanes = [Destinations]Lane{NewLane(CampaignView, 2), NewLane(StudentView, 2), NewLane(Analytics, 0)}

func changesOf(cards ...*fitness.Scorecard) Changes {
	changes := Changes{Cards: map[fitness.CardID]*fitness.Scorecard{}, Lanes: func(*fitness.Scorecard) [Destinations]Lane { return sampleLanes }}
	for _, card := range cards {
		changes.Cards[card.ID] = card
		changes.History = append(changes.History, fitness.HistoryEntry{Audit: fitness.Audit{Actor: "test", Cause: fitness.ByHand}, Card: *card})
	}
	return changes
}

func writeCards(t *testing.T, shard *Shard, cards ...*fitness.Scorecard) {
	t.Helper()
	keys := make([]WriteKey, len(cards))
	for i, card := range cards {
		keys[i].Card = card.ID
	}
	require.NoError(t, shard.Write(t.Context(), keys, func(*Locked) Changes { return changesOf(cards...) }))
}

func studentsOf(cards []fitness.Scorecard) []fitness.StudentID {
	students := []fitness.StudentID{}
	for i := range cards {
		students = append(students, cards[i].ID.Student())
	}
	return students
}
