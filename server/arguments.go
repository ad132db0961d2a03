package server

import (
	"context"
	"strconv"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// This file converts request fields to domain types. Each number is checked before it is converted to a narrower type,
// so that it cannot overflow into another valid value.

// callerOf returns the scope that the interceptor authenticated.
func callerOf(ctx context.Context) scope.Scope { return auth.FromContext(ctx).Scope }

// studentIDOf parses a student_id that is text. The interceptor has already replaced "me".
func studentIDOf(field string) (fitness.StudentID, error) {
	id, err := strconv.ParseInt(field, 10, 32)
	if err != nil || id <= 0 {
		return 0, apperr.InvalidField("student_id", `must be a student's id or "me"`)
	}
	return fitness.StudentID(id), nil
}

type writeRequest interface {
	GetReason() string
	GetRequestId() string
}

func requestOf(ctx context.Context, campaign fitness.CampaignID, req writeRequest) ledger.Request {
	return ledger.Request{Scope: callerOf(ctx), Campaign: campaign, Reason: req.GetReason(), ID: req.GetRequestId()}
}

func cardIDOf(campaign, student int32) (fitness.CardID, error) {
	if campaign <= 0 || fitness.CampaignID(campaign) > fitness.MaxCampaignID {
		return 0, apperr.InvalidField("campaign_id", "is not a campaign's id")
	}
	if student <= 0 {
		return 0, apperr.InvalidField("student_id", "is not a student's id")
	}
	return fitness.NewCardID(fitness.CampaignID(campaign), fitness.StudentID(student)), nil
}

func dataIDOf(field int64) (fitness.DataID, error) {
	id := fitness.DataID(field)
	if id.Card().Campaign() <= 0 || id.Card().Student() == 0 || id.Item() == 0 {
		return 0, apperr.Errorf(apperr.NotFound, "RESULT_NOT_FOUND", "there is no result %d", field)
	}
	return id, nil
}

// gradeOf accepts 0, which means any grade in a filter. The ledger refuses 0 in a placement.
func gradeOf(field int32) (fitness.Grade, error) {
	if field < 0 || field > int32(fitness.MaxGrade) {
		return 0, apperr.InvalidField("grade", "must be from 1 to %d", fitness.MaxGrade)
	}
	return fitness.Grade(field), nil
}

func sexOf(field pb.Sex) (fitness.Sex, error) {
	if field < 0 || field > pb.Sex_SEX_FEMALE {
		return 0, apperr.InvalidField("sex", "must be male or female")
	}
	return fitness.Sex(field), nil
}

func placementOf(field *pb.Placement) (fitness.Placement, error) {
	grade, gradeErr := gradeOf(field.GetGrade())
	sex, sexErr := sexOf(field.GetSex())
	placement := fitness.Placement{School: fitness.SchoolID(field.GetSchoolId()), Grade: grade, Class: field.GetClassName(), Sex: sex}
	return placement, apperr.First(gradeErr, sexErr)
}

type rosterRequest interface {
	GetCampaignId() int32
	GetSchoolId() int32
	GetGrade() int32
	GetClassName() string
}

func campaignFilterOf(req rosterRequest) (store.CampaignFilter, error) {
	grade, err := gradeOf(req.GetGrade())
	return store.CampaignFilter{
		Campaign: fitness.CampaignID(req.GetCampaignId()), School: fitness.SchoolID(req.GetSchoolId()), Grade: grade, Class: req.GetClassName(),
	}, err
}

// readingOf converts a measured value, or a status such as absent that has no value.
func readingOf(item fitness.ItemID, value *float64, status pb.ResultStatus) (fitness.Reading, error) {
	measured := status == pb.ResultStatus_RESULT_STATUS_UNSPECIFIED || status == pb.ResultStatus_RESULT_STATUS_MEASURED
	switch _, err := resultStatusOf(status); {
	case err != nil:
		return fitness.Reading{}, err
	case measured && value == nil:
		return fitness.Reading{}, apperr.InvalidField("value", "is required, unless the status is absent, deferred or exempt")
	case !measured && value != nil:
		return fitness.Reading{}, apperr.InvalidField("value", "cannot be given with the status %s", fitness.Status(status))
	case !measured:
		return fitness.Reading{Item: item, Status: fitness.Status(status)}, nil
	}
	hundredths, ok := fitness.RoundHundredths(*value)
	if !ok {
		return fitness.Reading{}, apperr.InvalidField("value", "is not a number in range")
	}
	return fitness.Reading{Item: item, Status: fitness.Measured, Value: hundredths}, nil
}

func optional[T any](field *T) ledger.Optional[T] {
	if field == nil {
		return ledger.Optional[T]{}
	}
	return ledger.Optional[T]{Value: *field, Set: true}
}
