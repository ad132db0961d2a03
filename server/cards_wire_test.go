package server

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

func defaultPresenter() *presenter {
	return &presenter{
		standardOf: func(string) (*fitness.Standard, error) { return fitness.DefaultStandard(), nil },
		allItems:   func() (map[fitness.ItemID]*fitness.Item, error) { return nil, nil },
	}
}

// randomCard has zeros, negative numbers, tombstones, unknown items, and texts that make a nested length one byte or two.
func randomCard(random *rand.Rand) fitness.Scorecard {
	text := func() string {
		return strings.Repeat("a", random.IntN(2)*random.IntN(100)) + strings.Repeat("山", random.IntN(2))
	}
	amount := func() fitness.Hundredths { return fitness.Hundredths(random.IntN(2) * (random.IntN(50_000) - 1000)) }
	card := fitness.Scorecard{
		ID:       fitness.NewCardID(fitness.CampaignID(1+random.IntN(1<<23)), fitness.StudentID(random.Int32())),
		Revision: random.Int64(), Date: 20251015, Identity: fitness.Identity{NationalNo: text(), LocalNo: text(), Name: text()},
		Placement: fitness.Placement{
			School: fitness.SchoolID(random.IntN(300)), Region: text(), Grade: fitness.Grade(random.IntN(13)), Class: text(), Sex: fitness.Sex(random.IntN(3)),
		},
		Standard: text(), Presence: fitness.Presence(1 + random.IntN(2)), Completion: fitness.Completion(random.IntN(5)),
	}
	for range random.IntN(12) {
		card.Put(fitness.Result{
			Item: fitness.ItemID(1 + random.IntN(30)), Version: random.Int64N(300), Status: fitness.Status(1 + random.IntN(4)),
			Source: fitness.Source(random.IntN(6)), Value: amount(),
			Rating: fitness.Rating{Score: amount(), Bonus: amount(), Band: text(), Level: fitness.Level(random.IntN(5))},
		})
	}
	return card
}

func TestEncodedScorecardsAreTheBytesOfTheMessages(t *testing.T) {
	// A field that is added to the API fails this test until some card sets it.
	unset := map[protoreflect.FullName]bool{}
	for _, message := range []proto.Message{&pb.Scorecard{}, &pb.Placement{}, &pb.Result{}} {
		fields := message.ProtoReflect().Descriptor().Fields()
		for i := range fields.Len() {
			unset[fields.Get(i).FullName()] = true
		}
	}
	p, random, cards := defaultPresenter(), rand.New(rand.NewPCG(1, 2)), make([]fitness.Scorecard, 2000)
	for i := range cards {
		cards[i] = randomCard(random)
	}
	for i, encoded := range p.encodedScorecards(cards) {
		message := p.scorecard(&cards[i])
		want, err := proto.Marshal(message)
		require.NoError(t, err)
		got, err := proto.Marshal(encoded)
		require.NoError(t, err)
		require.Equal(t, want, got, "%v", message)
		require.NoError(t, protorange.Range(message.ProtoReflect(), func(at protopath.Values) error {
			if field := at.Index(-1).Step.FieldDescriptor(); field != nil {
				delete(unset, field.FullName())
			}
			return nil
		}))
	}
	require.ElementsMatch(t, []protoreflect.FullName{
		"fitledger.v1.Scorecard.consistency_token", "fitledger.v1.Result.consistency_token", "fitledger.v1.Result.subject",
	}, slices.Collect(maps.Keys(unset)), "the fields that no list sets")
}
