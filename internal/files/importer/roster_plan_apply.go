package importer

import (
	"context"
	"slices"
	"strconv"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
)

// applyPlan makes the changes of the current school's plan that no single row makes. It runs before the school's rows,
// and may run again after a crash.
func (j *importJob) applyPlan(ctx context.Context) error {
	plan := j.plans[j.school.ID]
	isDone := j.checkpoint.PlanApplied == j.school.ID
	if plan == nil || (isDone && !j.opts.GetDryRun()) {
		return nil
	}
	// The ledger would refuse the rows, but only after the catalog's numbers have changed.
	campaign, err := j.catalog.Campaign(ctx, j.run.Job.Campaign)
	if err := apperr.First(err, ledger.CheckOpen(campaign)); err != nil {
		return err
	}
	if err := j.ledger.CheckSchoolsOpen(ctx, campaign.ID, j.school.ID); apperr.ReasonOf(err) == fitness.ReasonSchoolSubmitted {
		return nil // each of the school's rows is rejected, and says why
	} else if err != nil {
		return err
	}
	// A dry run has its new numbers only in memory, so it needs them again when it resumes.
	err = j.upload.matcher.Renumber(ctx, lists.Map(plan.Moves, func(s plannedStudent) students.NumberChange {
		return students.NumberChange{Student: s.ID, From: s.LocalNo, To: s.To}
	}))
	if err != nil || isDone {
		return err
	}
	for _, move := range plan.Moves {
		j.recordMove(move)
	}
	for batch := range slices.Chunk(plan.Missing, j.batchRows) {
		if err := j.markMissing(ctx, batch); err != nil {
			return err
		}
	}
	for _, student := range plan.Staying {
		if err := j.recordStaying(student); err != nil {
			return err
		}
	}
	if err := j.flushChanges(); err != nil {
		return err
	}
	j.checkpoint.PlanApplied = j.school.ID
	return j.save(ctx, jobs.Update{})
}

// row returns a row that names the student, for a line of the changes.
func (s plannedStudent) row() *intake.Row {
	identity := fitness.Identity{NationalNo: s.NationalNo, LocalNo: s.LocalNo, Name: s.Name}
	return &intake.Row{Enrolment: fitness.Enrolment{Identity: identity}, Sheet: s.Sheet, Line: s.Line}
}

func (j *importJob) recordMove(move plannedStudent) {
	kind, row := numberReleased, move.row()
	if move.To != "" {
		kind, row.LocalNo = numberChanged, move.To
	}
	if line := j.addChange(kind, row, move.ID); line != nil {
		line.OldValue, line.NewValue, line.Params = move.LocalNo, move.To, map[string]string{"field": "local_no"}
	}
}

// markMissing marks students as having left, unless they have changed since the plan. An edit's note is a stored format:
// the number of results that left with the student as one byte, or nothing if the student stayed.
func (j *importJob) markMissing(ctx context.Context, missing []plannedStudent) error {
	batch := j.emptyBatch()
	write := (&matchedBatch{Batch: batch}).ledgerWrite()
	write.RequestID += ":missing"
	for _, s := range missing {
		write.Edits = append(write.Edits, ledger.Edit{Student: s.ID, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
			results := card.CountResults()
			if !card.Live() || card.School != batch.School.ID || card.Grade != s.Grade || card.Class != s.Class || (results > 0 && !batch.Overwrite) {
				return nil, nil
			}
			card.Withdraw(fitness.Left, fitness.FromImport)
			return []byte{byte(results)}, nil
		}})
	}
	commit := j.ledger.Commit
	if batch.DryRun {
		commit = j.ledger.DryRun
	}
	outcomes, err := commit(ctx, write)
	for i := 0; i < len(outcomes) && err == nil; i++ {
		switch outcome := &outcomes[i]; {
		case slices.Contains([]string{fitness.ReasonStudentErased, fitness.ReasonStudentMerged, fitness.ReasonSchoolSubmitted}, apperr.ReasonOf(outcome.Err)):
		case outcome.Err != nil:
			err = outcome.Err
		case len(outcome.Note) > 0:
			j.countLeaver(int(outcome.Note[0]))
			if line := j.addChange(studentLeft, missing[i].row(), missing[i].ID); line != nil {
				line.Params = map[string]string{"results": strconv.Itoa(int(outcome.Note[0]))}
			}
		}
	}
	return err
}

func (j *importJob) recordStaying(s plannedStudent) error {
	notice := rowProblemProto(s.row(), intake.Problem{
		Code: "KEPT_MISSING_STUDENT", Option: "overwrite", Message: "the student is not in the file, but has results in this campaign, and stays on the roster",
	})
	notice.Severity = pb.ProblemSeverity_PROBLEM_SEVERITY_KEPT
	return j.addProblems(jobs.NoStudent().Student(s.ID), notice)
}

// planWarnings returns the current school's warnings about leavers and numbers.
func (j *importJob) planWarnings() (warnings []*pb.ImportWarning) {
	warn := func(count int, code, template string) {
		if count > 0 {
			warnings = append(warnings, newWarning(code, template, "count", count))
		}
	}
	if plan := j.plans[j.school.ID]; plan != nil {
		warn(plan.NeedRenumber, "RENUMBER_NEEDED",
			"rows that seem to give a known student another number: {count}; if the school has given out its numbers anew, use --renumber")
		warn(plan.PartialClasses, "CLASS_NOT_WHOLE", "classes in which nobody is marked as having left, because the file lists under half of the class: {count}")
	}
	warn(j.checkpoint.LeaversWithResults, "LEAVERS_WITH_RESULTS",
		"leavers who have results in this campaign: {count}; the results leave its reports, and come back if the student does")
	if j.opts.GetWholeRoster() && j.lacksSheet() {
		warnings = append(warnings, newWarning("ROSTER_NOT_WHOLE", "no missing student is marked as having left, because a part of the file could not be read"))
	}
	return warnings
}
