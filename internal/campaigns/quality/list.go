package quality

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// MaxPageBytes is the size at which a page of findings ends early. A finding can list hundreds of values.
const MaxPageBytes = 1 << 20

// Page is a part of a school's findings.
type Page struct {
	Findings []*pb.Finding
	// Next is where the following page starts. It is nil on the last page.
	Next *Position
	// FindingCount and StudentsChecked are for all pages.
	FindingCount, StudentsChecked int
}

// Findings checks a school, and returns up to limit of the findings after a position. School 0 means the caller's only one.
func (s *Service) Findings(
	ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, schoolID fitness.SchoolID, after Position, limit int,
) (Page, error) {
	school, err := s.oneSchool(ctx, caller, schoolID)
	if err != nil {
		return Page{}, err
	}
	r, err := s.loadRound(ctx, campaign)
	if err != nil {
		return Page{}, err
	}
	found, err := s.checkSchool(ctx, caller, r, school.ID, &Draft{})
	page, size := Page{FindingCount: len(found.findings), StudentsChecked: found.studentsChecked}, 0
	for _, f := range found.findings {
		if f.position().compare(after) <= 0 {
			continue
		}
		if len(page.Findings) == limit || size >= MaxPageBytes {
			page.Next = &after
			break
		}
		message := f.proto(school)
		page.Findings, size, after = append(page.Findings, message), size+proto.Size(message), f.position()
	}
	return page, err
}

func (s *Service) oneSchool(ctx context.Context, caller scope.Scope, id fitness.SchoolID) (fitness.School, error) {
	reach, err := caller.Reach(scope.ListRecords, id)
	if err != nil {
		return fitness.School{}, err
	}
	if id, err = reach.OneSchool(); id == 0 {
		return fitness.School{}, apperr.First(err, apperr.InvalidField("school_id", "is required"))
	}
	return s.catalog.School(ctx, id)
}
