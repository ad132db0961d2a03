package fitness

import (
	"fmt"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Error reasons that more than one package returns or checks for.
const (
	ReasonOutOfRange     = "VALUE_OUT_OF_RANGE"
	ReasonWrongSex       = "ITEM_OF_OTHER_SEX"
	ReasonStaleVersion   = "STALE_VERSION"
	ReasonCampaignLocked = "CAMPAIGN_LOCKED"
	ReasonOtherSchool    = "HELD_BY_OTHER_SCHOOL"
	ReasonStudentErased  = "STUDENT_ERASED"
	ReasonStudentMerged  = "STUDENT_MERGED"
)

// StudentMerged returns the error for a write to a record that was merged into another.
func StudentMerged(id, into StudentID) error {
	err := apperr.Errorf(apperr.Precondition, ReasonStudentMerged, "student %d has been merged into student %d", id, into)
	err.Metadata = map[string]string{"student_id": fmt.Sprint(id), "merged_into": fmt.Sprint(into)}
	return err
}

// StudentNotFound returns the error for a student who does not exist, or has been erased.
func StudentNotFound(id StudentID) error {
	return apperr.Errorf(apperr.NotFound, "STUDENT_NOT_FOUND", "there is no student %d", id)
}
