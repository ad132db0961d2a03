// Package transfers lets a school take over a student who changes school during a campaign.
//
// The new school requests a transfer, and the old school or an administrator confirms it. The student is in the catalog
// and the scorecard is on a shard, so a confirmation takes two steps. One catalog transaction moves the student and marks
// the transfer as confirmed. The second step moves the scorecard and marks the transfer as completed. If the call stops in
// between, [Service.Run] does the second step.
package transfers

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/store"
)

const (
	// MaxPerCall limits the students or transfers of one call.
	MaxPerCall = 1000
	// MaxPending limits the pending requests that one school has made.
	MaxPending = 2000
)

// Catalog is what transfers need from the catalog.
type Catalog interface {
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	School(ctx context.Context, id fitness.SchoolID) (fitness.School, error)
	SchoolsByID(ctx context.Context, ids []fitness.SchoolID) (map[fitness.SchoolID]fitness.School, error)
	StudentsByID(ctx context.Context, ids []fitness.StudentID) ([]fitness.Student, error)
	StudentsByNumber(ctx context.Context, school fitness.SchoolID, national, local []string) ([]fitness.Student, error)

	Transfers(ctx context.Context, filter store.TransferFilter, before int64, limit int) ([]fitness.Transfer, error)
	TransfersOfSchools(ctx context.Context, schools []fitness.SchoolID, filter store.TransferFilter, before int64, limit int) ([]fitness.Transfer, error)
	TransfersByID(ctx context.Context, ids []int64) ([]fitness.Transfer, error)
	AddTransfers(ctx context.Context, to fitness.SchoolID, students []fitness.StudentID, requestID string, build func(store.TransferRequests) []*fitness.Transfer) error
	ChangeTransfers(ctx context.Context, transfers []fitness.Transfer, change func(*fitness.Transfer, *fitness.Student)) ([]fitness.Transfer, error)
}

// Imports reads the rows that an import rejected because another school has the student.
type Imports interface {
	HeldRows(ctx context.Context, caller scope.Scope, job int64, school fitness.SchoolID, limit int) (store.Job, []fitness.Enrolment, error)
}

// Service requests, answers and completes transfers.
type Service struct {
	catalog  Catalog
	ledger   *ledger.Ledger
	students *students.Service
	imports  Imports
}

// New returns a Service.
func New(catalog Catalog, l *ledger.Ledger, s *students.Service, imports Imports) *Service {
	return &Service{catalog: catalog, ledger: l, students: s, imports: imports}
}

// Outcome is one transfer as a call left it, or the error that refused it.
type Outcome struct {
	fitness.Transfer
	// FromSchool and ToSchool are included because a teacher cannot look the other school up.
	FromSchool, ToSchool fitness.School
	// Candidate is set only for a request.
	Candidate *Candidate
	Err       error
}

// List returns up to limit transfers below an id, newest first. A school sees the transfers to it and from it.
// Transfers belong to no class, so the caller must have the whole school.
func (s *Service) List(ctx context.Context, caller scope.Scope, filter store.TransferFilter, before int64, limit int) ([]Outcome, error) {
	reach, err := caller.Reach(scope.ListRecords, filter.School)
	var transfers []fitness.Transfer
	switch schools := reach.WholeSchools(); {
	case err != nil:
	case reach.All:
		transfers, err = s.catalog.Transfers(ctx, filter, before, limit)
	case len(schools) == 0 && len(reach.Schools) > 0:
		err = caller.Check(scope.ListRecords, scope.Owner{School: reach.Schools[0]})
	default:
		transfers, err = s.catalog.TransfersOfSchools(ctx, schools, filter, before, limit)
	}
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(transfers))
	for i := range transfers {
		outcomes[i].Transfer = transfers[i]
	}
	return s.withSchools(ctx, outcomes)
}

func (s *Service) withSchools(ctx context.Context, outcomes []Outcome) ([]Outcome, error) {
	if len(outcomes) == 0 {
		return nil, nil
	}
	var ids []fitness.SchoolID
	for i := range outcomes {
		ids = append(ids, outcomes[i].From, outcomes[i].To)
	}
	slices.Sort(ids)
	schools, err := s.catalog.SchoolsByID(ctx, slices.Compact(ids))
	for i := range outcomes {
		o := &outcomes[i]
		o.FromSchool, o.ToSchool = schools[o.From], schools[o.To]
	}
	return outcomes, err
}

// moveTarget is the campaign and the school that a scorecard is to move to.
type moveTarget struct {
	campaign fitness.CampaignID
	school   fitness.SchoolID
}

// checkDestination returns an error unless the campaign is open and no spot check, and the school is in use and has not
// submitted. It reads the catalog, because the ledger's copy of the campaign may be old.
func (s *Service) checkDestination(ctx context.Context, d moveTarget) error {
	_, schoolErr := s.catalog.School(ctx, d.school)
	campaign, err := s.catalog.Campaign(ctx, d.campaign)
	return apperr.First(schoolErr, err, campaign.CheckNotSpotCheck(), ledger.CheckOpen(campaign), s.ledger.CheckSchoolsOpen(ctx, d.campaign, d.school))
}

// checkOrigins returns a refusal for each of the transfers whose scorecard is at an old school that has submitted. A transfer
// that has no old school yet is checked wherever its scorecard is.
func (s *Service) checkOrigins(ctx context.Context, transfers []fitness.Transfer) (map[fitness.CardID]error, error) {
	cards, err := s.ledger.Cards(ctx, scope.System(""), lists.Map(transfers, cardOf))
	if err != nil {
		return nil, err
	}
	refusals, checked := map[fitness.CardID]error{}, map[moveTarget]error{}
	for _, t := range transfers {
		card := cards[cardOf(t)]
		if !card.Live() || t.From != 0 && card.School != t.From {
			continue
		}
		origin := moveTarget{t.Campaign, card.School}
		if _, known := checked[origin]; !known {
			checked[origin] = s.ledger.CheckSchoolsOpen(ctx, origin.campaign, origin.school)
		}
		if refusals[card.ID] = checked[origin]; checked[origin] != nil && !isRefusal(checked[origin]) {
			return nil, checked[origin]
		}
	}
	return refusals, nil
}

func cardOf(t fitness.Transfer) fitness.CardID { return fitness.NewCardID(t.Campaign, t.Student) }

// stepBy returns a step that the caller takes now. Its time has the precision that the catalog stores.
func stepBy(caller scope.Scope, reason string) fitness.TransferStep {
	return fitness.TransferStep{Actor: caller.Actor(), Time: time.Now().Truncate(time.Microsecond), Reason: reason}
}

func checkCount(field string, count int) error {
	switch {
	case count == 0:
		return apperr.InvalidField(field, "is required")
	case count > MaxPerCall:
		return limitError(apperr.Invalid, MaxPerCall, "one call can handle at most %d transfers")
	}
	return nil
}

func limitError(kind apperr.Kind, limit int, format string) error {
	err := apperr.Errorf(kind, apperr.ReasonLimit, format, limit)
	err.Metadata = map[string]string{"limit": strconv.Itoa(limit)}
	return err
}
