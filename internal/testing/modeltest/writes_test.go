package modeltest_test

import (
	"fmt"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
)

// write makes one random write to the server and the model, which must agree on its outcome.
func (w *world) write(among []fitness.Student) {
	student := pick(w.random, among...)
	k := key{pick(w.random, w.campaigns...), int32(student.ID)}
	switch n := w.random.IntN(100); {
	case n < 25:
		w.create(k)
	case n < 50:
		w.correct(k)
	case n < 60:
		w.delete(k)
	case n < 70:
		w.move(k)
	case n < 74:
		w.remove(k)
	case n < 82:
		w.upload(k, student.Identity)
	case len(w.retries) > 0:
		pick(w.random, w.retries...)()
		w.outcomes["retry"]++
	}
}

// call sends a request, and keeps it to be retried later, when it must give the same answer and change nothing.
func (w *world) call(what string, k key, want codes.Code, send func(requestID string) (proto.Message, error)) {
	w.requests++
	id := fmt.Sprint(what, "-", w.requests)
	first, err := send(id)
	require.Equalf(w.t, want.String(), status.Code(err).String(), "%s on %+v: %v", id, k, err)
	w.outcomes[what+" "+want.String()]++
	if err != nil {
		return
	}
	w.retries = append(w.retries, func() {
		again, err := send(id)
		require.NoErrorf(w.t, err, "retry of %s", id)
		require.Truef(w.t, proto.Equal(first, again), "%s gave\n%v\nand its retry\n%v", id, first, again)
	})
}

func (w *world) create(k key) {
	item, at := w.anyItem(), w.anyPlace()
	r := w.anyReading(item)
	w.call("create", k, w.cards[k].create(item, r, at), func(id string) (proto.Message, error) {
		value, status := r.onTheWire()
		return pb.NewResultServiceClient(w.Admin).CreateResult(w.t.Context(), &pb.CreateResultRequest{
			CampaignId: k.Campaign, StudentId: k.Student, Item: item, Value: value, Status: status, RequestId: id,
			Placement: &pb.Placement{SchoolId: at.School, Grade: at.Grade, ClassName: at.Class, Sex: at.Sex},
		})
	})
}

func (w *world) correct(k key) {
	item := w.anyItem()
	r, version := w.anyReading(item), w.perhapsStale(w.cards[k].Results[item].Version)
	w.call("correct", k, w.cards[k].correct(item, version, r), func(id string) (proto.Message, error) {
		value, status := r.onTheWire()
		return pb.NewResultServiceClient(w.Admin).CorrectResult(w.t.Context(), &pb.CorrectResultRequest{
			DataId: w.dataID(k, item), Version: version, Value: value, Status: status, RequestId: id,
		})
	})
}

func (w *world) delete(k key) {
	item := w.anyItem()
	version := w.perhapsStale(w.cards[k].Results[item].Version)
	w.call("delete", k, w.cards[k].correct(item, version, reading{Status: deleted}), func(id string) (proto.Message, error) {
		return pb.NewResultServiceClient(w.Admin).DeleteResult(w.t.Context(), &pb.DeleteResultRequest{
			DataId: w.dataID(k, item), Version: version, RequestId: id,
		})
	})
}

func (w *world) move(k key) {
	to, revision := w.anyPlace(), w.perhapsStale(w.cards[k].Revision)
	w.call("move", k, w.cards[k].move(revision, to), func(id string) (proto.Message, error) {
		return pb.NewScorecardServiceClient(w.Admin).CorrectScorecard(w.t.Context(), &pb.CorrectScorecardRequest{
			CampaignId: k.Campaign, StudentId: k.Student, Revision: revision, RequestId: id,
			SchoolId: &to.School, Grade: &to.Grade, ClassName: &to.Class, Sex: &to.Sex,
		})
	})
}

func (w *world) remove(k key) {
	revision := w.perhapsStale(w.cards[k].Revision)
	w.call("remove", k, w.cards[k].remove(revision), func(id string) (proto.Message, error) {
		return pb.NewScorecardServiceClient(w.Admin).DeleteScorecard(w.t.Context(), &pb.DeleteScorecardRequest{
			CampaignId: k.Campaign, StudentId: k.Student, Revision: revision, RequestId: id,
		})
	})
}

func (w *world) upload(k key, identity fitness.Identity) {
	at, overwrite := w.anyPlace(), oneIn(w.random, 3)
	row := fitness.Enrolment{Identity: identity, Placement: fitness.Placement{Grade: fitness.Grade(at.Grade), Class: at.Class, Sex: fitness.Sex(at.Sex)}}
	readings := map[string]reading{}
	for _, item := range []string{height, weight, jump} {
		if r := w.anyReading(item); !oneIn(w.random, 5) {
			readings[item] = r
			row.Readings = append(row.Readings, w.stored(item, r))
		}
	}
	outcomes, err := w.Ledger.Import(w.t.Context(), ledger.Import{
		Campaign: fitness.CampaignID(k.Campaign), School: w.school(at.School), Rows: []fitness.Enrolment{row}, Overwrite: overwrite,
		Audit: fitness.Audit{Actor: "test", Cause: fitness.ByImport},
	})
	require.NoError(w.t, err)
	accepted := w.cards[k].upload(at, readings, overwrite)
	require.Equalf(w.t, accepted, outcomes[0].Err == nil, "upload to %+v: %v", k, outcomes[0].Err)
	w.outcomes[fmt.Sprint("upload ", accepted)]++
}

func (w *world) anyItem() string { return pick(w.random, height, weight, jump) }

// anyReading has few values to choose from, so that some writes change nothing.
func (w *world) anyReading(item string) reading {
	if oneIn(w.random, 10) {
		return reading{Status: pick(w.random, absent, exempt)}
	}
	values := map[string][]float64{height: {150, 163, 171}, weight: {43, 52.5, 68}, jump: {165, 180, 195, 210, 231}}
	return reading{measured, pick(w.random, values[item]...)}
}

func (w *world) anyPlace() place {
	return place{
		School: int32(pick(w.random, w.schools...).ID), Grade: pick[int32](w.random, 7, 8),
		Class: pick(w.random, "1", "2"), Sex: pick(w.random, pb.Sex_SEX_MALE, pb.Sex_SEX_FEMALE),
	}
}

func (w *world) perhapsStale(current int64) int64 {
	if oneIn(w.random, 8) {
		current--
	}
	return max(current, 1)
}

func (w *world) school(id int32) fitness.School { return w.schools[id-int32(w.schools[0].ID)] }

func (w *world) dataID(k key, item string) int64 {
	return int64(k.Campaign)<<39 | int64(k.Student)<<8 | int64(w.standard.ItemByCode(item).ID)
}

func (w *world) stored(item string, r reading) fitness.Reading {
	return fitness.Reading{Item: w.standard.ItemByCode(item).ID, Status: fitness.Status(r.Status), Value: fitness.Hundredths(r.Value * 100)}
}

func (r reading) onTheWire() (*float64, pb.ResultStatus) {
	if r.Status == measured {
		return &r.Value, 0
	}
	return nil, r.Status
}
