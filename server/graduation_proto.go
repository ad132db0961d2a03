package server

import (
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students/graduation"
)

// graduationRecordProto leaves out the scorecards if converter is nil.
func graduationRecordProto(record graduation.Record, converter *scorecardConverter) *pb.GraduationRecord {
	card := record.Card
	return &pb.GraduationRecord{
		StudentId: int32(card.ID.Student()), StudentNo: card.Number(), StudentName: card.Name, Placement: placementProto(card.Placement),
		SchoolCode: record.School.Code, SchoolName: record.School.Name,
		Graduation: graduationProto(record.Stage), Stage: stageProto(record.Stage, converter),
	}
}

func graduationProto(stage *fitness.StageRecord) *pb.Graduation {
	if stage == nil || stage.Graduation == nil {
		return nil
	}
	g := stage.Graduation
	return &pb.Graduation{
		Score: g.Score.Float(), Band: g.Band.Name, BandName: g.BandName.English, BandNameZh: g.BandName.Chinese,
		Level: pb.Level(g.Band.Level), Years: int32(g.Years), Final: g.Final,
		MissingYears: lists.Map(stage.MissingYears(), func(year int) int32 { return int32(year) }),
		BelowMinimum: stage.BelowMinimum(), WithholdsDiploma: stage.WithholdsDiploma(),
	}
}

// stageProto leaves out the scorecards if converter is nil.
func stageProto(stage *fitness.StageRecord, converter *scorecardConverter) *pb.StageRecord {
	if stage == nil {
		return nil
	}
	return &pb.StageRecord{
		FirstGrade: int32(stage.FirstGrade), LastGrade: int32(stage.LastGrade), Status: pb.GraduationStatus(stage.Status()),
		Years: lists.Map(stage.Years, func(year fitness.StageYear) *pb.StageYear {
			message := &pb.StageYear{
				AcademicYear: int32(year.AcademicYear), Grade: int32(year.Grade), Status: pb.StageYearStatus(year.Status),
				Hidden: year.Hidden, CampaignName: year.CampaignName, SchoolName: year.SchoolName,
			}
			if year.Card != nil && year.Status == fitness.YearCounted {
				message.Total = new(year.Total().Float())
			}
			if year.Card != nil && converter != nil {
				message.Scorecard = converter.scorecard(year.Card)
			}
			return message
		}),
	}
}
