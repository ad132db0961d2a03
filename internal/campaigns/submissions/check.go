package submissions

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

const (
	// MaxGaps is how many students a Check lists. It counts them all.
	MaxGaps = 500
	// maxCountedTransfers is where the count of pending transfers stops.
	maxCountedTransfers = 10_000

	importKind = "import"
)

// Check says what a school has recorded, and what is still missing. Nothing in it blocks a submission.
type Check struct {
	fitness.Progress
	// Results does not count derived results, such as totals.
	Results int64
	// These count the students who have such an item. See Gap.
	Missing, Deferred, Undocumented int64
	// Gaps are in order of grade, class and number. Truncated is set if there are more than MaxGaps.
	Gaps      []Gap
	Truncated bool

	PendingTransfers, RunningImports, Findings int
}

// Gap lists what one student still lacks.
type Gap struct {
	Student fitness.StudentID
	fitness.Identity
	fitness.Placement
	// Undocumented are the items whose exemption lacks a certificate or an approver.
	Missing, Deferred, Undocumented []*fitness.Item
}

// tally builds a Check from a school's live scorecards.
type tally struct {
	Check
	counter  fitness.ProgressCounter
	std      *fitness.Standard
	expected *fitness.ExpectedItems
}

func (t *tally) add(card *fitness.Scorecard, std *fitness.Standard) {
	if t.std == nil {
		t.std, t.expected = std, fitness.NewExpectedItems(std)
	}
	t.counter.Enrolled++
	if card.Completion != fitness.Incomplete && card.Completion != fitness.Postponed {
		t.counter.Finished++
	}
	gap := Gap{Student: card.ID.Student(), Identity: card.Identity, Placement: card.Placement}
	for _, item := range t.expected.Of(card.Sex, card.Grade) {
		t.counter.Expected[item.ID]++
		switch result := card.Result(item.ID); {
		case !result.Live():
			gap.Missing = append(gap.Missing, item)
		case result.Status == fitness.Deferred:
			gap.Deferred = append(gap.Deferred, item)
		default:
			t.counter.Recorded[item.ID]++
			if excuse := result.Excuse.Details(); result.Status == fitness.Exempt && (excuse.Certificate == "" || excuse.ApprovedBy == "") {
				gap.Undocumented = append(gap.Undocumented, item)
			}
		}
	}
	for _, result := range card.Results {
		if result.Live() && result.Source != fitness.FromScoring {
			t.Results++
		}
	}
	t.addGap(gap)
}

func (t *tally) addGap(gap Gap) {
	if gap.Missing == nil && gap.Deferred == nil && gap.Undocumented == nil {
		return
	}
	t.Missing += int64(min(len(gap.Missing), 1))
	t.Deferred += int64(min(len(gap.Deferred), 1))
	t.Undocumented += int64(min(len(gap.Undocumented), 1))
	if t.Gaps = append(t.Gaps, gap); len(t.Gaps) == 2*MaxGaps {
		t.keepFirstGaps()
	}
}

func (t *tally) keepFirstGaps() {
	slices.SortFunc(t.Gaps, func(a, b Gap) int {
		return cmp.Or(cmp.Compare(a.Grade, b.Grade), cmp.Compare(a.Class, b.Class), cmp.Compare(a.Number(), b.Number()), cmp.Compare(a.Student, b.Student))
	})
	if len(t.Gaps) > MaxGaps {
		t.Gaps, t.Truncated = t.Gaps[:MaxGaps], true
	}
}

func (t *tally) check() *Check {
	if t.keepFirstGaps(); t.std != nil {
		t.Progress = t.counter.Progress(t.std)
	}
	return &t.Check
}

// checkStored reads a school's scorecards from the shards.
func (s *Service) checkStored(ctx context.Context, caller scope.Scope, status Status) (*Check, error) {
	std, err := s.Catalog.Standard(ctx, status.Campaign.Standard)
	if err != nil {
		return nil, err
	}
	var counter tally
	for page, err := range s.Ledger.ScanSchools(ctx, caller, status.Campaign.ID, status.School.ID) {
		if err != nil {
			return nil, err
		}
		for i := range page {
			if page[i].Live() {
				counter.add(&page[i], std)
			}
		}
	}
	return counter.check(), nil
}

// addSurroundings counts the school's pending transfers, running imports and findings.
func (s *Service) addSurroundings(ctx context.Context, caller scope.Scope, status Status, check *Check) error {
	campaign, school := status.Campaign.ID, status.School.ID
	pending, err := s.Catalog.Transfers(ctx, store.TransferFilter{School: school, Campaign: campaign, State: fitness.TransferPending}, 0, maxCountedTransfers)
	if err != nil {
		return err
	}
	check.PendingTransfers = len(pending)
	if check.RunningImports, err = s.countImports(ctx, campaign, status.School); err != nil {
		return err
	}
	findings, err := s.Findings.CountFindings(ctx, caller, campaign, []fitness.SchoolID{school})
	check.Findings = findings[school]
	return err
}

// countImports counts the unfinished imports that are for the school, or for all schools of a region that it is in.
func (s *Service) countImports(ctx context.Context, campaign fitness.CampaignID, school fitness.School) (count int, _ error) {
	open, err := s.Catalog.OpenJobsAround(ctx, campaign, school.ID)
	if err != nil {
		return 0, err
	}
	tree, err := s.Catalog.RegionTree(ctx)
	for _, job := range open {
		var details pb.ImportDetails
		if job.Kind != importKind || proto.Unmarshal(job.Details, &details) != nil || details.GetOptions().GetDryRun() {
			continue
		}
		if job.School == school.ID || details.GetOptions().GetAllSchools() && (job.Region == "" || tree.Contains(job.Region, school.Region)) {
			count++
		}
	}
	return count, err
}
