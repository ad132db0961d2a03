package modeltest_test

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

const backfillLines = 25

// line is one line of a backfill's file.
type line struct {
	reading
	item    string
	version int64
	at      place
}

// backfill applies a file's lines for this scorecard, and counts what became of them.
func (c *card) backfill(lines []line, counts map[string]int32) {
	c.change(func() {
		for _, l := range lines {
			held, at := c.Results[l.item], cmp.Or(c.Place, l.at)
			switch {
			case (!c.Enrolled && c.Revision > 0) || at.School != l.at.School:
				counts["conflict"]++
			case held.Version == l.version && held.reading == l.reading:
				counts["unchanged"]++
			case held.Version >= l.version, at.Grade != l.at.Grade, at.Sex != l.at.Sex,
				held.Version > 0 && c.writer[l.item] != pb.ResultSource_RESULT_SOURCE_BACKFILL:
				counts["conflict"]++
			default:
				counts["applied"]++
				c.Enrolled, c.Place = true, at
				c.Results[l.item], c.writer[l.item] = result{reading: l.reading, Version: l.version}, pb.ResultSource_RESULT_SOURCE_BACKFILL
			}
		}
	})
}

// backfill runs a random file, whose versions are in no order, as a job.
func (w *world) backfill() {
	campaign := pick(w.random, w.campaigns...)
	file := []byte("student_no,name,school,grade,class,sex,item,value,status,version\n")
	lines := map[key][]line{}
	for range backfillLines {
		student := pick(w.random, w.students...)
		k := key{campaign, int32(student.ID)}
		l := line{item: w.anyItem(), at: w.anyPlace()}
		l.reading, l.version = w.anyReading(l.item), max(1, w.cards[k].Results[l.item].Version+w.random.Int64N(5)-1)
		if oneIn(w.random, 6) {
			l.reading = reading{Status: deleted}
		}
		if !oneIn(w.random, 8) {
			l.at = cmp.Or(w.cards[k].Place, l.at)
		}
		value := ""
		if l.Status == measured {
			value = fmt.Sprint(l.Value)
		}
		file = fmt.Appendf(file, "%s,%s,%s,%d,%s,%.1s,%s,%s,%s,%d\n", student.NationalNo, student.Name, w.school(l.at.School).Code, l.at.Grade, l.at.Class,
			strings.TrimPrefix(l.at.Sex.String(), "SEX_"), l.item, value, strings.TrimPrefix(l.Status.String(), "RESULT_STATUS_"), l.version)
		lines[k] = append(lines[k], l)
	}
	want := map[string]int32{"applied": 0, "unchanged": 0, "conflict": 0}
	for k, own := range lines {
		w.cards[k].backfill(own, want)
	}

	got := w.runBackfill(campaign, file)
	require.Equalf(w.t, want, map[string]int32{"applied": got.GetLinesApplied(), "unchanged": got.GetLinesUnchanged(), "conflict": got.GetLinesInConflict()}, "%s", file)
	for outcome, n := range want {
		w.outcomes["backfill "+outcome] += int(n)
	}
}

func (w *world) runBackfill(campaign int32, file []byte) *pb.BackfillDetails {
	stream, err := pb.NewBackfillServiceClient(w.Admin).CreateBackfill(w.t.Context())
	require.NoError(w.t, err)
	require.NoError(w.t, stream.Send(&pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Options{Options: &pb.BackfillOptions{CampaignId: campaign}}}))
	require.NoError(w.t, stream.Send(&pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Chunk{Chunk: file}}))
	job, err := stream.CloseAndRecv()
	require.NoError(w.t, err)

	// Once it has written everything it waits for the outboxes to empty.
	await := func(reached func() bool) {
		require.EventuallyWithT(w.t, func(t *assert.CollectT) {
			job, err = pb.NewJobServiceClient(w.Admin).GetJob(w.t.Context(), &pb.GetJobRequest{JobId: job.GetId()})
			require.NoError(t, err)
			require.True(t, job.GetEndTime() != nil || reached())
		}, time.Minute, 5*time.Millisecond)
	}
	await(func() bool { return job.GetProgress().GetStage() == "publishing" })
	w.network.collect()
	await(func() bool { return false })
	require.Equal(w.t, pb.JobState_JOB_STATE_SUCCEEDED, job.GetState(), "%v", job)
	return job.GetBackfill()
}
