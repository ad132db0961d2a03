package demo

import (
	"bytes"
	"context"
	"fmt"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/students/transfers"
)

const retakes = 6

// addPendingWork gives the demo's teacher something to act on: a transfer request to answer, an import that can be
// reverted, and a duplicate student whom that import created.
func (l *loader) addPendingWork(ctx context.Context) error {
	campaign := campaignOf(thisYear)
	class := roster(teachersSchool, thisYear)[classesPerGrade*classSize:][:classSize] // the first class of the second grade
	if err := requestTransfer(ctx, l.Transfers, campaign, l.schools[returnedSchool], class[classSize-1]); err != nil {
		return err
	}
	options := &pb.ImportOptions{CampaignId: int32(campaign), SchoolCode: l.schools[teachersSchool].Code, FileName: "retakes.csv", Retake: true}
	job, err := l.Importer.Submit(ctx, Scope, options, retakeFile(class[:retakes]))
	if err != nil {
		return err
	}
	return l.awaitJob(ctx, job.ID)
}

func requestTransfer(ctx context.Context, service *transfers.Service, campaign fitness.CampaignID, to fitness.School, s student) error {
	outcomes, err := service.Request(ctx, Scope, transfers.Request{
		Campaign: campaign, School: to.ID, Reason: "The family has moved.", ID: requestID,
		Candidates: []transfers.Candidate{{Identity: s.Identity, Class: "8C"}},
	})
	if err != nil {
		return err
	}
	return outcomes[0].Err
}

// retakeFile returns a CSV file of new long jumps. The last row's number is mistyped.
func retakeFile(students []student) *bytes.Buffer {
	file := bytes.NewBufferString("student_no,name,grade,class,sex,standing_long_jump\n")
	for i, s := range students {
		if i == len(students)-1 {
			s.NationalNo += "X"
		}
		fmt.Fprintf(file, "%s,%s,%d,%s,%s,%d\n", s.NationalNo, s.Name, s.Grade, s.Class, s.Sex, 181+3*i)
	}
	return file
}
