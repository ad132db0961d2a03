//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// submissionMarker is every submission's reason, so a proxy can recognize its transaction.
const submissionMarker = "racing-submission"

// In each round, writers change one school until they are refused, while the school submits and a server is killed. The first
// reading of the school after it shows as submitted must have every acknowledged write, and no other.
func TestWriteThatRacesASubmissionIsIncludedOrRefused(t *testing.T) {
	t.Parallel()
	for _, engine := range testenv.Engines(t) {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(testenv.Seed(t, 1, "./e2e/faults"), 0))
			cfg := proctest.Config()
			cfg.Catalog, cfg.ClickHouse.DSN = engine.NewDatabase(t), testenv.ClickHouse(t)
			cfg.Shards = []config.Database{{Name: "first", DSN: engine.NewDatabase(t)}, {Name: "second", DSN: engine.NewDatabase(t)}}
			var catalog, shard *proctest.Proxy
			submitterConfig := cfg
			if engine.Name != testenv.SQLite.Name {
				catalog, shard = proctest.StartProxy(t, cfg.Catalog), proctest.StartProxy(t, cfg.Shards[1].DSN)
				submitterConfig.Catalog, submitterConfig.Shards = catalog.DSN, []config.Database{cfg.Shards[0], {Name: "second", DSN: shard.DSN}}
			}
			r := &submissionRace{submitter: startFixture(t, submitterConfig)}
			// A second server learns of the submission only from the shards. SQLite allows only one.
			if r.writer = r.submitter; catalog != nil {
				r.writer = startFixture(t, cfg)
			}
			r.counters = r.writer.addCounters(r.writer.addStudents(6))

			r.round(func() {})
			for _, victim := range []*fixture{r.submitter, r.writer} {
				r.round(func() {
					// The delay only varies the point of the submission that the kill hits. No check depends on it.
					time.Sleep(time.Duration(random.IntN(15_000)) * time.Microsecond)
					victim.restart()
				})
			}
			if catalog != nil {
				// The proxy delivers the COMMIT after the server has died, so the school is closed and no shard knows.
				killed := catalog.BeforeCommit(submissionMarker, r.submitter.Kill)
				r.round(func() { await(t, "the submission's COMMIT", killed); r.submitter.restart() })
			}
			r.writer.reconcile(r.counters[0].campaign)
		})
	}
}

// submissionRace has a server that submits school 1, and one that takes its writes.
type submissionRace struct {
	submitter, writer *fixture
	counters          []*counter
	// newcomers counts the students who were enrolled during the rounds, each with one result.
	newcomers int32
}

// round runs fault while the school submits.
func (r *submissionRace) round(fault func()) {
	t, campaign := r.submitter.t, r.counters[0].campaign
	client := pb.NewSubmissionServiceClient(r.submitter.Admin)
	ctx, cancel := context.WithTimeout(t.Context(), waitTimeout)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()

	var acknowledged atomic.Int64
	running.Go(func() { r.writeUntilRefused(ctx, &acknowledged, r.enrolNewcomer(ctx)) })
	for _, c := range r.counters {
		running.Go(func() { r.writeUntilRefused(ctx, &acknowledged, func() error { return r.writer.step(ctx, c) }) })
	}
	require.Eventually(t, func() bool { return acknowledged.Load() >= 20 }, waitTimeout, time.Millisecond)

	var atSubmission []*pb.Scorecard
	var submission *pb.Submission
	running.Go(func() {
		untilAnswered(ctx, t, func() error {
			response, err := client.SubmitSchool(ctx, &pb.SubmitSchoolRequest{CampaignId: campaign, SchoolId: 1, Reason: submissionMarker})
			submission = response.GetSubmission()
			return err
		})
		for _, c := range r.counters {
			untilAnswered(ctx, t, func() error {
				card, err := r.submitter.scorecards.GetScorecard(ctx, &pb.GetScorecardRequest{CampaignId: campaign, StudentId: c.student})
				if err == nil {
					atSubmission = append(atSubmission, card)
				}
				return err
			})
		}
	})
	fault()
	running.Wait()

	require.Equal(t, pb.SubmissionState_SUBMISSION_STATE_SUBMITTED, submission.GetState())
	require.Len(t, atSubmission, len(r.counters))
	for i, c := range r.counters {
		c.check(t, atSubmission[i])
		r.writer.checkShard(c)
	}
	counted, counters := submission.GetLastStep(), int32(len(r.counters))
	require.Equal(t, []int32{counters + r.newcomers, 2*counters + r.newcomers}, []int32{counted.GetEnrolledCount(), counted.GetResultCount()})
	now, err := client.SubmitSchool(ctx, &pb.SubmitSchoolRequest{CampaignId: campaign, SchoolId: 1, DryRun: true})
	require.NoError(t, err)
	require.Equal(t, counted.GetResultCount(), now.GetCheck().GetResultCount(), "a refused write is not stored")

	_, err = client.ReturnSubmission(ctx, &pb.ReturnSubmissionRequest{CampaignId: campaign, SchoolId: 1, Number: submission.GetNumber(), Reason: "again"})
	require.NoError(t, err)
}

// enrolNewcomer returns a write that enrols one more student. After a failure, it repeats the same request.
func (r *submissionRace) enrolNewcomer(ctx context.Context) func() error {
	var student *pb.Student
	return func() (err error) {
		if student == nil {
			if student, err = r.writer.students.CreateStudent(ctx, &pb.CreateStudentRequest{SchoolId: 1, LocalNo: fmt.Sprint(rand.Uint64())}); err != nil {
				return err
			}
		}
		_, err = r.writer.results.CreateResult(ctx, &pb.CreateResultRequest{
			CampaignId: r.counters[0].campaign, StudentId: student.GetId(), Item: "pull_ups", Value: new(5.0), RequestId: "enrol",
			Placement: &pb.Placement{Grade: 8, ClassName: "2", Sex: pb.Sex_SEX_MALE},
		})
		if err == nil {
			student = nil
			r.newcomers++
		}
		return err
	}
}

// writeUntilRefused repeats a write that got no answer, so it learns the outcome of each one.
func (r *submissionRace) writeUntilRefused(ctx context.Context, acknowledged *atomic.Int64, write func() error) {
	for refused := false; !refused && ctx.Err() == nil; acknowledged.Add(1) {
		refused = !untilAnswered(ctx, r.writer.t, write)
	}
}

// untilAnswered repeats a call while its server is unavailable, and reports whether it succeeded. The only other answer that it
// allows is SCHOOL_SUBMITTED.
func untilAnswered(ctx context.Context, t *testing.T, call func() error) bool {
	err := call()
	for ; status.Code(err) == codes.Unavailable && ctx.Err() == nil; err = call() {
		time.Sleep(pollInterval)
	}
	assert.True(t, err == nil || reasonOf(err) == fitness.ReasonSchoolSubmitted, "%v", err)
	return err == nil
}
