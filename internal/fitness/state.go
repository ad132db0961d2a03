package fitness

import (
	"strconv"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// State says whether a campaign or a school is in use. Its numbers are stored.
type State uint8

// The values of State. The record of a deleted campaign or school stays, because tombstones and history refer to it.
const (
	StateActive  State = iota
	StateHidden        // it was deleted while it had data, and can be restored
	StateDeleted       // it was deleted while it was empty
)

// String returns the state as the audit log stores it.
func (s State) String() string { return nameOf(s, "", "hidden", "deleted") }

// CampaignNotFound returns the error for a campaign that does not exist, or has been deleted.
func CampaignNotFound(id CampaignID) error {
	return apperr.Errorf(apperr.NotFound, "CAMPAIGN_NOT_FOUND", "there is no campaign %d", id)
}

// CheckExists returns an error if the campaign has been deleted.
func (c Campaign) CheckExists() error {
	if c.State == StateDeleted {
		return CampaignNotFound(c.ID)
	}
	return nil
}

// CheckActive returns an error if the campaign is hidden or deleted.
func (c Campaign) CheckActive() error {
	if c.State != StateHidden {
		return c.CheckExists()
	}
	err := apperr.Errorf(apperr.Precondition, "CAMPAIGN_HIDDEN", "campaign %d was deleted and is hidden; an admin can restore it", c.ID)
	err.Metadata = map[string]string{"campaign_id": strconv.Itoa(int(c.ID))}
	return err
}

// Counts reports whether the campaign's scorecards are part of students' histories and graduation scores. Those of a
// hidden campaign or a spot check are not.
func (c Campaign) Counts() bool { return c.State == StateActive && !c.IsSpotCheck() }

// ReasonSchoolHidden is the reason for refusing a hidden school, or one of its teachers.
const ReasonSchoolHidden = "SCHOOL_HIDDEN"

// CheckActive returns an error if the school is hidden or deleted.
func (s School) CheckActive() error {
	switch s.State {
	case StateActive:
		return nil
	case StateHidden:
		err := apperr.Errorf(apperr.Precondition, ReasonSchoolHidden, "school %s was deleted and is hidden; an admin can restore it", s.Code)
		err.Metadata = map[string]string{"school_id": strconv.Itoa(int(s.ID)), "school_code": s.Code}
		return err
	default:
		return apperr.Errorf(apperr.NotFound, "SCHOOL_NOT_FOUND", "there is no school %d", s.ID)
	}
}
