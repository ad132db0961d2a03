//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// killsDuringCorrections each start some work in a new school, and kill the server while it is under way.
func (w *workload) killsDuringCorrections() []fault {
	return []fault{
		{"kill the server during a revert", w.killDuringRevert},
		{"kill the server during a merge", w.killDuringMerge},
		{"kill the server during a submission", w.killDuringSubmission},
	}
}

// killSoon kills and restarts the server. The delay only varies the point of the work that is hit; no check depends on it.
func (w *workload) killSoon() {
	time.Sleep(time.Duration(w.random.IntN(40_000)) * time.Microsecond)
	w.restart()
}

func (w *workload) mustRetry(what string, call func(context.Context) error) {
	w.t.Helper()
	require.True(w.t, w.retry(what, call), what)
}

// checkNowAndAtEnd runs a check twice, so that a later fault cannot undo what it found.
func (w *workload) checkNowAndAtEnd(check func()) {
	check()
	w.finalChecks = append(w.finalChecks, check)
}

func (w *workload) newSchoolFile(rows int) schoolFile {
	return schoolFile{w.correctionCampaign, fmt.Sprint("C", len(w.finalChecks)), rows, fileJump}
}

func (w *workload) importAndAwait(file schoolFile) *pb.Job {
	var id int64
	w.mustRetry("upload", func(ctx context.Context) (err error) {
		id, err = w.upload(ctx, file)
		return err
	})
	return w.awaitSuccess(id)
}

func (w *workload) scorecardsOf(school int32) (cards []*pb.Scorecard) {
	w.mustRetry("list a school", func(ctx context.Context) error {
		page, err := w.scorecards.ListScorecards(ctx, &pb.ListScorecardsRequest{CampaignId: w.correctionCampaign, SchoolId: school, PageSize: 1000})
		cards = page.GetScorecards()
		return err
	})
	return cards
}

func resultOf(card *pb.Scorecard, item string) *pb.Result {
	for _, result := range card.GetResults() {
		if result.GetItem() == item {
			return result
		}
	}
	return nil
}

func (w *workload) killDuringRevert() {
	file := w.newSchoolFile(300)
	w.importAndAwait(file)
	file.jump += 10
	mistake := w.importAndAwait(file)
	var revert *pb.Job
	w.mustRetry("revert", func(ctx context.Context) (err error) {
		revert, err = pb.NewRevertServiceClient(w.Admin).RevertImport(ctx, &pb.RevertImportRequest{JobId: mistake.GetId()})
		return err
	})
	w.killSoon()
	w.awaitSuccess(revert.GetId())
	w.checkNowAndAtEnd(func() {
		cards := w.scorecardsOf(mistake.GetSchoolId())
		require.Len(w.t, cards, file.rows)
		for _, card := range cards {
			jump := resultOf(card, "standing_long_jump")
			require.Equal(w.t, []float64{fileJump, 3}, []float64{jump.GetValue(), float64(jump.GetVersion())}, "the value and version after a revert")
		}
	})
}

func (w *workload) killDuringMerge() {
	school := w.importAndAwait(w.newSchoolFile(2)).GetSchoolId()
	cards := w.scorecardsOf(school)
	duplicate, kept := cards[0].GetStudentId(), cards[1].GetStudentId()
	w.mustRetry("write a result", func(ctx context.Context) error {
		_, err := w.results.CreateResult(ctx, &pb.CreateResultRequest{
			CampaignId: w.correctionCampaign, StudentId: duplicate, Item: "pull_ups", Value: new(7.0), RequestId: "before the merge",
		})
		return err
	})
	var merge *pb.Job
	w.mustRetry("merge", func(ctx context.Context) (err error) {
		merge, err = w.students.MergeStudent(ctx, &pb.MergeStudentRequest{StudentId: duplicate, IntoStudentId: kept})
		return err
	})
	w.killSoon()
	w.awaitSuccess(merge.GetId())
	w.checkNowAndAtEnd(func() {
		cards := w.scorecardsOf(school)
		require.Len(w.t, cards, 1)
		require.Equal(w.t, kept, cards[0].GetStudentId())
		require.Equal(w.t, 7.0, resultOf(cards[0], "pull_ups").GetValue())
	})
}

func (w *workload) killDuringSubmission() {
	const rows = 100
	school, submissions := w.importAndAwait(w.newSchoolFile(rows)).GetSchoolId(), pb.NewSubmissionServiceClient(w.Admin)
	var submitting sync.WaitGroup
	submitting.Go(func() {
		w.retry("submit", func(ctx context.Context) error {
			_, err := submissions.SubmitSchool(ctx, &pb.SubmitSchoolRequest{CampaignId: w.correctionCampaign, SchoolId: school})
			return err
		})
	})
	w.killSoon()
	submitting.Wait()
	w.checkNowAndAtEnd(func() {
		var submission *pb.Submission
		w.mustRetry("read a submission", func(ctx context.Context) (err error) {
			submission, err = submissions.GetSubmission(ctx, &pb.GetSubmissionRequest{CampaignId: w.correctionCampaign, SchoolId: school})
			return err
		})
		require.Equal(w.t, pb.SubmissionState_SUBMISSION_STATE_SUBMITTED, submission.GetState())
		require.EqualValues(w.t, rows, submission.GetLastStep().GetEnrolledCount())
		require.False(w.t, untilAnswered(w.t.Context(), w.t, func() error {
			_, err := w.results.CreateResult(w.t.Context(), &pb.CreateResultRequest{
				CampaignId: w.correctionCampaign, StudentId: w.scorecardsOf(school)[0].GetStudentId(), Item: "pull_ups", Value: new(7.0),
			})
			return err
		}), "a submitted school takes no write")
	})
}
