package server

import (
	"cmp"
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	fp "github.com/fitledger/fitledger/internal/platform/fingerprint"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/internal/students/merge"
)

func (s *studentService) PreviewStudentMerge(ctx context.Context, req *pb.PreviewStudentMergeRequest) (*pb.StudentMergePreview, error) {
	plan, err := s.merger.Preview(ctx, callerOf(ctx), fitness.StudentID(req.GetStudentId()), fitness.StudentID(req.GetIntoStudentId()))
	if err != nil {
		return nil, err
	}
	converter := newScorecardConverter(ctx, s.standards)
	preview := &pb.StudentMergePreview{
		Student: studentProto(plan.Source), Into: studentProto(plan.Target), Merged: studentProto(plan.Merged),
		Campaigns: lists.Map(plan.Campaigns, converter.mergeCampaign),
	}
	return preview, converter.err
}

func (c *scorecardConverter) mergeCampaign(plan merge.CampaignPlan) *pb.MergeCampaign {
	result := func(card *fitness.Scorecard, item fitness.ItemID) *pb.Result {
		return c.resultWithoutSubject(card, card.Result(item))
	}
	message := &pb.MergeCampaign{
		CampaignId: int32(plan.Campaign.ID), CampaignName: plan.Campaign.Name, Locked: plan.Campaign.Locked,
		Placement:    placementProto(plan.Source.Placement),
		MovedResults: lists.Map(plan.Moved, func(item fitness.ItemID) *pb.Result { return result(&plan.Source, item) }),
		Conflicts: lists.Map(plan.Conflicts, func(item fitness.ItemID) *pb.MergeConflict {
			return &pb.MergeConflict{Item: c.itemCode(&plan.Source, item), StudentResult: result(&plan.Source, item), IntoResult: result(&plan.Target, item)}
		}),
	}
	if plan.Target.Live() {
		message.IntoPlacement = placementProto(plan.Target.Placement)
	}
	return message
}

func (s *studentService) MergeStudent(ctx context.Context, req *pb.MergeStudentRequest) (*pb.Job, error) {
	return jobResponse(s.merger.Submit(ctx, callerOf(ctx), &pb.MergeDetails{
		StudentId: req.GetStudentId(), IntoStudentId: req.GetIntoStudentId(),
		Choices: req.GetChoices(), Keep: req.GetKeep(), IncludeLocked: req.GetIncludeLocked(),
	}))
}

func (s *studentService) ListDuplicateStudents(ctx context.Context, req *pb.ListDuplicateStudentsRequest) (*pb.ListDuplicateStudentsResponse, error) {
	caller, school := callerOf(ctx), fitness.SchoolID(req.GetSchoolId())
	found, next, err := readPage(req, pagetoken.For("ListDuplicateStudents", fp.Int("school", cmp.Or(school, caller.Limit().School))),
		func(after students.DuplicatePosition, limit int) ([]students.Duplicate, error) {
			return s.students.Duplicates(ctx, caller, school, after, limit)
		},
		(*students.Duplicate).Position)
	return &pb.ListDuplicateStudentsResponse{NextPageToken: next, Duplicates: lists.Map(found, func(d students.Duplicate) *pb.DuplicateStudents {
		return &pb.DuplicateStudents{Student: studentProto(d.Newer), Other: studentProto(d.Older), Reason: pb.DuplicateReason(d.Reason)}
	})}, err
}
