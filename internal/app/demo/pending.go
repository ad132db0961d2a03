package demo

import (
	"bytes"
	"context"
	"fmt"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/students/transfers"
	"github.com/fitledger/fitledger/store"
)

const retakes = 6

// addPendingWork gives the first school's teacher something to act on: a transfer request to answer, an import that can
// be reverted, and a duplicate student whom that import created. It does nothing once the school has an import.
func addPendingWork(ctx context.Context, a *app.App, campaign fitness.CampaignID, schools []fitness.School) error {
	school, otherMiddleSchool := schools[0], schools[3]
	imports, err := a.Jobs.List(ctx, Scope, jobs.Job{Kind: importer.Kind, School: school.ID}, 0, 1)
	if err != nil || len(imports) > 0 {
		return err
	}
	class := roster(0, years-1)[classesPerGrade*classSize:][:classSize] // the first class of the second grade
	if err := requestTransfer(ctx, a.Transfers, campaign, otherMiddleSchool, class[classSize-1]); err != nil {
		return err
	}
	options := &pb.ImportOptions{CampaignId: int32(campaign), SchoolCode: school.Code, FileName: "retakes.csv"}
	job, err := a.Importer.Submit(ctx, Scope, options, retakeFile(class[:retakes]))
	if err != nil {
		return err
	}
	return a.Jobs.Watch(ctx, Scope, job.ID, func(job jobs.Job) error {
		if job.State == store.JobFailed {
			return fmt.Errorf("the demo's import, job %d, failed", job.ID)
		}
		return nil
	})
}

func requestTransfer(ctx context.Context, service *transfers.Service, campaign fitness.CampaignID, to fitness.School, student fitness.Enrolment) error {
	outcomes, err := service.Request(ctx, Scope, transfers.Request{
		Campaign: campaign, School: to.ID, Reason: "The family has moved.", ID: "demo",
		Candidates: []transfers.Candidate{{Identity: student.Identity, Class: "8C"}},
	})
	if err != nil {
		return err
	}
	return outcomes[0].Err
}

// retakeFile returns a CSV file of new long jumps. The last row's number is mistyped.
func retakeFile(students []fitness.Enrolment) *bytes.Buffer {
	file := bytes.NewBufferString("student_no,name,grade,class,sex,standing_long_jump\n")
	for i, student := range students {
		if i == len(students)-1 {
			student.NationalNo += "X"
		}
		sex := map[fitness.Sex]string{fitness.Male: "M", fitness.Female: "F"}[student.Sex]
		fmt.Fprintf(file, "%s,%s,%d,%s,%s,%d\n", student.NationalNo, student.Name, student.Grade, student.Class, sex, 181+3*i)
	}
	return file
}
