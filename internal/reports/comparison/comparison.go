// Package comparison sets a spot check's values against those that the schools reported. A sample is small, so the
// comparison reads the scorecards of both campaigns from the shards, and needs no snapshot.
package comparison

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/reports"
	"github.com/fitledger/fitledger/internal/reports/withholding"
)

// Catalog is what a comparison needs from the catalog.
type Catalog interface {
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	Standard(ctx context.Context, ref string) (*fitness.Standard, error)
	SchoolsByID(ctx context.Context, ids []fitness.SchoolID) (map[fitness.SchoolID]fitness.School, error)
}

// Ledger reads scorecards from their shards.
type Ledger interface {
	ScanSchools(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, school fitness.SchoolID) iter.Seq2[[]fitness.Scorecard, error]
	CardsOnRecord(ctx context.Context, caller scope.Scope, ids []fitness.CardID) (map[fitness.CardID]fitness.Scorecard, error)
}

// Service compares spot checks, within a caller's scope.
type Service struct {
	catalog Catalog
	ledger  Ledger
	reports *reports.Service

	listings listings
}

// New returns a Service.
func New(catalog Catalog, l Ledger, r *reports.Service) *Service {
	return &Service{catalog: catalog, ledger: l, reports: r}
}

// Page is one page of a comparison.
type Page struct {
	// Checked is the campaign that the spot check retests.
	Checked fitness.CampaignID
	Rows    []Row
	// Schools has the current code and name of each row's school.
	Schools map[fitness.SchoolID]fitness.School
	// Next is nil on the last page.
	Next *reports.Position
	// MinGroupSize is the fewest students that a group must have for the caller to see it. 0 means no minimum.
	MinGroupSize int64
}

// Compare returns a page of a spot check's comparison. It has a row for each item that the check has measured in a group.
// The first page reads the sample, and later pages use its rows for as long as this server keeps them.
func (s *Service) Compare(ctx context.Context, caller scope.Scope, req reports.Request, grouping reports.Grouping) (*Page, error) {
	ctx, done, err := s.reports.Admit(ctx, caller)
	if err != nil {
		return nil, err
	}
	defer done()
	selection, err := s.reports.Select(ctx, caller, req.Filter, grouping)
	if err != nil {
		return nil, err
	}
	check, std, err := s.spotCheck(ctx, req.Campaign)
	if err != nil {
		return nil, err
	}
	if grouping.Item != "" && std.ItemByCode(grouping.Item) == nil {
		return nil, apperr.InvalidField("item", "%.64q is not an item of standard %s", grouping.Item, std.Ref)
	}
	of := subject{check.ID, grouping.Item, selection}
	all := s.listings.take(req.From.Serial, of)
	if all == nil {
		var rows []Row
		err := s.reports.InTurn(ctx, func(ctx context.Context) (err error) {
			// The selection has applied the caller's scope. An analyst may see the figures, but not the scorecards behind them.
			rows, err = s.readRows(ctx, scope.System(caller.Actor()), check, selection, func() *tally { return newTally(std, grouping.Item) })
			return err
		})
		if err != nil {
			return nil, err
		}
		all = newListing(cmp.Or(req.From.Serial, 1+rand.Int64N(1<<53)), of, rows)
	}
	page := &Page{Checked: check.SpotCheckOf, MinGroupSize: selection.MinGroupSize}
	if page.Rows, page.Next, err = all.page(req); err != nil {
		return nil, err
	}
	if page.Next != nil {
		s.listings.keep(all)
	}
	schools := map[fitness.SchoolID]bool{}
	for _, row := range page.Rows {
		schools[row.Group.School] = true
	}
	page.Schools, err = s.catalog.SchoolsByID(ctx, slices.Collect(maps.Keys(schools)))
	return page, err
}

// spotCheck returns a spot check and its standard. Like any report, a comparison can read a hidden campaign.
func (s *Service) spotCheck(ctx context.Context, id fitness.CampaignID) (check fitness.Campaign, _ *fitness.Standard, err error) {
	check, err = s.catalog.Campaign(ctx, id)
	if err := apperr.First(err, check.CheckExists()); err != nil {
		return check, nil, err
	}
	if !check.IsSpotCheck() {
		return check, nil, apperr.Errorf(apperr.Precondition, "NOT_A_SPOT_CHECK", "campaign %d is not a spot check; give the id of a spot check of it", id)
	}
	std, err := s.catalog.Standard(ctx, check.Standard)
	return check, std, err
}

// readRows returns all the selection's rows.
func (s *Service) readRows(
	ctx context.Context, system scope.Scope, check fitness.Campaign, selection *reports.Selection, newTally func() *tally,
) ([]Row, error) {
	groups, cells := newTally(), newTally()
	// What is withheld depends on the whole sample.
	withholds, schools := selection.MinGroupSize > 0, selection.Schools()
	if withholds || schools == nil {
		schools = []fitness.SchoolID{0}
	}
	isNeeded := func(p fitness.Placement) bool { return withholds || selection.Includes(p) }
	for _, school := range schools {
		err := s.visitPairs(ctx, system, check, school, isNeeded, func(reported, checked *fitness.Scorecard) {
			if selection.Includes(checked.Placement) {
				groups.add(selection.GroupOf(checked.Placement), reported, checked)
			}
			if withholds {
				cells.add(checked.Placement, reported, checked)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	rows := groups.sortedRows()
	withhold(rows, cells.sortedRows(), selection)
	return rows, nil
}

// visitPairs calls visit with the two scorecards of each of a school's sampled students. School 0 stands for all.
func (s *Service) visitPairs(
	ctx context.Context, system scope.Scope, check fitness.Campaign, school fitness.SchoolID,
	isNeeded func(fitness.Placement) bool, visit func(reported, checked *fitness.Scorecard),
) error {
	for page, err := range s.ledger.ScanSchools(ctx, system, check.ID, school) {
		if err != nil {
			return err
		}
		page = slices.DeleteFunc(page, func(c fitness.Scorecard) bool { return !c.Live() || len(c.Results) == 0 || !isNeeded(c.Placement) })
		ids := lists.Map(page, func(c fitness.Scorecard) fitness.CardID { return fitness.NewCardID(check.SpotCheckOf, c.ID.Student()) })
		reported, err := s.ledger.CardsOnRecord(ctx, system, ids)
		if err != nil {
			return err
		}
		for i, id := range ids {
			visit(new(reported[id]), &page[i])
		}
	}
	return nil
}

// withhold clears the figures of the rows to hide. sample has a row for each class, sex and item of the whole sample.
func withhold(rows, sample []Row, selection *reports.Selection) {
	cells := map[fitness.ItemID][]withholding.Cell{}
	for _, row := range sample {
		cells[row.Item.ID] = append(cells[row.Item.ID], withholding.Cell{Placement: row.Group, Size: row.Figures.Pairs})
	}
	withheld := map[fitness.ItemID]map[fitness.Placement]bool{}
	for item, itemCells := range cells {
		withheld[item] = selection.Withheld(itemCells)
	}
	for i, row := range rows {
		if withheld[row.Item.ID][row.Group] {
			rows[i].Figures = nil
		}
	}
}

func compareRows(a, b Row) int {
	return cmp.Or(
		cmp.Compare(a.Group.Region, b.Group.Region), cmp.Compare(a.Group.School, b.Group.School), cmp.Compare(a.Group.Grade, b.Group.Grade),
		cmp.Compare(a.Group.Class, b.Group.Class), cmp.Compare(a.Group.Sex, b.Group.Sex), cmp.Compare(a.Item.ID, b.Item.ID),
	)
}
