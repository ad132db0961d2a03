package server

import (
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// addItemRules adds the tables to each cohort that matches the request's sex and grade.
func addItemRules(message *pb.Standard, std *fitness.Standard, req *pb.GetStandardRequest) error {
	grade, gradeErr := gradeOf(req.GetGrade())
	sex, sexErr := sexOf(req.GetSex())
	for _, cohort := range message.GetCohorts() {
		cohortSex, cohortGrade := fitness.Sex(cohort.GetSex()), fitness.Grade(cohort.GetGrade())
		if (sex == 0 || sex == cohortSex) && (grade == 0 || grade == cohortGrade) {
			cohort.ItemRules = lists.Map(std.ItemRules(cohortSex, cohortGrade), itemRuleProto)
		}
	}
	return apperr.First(gradeErr, sexErr)
}

func itemRuleProto(rule fitness.ItemRule) *pb.ItemRule {
	stepProto := func(step fitness.Step) *pb.ScoreStep {
		return &pb.ScoreStep{Threshold: step.Threshold.Float(), Points: step.Points.Float()}
	}
	return &pb.ItemRule{
		Item: rule.Item.Code, Weight: rule.Weight.Float(), Scores: lists.Map(rule.Scores, stepProto), Bonuses: lists.Map(rule.Bonuses, stepProto),
		Ranges: lists.Map(rule.Ranges, func(r fitness.ValueRange) *pb.ScoreRange {
			message := &pb.ScoreRange{Band: r.Band, Score: r.Score.Float()}
			if r.UpTo != nil {
				message.MaxValue = new(r.UpTo.Float())
			}
			return message
		}),
	}
}
