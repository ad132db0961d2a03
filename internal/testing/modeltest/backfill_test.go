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

const linesPerBackfill = 25

// backfillLine is one line of a backfill file.
type backfillLine struct {
	reading
	item    string
	version int64
	placed  placement
}

// backfill applies a file's lines for this scorecard, and counts the outcomes.
func (c *card) backfill(lines []backfillLine, counts map[string]int32) {
	c.change(func() {
		for _, l := range lines {
			stored, placed := c.Results[l.item], cmp.Or(c.Placement, l.placed)
			switch {
			case (!c.Enrolled && c.Revision > 0) || placed.School != l.placed.School:
				counts["conflict"]++
			case stored.Version == l.version && stored.reading == l.reading:
				counts["unchanged"]++
			case stored.Version >= l.version, placed.Grade != l.placed.Grade, placed.Sex != l.placed.Sex,
				stored.Version > 0 && c.writer[l.item] != pb.ResultSource_RESULT_SOURCE_BACKFILL:
				counts["conflict"]++
			default:
				counts["applied"]++
				c.Enrolled, c.Placement = true, placed
				c.Results[l.item], c.writer[l.item] = result{reading: l.reading, Version: l.version}, pb.ResultSource_RESULT_SOURCE_BACKFILL
			}
		}
	})
}

// backfill makes a random file with versions in no particular order, and applies it to both the server and the model.
func (s *simulation) backfill() {
	campaign := pick(s.random, s.campaigns...)
	file := []byte("student_no,name,school,grade,class,sex,item,value,status,version\n")
	lines := map[cardKey][]backfillLine{}
	for range linesPerBackfill {
		student := pick(s.random, s.students...)
		k := cardKey{campaign, int32(student.ID)}
		l := backfillLine{item: s.randomItem(), placed: s.randomPlacement()}
		l.reading, l.version = randomReading(s.random, l.item), max(1, s.cards[k].Results[l.item].Version+s.random.Int64N(5)-1)
		if oneIn(s.random, 6) {
			l.reading = reading{Status: deleted}
		}
		if !oneIn(s.random, 8) {
			l.placed = cmp.Or(s.cards[k].Placement, l.placed)
		}
		value := ""
		if l.Status == measured {
			value = fmt.Sprint(l.Value)
		}
		file = fmt.Appendf(file, "%s,%s,%s,%d,%s,%.1s,%s,%s,%s,%d\n", student.NationalNo, student.Name, s.school(l.placed.School).Code, l.placed.Grade, l.placed.Class,
			strings.TrimPrefix(l.placed.Sex.String(), "SEX_"), l.item, value, strings.TrimPrefix(l.Status.String(), "RESULT_STATUS_"), l.version)
		lines[k] = append(lines[k], l)
	}
	want := map[string]int32{"applied": 0, "unchanged": 0, "conflict": 0}
	for k, cardLines := range lines {
		s.cards[k].backfill(cardLines, want)
	}

	got := s.runBackfill(campaign, file)
	require.Equalf(s.t, want, map[string]int32{"applied": got.GetLinesApplied(), "unchanged": got.GetLinesUnchanged(), "conflict": got.GetLinesInConflict()}, "%s", file)
	for outcome, n := range want {
		s.outcomes["backfill "+outcome] += int(n)
	}
}

func (s *simulation) runBackfill(campaign int32, file []byte) *pb.BackfillDetails {
	stream, err := pb.NewBackfillServiceClient(s.Admin).CreateBackfill(s.t.Context())
	require.NoError(s.t, err)
	require.NoError(s.t, stream.Send(&pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Options{Options: &pb.BackfillOptions{CampaignId: campaign}}}))
	require.NoError(s.t, stream.Send(&pb.CreateBackfillRequest{Part: &pb.CreateBackfillRequest_Chunk{Chunk: file}}))
	job, err := stream.CloseAndRecv()
	require.NoError(s.t, err)

	// After its last write, the job waits for the outboxes to empty. The relay is not running, so the test must empty
	// them.
	await := func(reached func() bool) {
		require.EventuallyWithT(s.t, func(t *assert.CollectT) {
			job, err = pb.NewJobServiceClient(s.Admin).GetJob(s.t.Context(), &pb.GetJobRequest{JobId: job.GetId()})
			require.NoError(t, err)
			require.True(t, job.GetEndTime() != nil || reached())
		}, waitTimeout, 5*time.Millisecond)
	}
	await(func() bool { return job.GetProgress().GetStage() == "publishing" })
	s.network.collect()
	await(func() bool { return false })
	require.Equal(s.t, pb.JobState_JOB_STATE_SUCCEEDED, job.GetState(), "%v", job)
	return job.GetBackfill()
}
