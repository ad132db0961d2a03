package modeltest_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
)

// write makes one random write to the server and the model, which must agree on its outcome.
func (s *simulation) write(choices []fitness.Student) {
	student := pick(s.random, choices...)
	k := cardKey{pick(s.random, s.campaigns...), int32(student.ID)}
	switch n := s.random.IntN(100); {
	case n < 25:
		s.create(k)
	case n < 50:
		s.correct(k)
	case n < 60:
		s.delete(k)
	case n < 70:
		s.move(k)
	case n < 74:
		s.remove(k)
	case n < 82:
		s.upload(k, student.Identity)
	case len(s.retries) > 0:
		pick(s.random, s.retries...)()
		s.outcomes["retry"]++
	}
}

// call sends a request and checks its status. It saves a successful request to retry later, when it must give the same
// response and change nothing.
func (s *simulation) call(what string, k cardKey, want codes.Code, send func(requestID string) (proto.Message, error)) {
	s.requests++
	id := fmt.Sprint(what, "-", s.requests)
	first, err := send(id)
	require.Equalf(s.t, want.String(), status.Code(err).String(), "%s on %+v: %v", id, k, err)
	s.outcomes[what+" "+want.String()]++
	if err != nil {
		return
	}
	s.retries = append(s.retries, func() {
		again, err := send(id)
		require.NoErrorf(s.t, err, "retry of %s", id)
		require.Truef(s.t, proto.Equal(first, again), "%s gave\n%v\nand its retry\n%v", id, first, again)
	})
}

func (s *simulation) create(k cardKey) {
	item, placed := s.randomItem(), s.randomPlacement()
	r := randomReading(s.random, item)
	s.call("create", k, s.cards[k].create(item, r, placed), func(id string) (proto.Message, error) {
		value, status := r.toProto()
		return pb.NewResultServiceClient(s.Admin).CreateResult(s.t.Context(), &pb.CreateResultRequest{
			CampaignId: k.Campaign, StudentId: k.Student, Item: item, Value: value, Status: status, RequestId: id,
			Placement: &pb.Placement{SchoolId: placed.School, Grade: placed.Grade, ClassName: placed.Class, Sex: placed.Sex},
		})
	})
}

func (s *simulation) correct(k cardKey) {
	item := s.randomItem()
	r, version := randomReading(s.random, item), s.sometimesStale(s.cards[k].Results[item].Version)
	s.call("correct", k, s.cards[k].correct(item, version, r), func(id string) (proto.Message, error) {
		value, status := r.toProto()
		return pb.NewResultServiceClient(s.Admin).CorrectResult(s.t.Context(), &pb.CorrectResultRequest{
			DataId: s.dataID(k, item), Version: version, Value: value, Status: status, RequestId: id,
		})
	})
}

func (s *simulation) delete(k cardKey) {
	item := s.randomItem()
	version := s.sometimesStale(s.cards[k].Results[item].Version)
	s.call("delete", k, s.cards[k].correct(item, version, reading{Status: deleted}), func(id string) (proto.Message, error) {
		return pb.NewResultServiceClient(s.Admin).DeleteResult(s.t.Context(), &pb.DeleteResultRequest{
			DataId: s.dataID(k, item), Version: version, RequestId: id,
		})
	})
}

func (s *simulation) move(k cardKey) {
	to, revision := s.randomPlacement(), s.sometimesStale(s.cards[k].Revision)
	s.call("move", k, s.cards[k].move(revision, to), func(id string) (proto.Message, error) {
		return pb.NewScorecardServiceClient(s.Admin).CorrectScorecard(s.t.Context(), &pb.CorrectScorecardRequest{
			CampaignId: k.Campaign, StudentId: k.Student, Revision: revision, RequestId: id,
			SchoolId: &to.School, Grade: &to.Grade, ClassName: &to.Class, Sex: &to.Sex,
		})
	})
}

func (s *simulation) remove(k cardKey) {
	revision := s.sometimesStale(s.cards[k].Revision)
	s.call("remove", k, s.cards[k].remove(revision), func(id string) (proto.Message, error) {
		return pb.NewScorecardServiceClient(s.Admin).DeleteScorecard(s.t.Context(), &pb.DeleteScorecardRequest{
			CampaignId: k.Campaign, StudentId: k.Student, Revision: revision, RequestId: id,
		})
	})
}

func (s *simulation) upload(k cardKey, identity fitness.Identity) {
	placed, overwrite := s.randomPlacement(), oneIn(s.random, 3)
	row := fitness.Enrolment{Identity: identity, Placement: fitness.Placement{Grade: fitness.Grade(placed.Grade), Class: placed.Class, Sex: fitness.Sex(placed.Sex)}}
	readings := map[string]reading{}
	for _, item := range []string{height, weight, jump} {
		if r := randomReading(s.random, item); !oneIn(s.random, 5) {
			readings[item] = r
			row.Readings = append(row.Readings, s.toFitnessReading(item, r))
		}
	}
	outcomes, err := s.Importer.WriteBatch(s.t.Context(), importer.Batch{
		Campaign: fitness.CampaignID(k.Campaign), School: s.school(placed.School), Rows: []fitness.Enrolment{row}, Overwrite: overwrite,
		Scope: scope.System("test"),
	})
	require.NoError(s.t, err)
	accepted := s.cards[k].upload(placed, readings, overwrite)
	require.Equalf(s.t, accepted, outcomes[0].Err == nil, "upload to %+v: %v", k, outcomes[0].Err)
	s.outcomes[fmt.Sprint("upload ", accepted)]++
	if accepted && s.cards[k].Enrolled {
		s.followUpload(k, placed.School)
	}
}

// attendance is the school that a student attends, and the date of the campaign whose upload moved them there.
type attendance struct {
	school int32
	since  fitness.Date
}

// followUpload transfers a student to the school that uploaded their row, if its campaign is later than their last transfer.
func (s *simulation) followUpload(k cardKey, school int32) {
	if current := s.attends[k.Student]; current.school == school || s.dates[k.Campaign] <= current.since {
		return
	}
	s.attends[k.Student] = attendance{school, s.dates[k.Campaign]}
	for _, campaign := range s.campaigns {
		s.cards[cardKey{campaign, k.Student}].restamp()
	}
	s.outcomes["transfer"]++
}

func (s *simulation) randomItem() string { return pick(s.random, height, weight, jump) }

// randomReading chooses from only a few values, so that some writes change nothing.
func randomReading(random *rand.Rand, item string) reading {
	if oneIn(random, 10) {
		return reading{Status: pick(random, absent, exempt)}
	}
	values := map[string][]float64{height: {150, 163, 171}, weight: {43, 52.5, 68}, jump: {165, 180, 195, 210, 231}}
	return reading{measured, pick(random, values[item]...)}
}

func (s *simulation) randomPlacement() placement {
	return placement{
		School: int32(pick(s.random, s.schools...).ID), Grade: pick[int32](s.random, 7, 8),
		Class: pick(s.random, "1", "2"), Sex: pick(s.random, pb.Sex_SEX_MALE, pb.Sex_SEX_FEMALE),
	}
}

func (s *simulation) sometimesStale(current int64) int64 {
	if oneIn(s.random, 8) {
		current--
	}
	return max(current, 1)
}

func (s *simulation) school(id int32) fitness.School { return s.schools[id-int32(s.schools[0].ID)] }

func (s *simulation) dataID(k cardKey, item string) int64 {
	return int64(k.Campaign)<<39 | int64(k.Student)<<8 | int64(s.standard.ItemByCode(item).ID)
}

func (s *simulation) toFitnessReading(item string, r reading) fitness.Reading {
	return fitness.Reading{Item: s.standard.ItemByCode(item).ID, Status: fitness.Status(r.Status), Value: fitness.Hundredths(r.Value * 100)}
}

func (r reading) toProto() (*float64, pb.ResultStatus) {
	if r.Status == measured {
		return &r.Value, 0
	}
	return nil, r.Status
}
