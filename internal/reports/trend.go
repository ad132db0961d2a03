package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	maxTrendCampaigns = 200
	trendQueries      = 4
)

// TrendRequest asks for one item's figures over time.
type TrendRequest struct {
	// Campaigns defaults to the latest that a trend can hold.
	Campaigns []fitness.CampaignID
	Filter    fitness.Placement
	Item      string
	// ByYear pools the campaigns of each academic year.
	ByYear bool
}

// Trend is a series of points, oldest first.
type Trend struct {
	Points []Point
	// CrossesStandards is set when more than one standard version is behind the points.
	CrossesStandards bool
	// MinGroupSize is the size under which groups are withheld from the caller, or 0.
	MinGroupSize int64
}

// Point is one campaign or academic year.
type Point struct {
	Label string
	// Date is that of the first campaign.
	Date      fitness.Date
	Snapshots []Snapshot
	// Figures is nil if the point is withheld.
	Figures *Figures
	// StandardChanged is set when the point mixes standard versions, or has others than the one before.
	StandardChanged bool
}

// Trend follows an item across campaigns, leaving out those with nothing that matches the filter.
func (s *Service) Trend(ctx context.Context, caller scope.Scope, r TrendRequest) (*Trend, error) {
	filter, err := scoped(caller, r.Filter)
	if err != nil {
		return nil, err
	}
	item, err := s.itemID(ctx, r.Item)
	if err != nil {
		return nil, err
	}
	campaigns, err := s.campaigns(ctx, r.Campaigns)
	if err != nil {
		return nil, err
	}
	points, err := s.points(ctx, campaigns, analytics.ResultQuery{Query: analytics.Query{Filter: filter}, Item: item})
	if err != nil {
		return nil, err
	}
	trend := &Trend{Points: points, MinGroupSize: s.minGroupSizeFor(caller)}
	for i := range points {
		if points[i].Figures.size().tooSmall(trend.MinGroupSize) {
			points[i].Figures = nil
		}
	}
	if r.ByYear {
		trend.Points = poolYears(points)
	}
	trend.flagStandards()
	return trend, nil
}

// campaigns returns the campaigns with those ids, or else the latest, by date.
func (s *Service) campaigns(ctx context.Context, ids []fitness.CampaignID) (campaigns []fitness.Campaign, err error) {
	if len(ids) > maxTrendCampaigns {
		return nil, apperr.InvalidField("campaign_ids", "a trend can hold at most %d campaigns", maxTrendCampaigns)
	}
	if len(ids) == 0 {
		campaigns, err = s.catalog.Campaigns(ctx, fitness.Campaign{}, maxTrendCampaigns)
	}
	for _, id := range ids {
		campaign, err := s.catalog.Campaign(ctx, id)
		if err != nil {
			return nil, err
		}
		campaigns = append(campaigns, campaign)
	}
	slices.SortFunc(campaigns, func(a, b fitness.Campaign) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.ID, b.ID)) })
	return slices.CompactFunc(campaigns, func(a, b fitness.Campaign) bool { return a.ID == b.ID }), err
}

func (s *Service) points(ctx context.Context, campaigns []fitness.Campaign, query analytics.ResultQuery) ([]Point, error) {
	points := make([]Point, len(campaigns))
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(trendQueries)
	for i, campaign := range campaigns {
		reading.Go(func() error {
			snapshot, err := s.snapshot(ctx, campaign.ID, 0)
			if err != nil {
				return err
			}
			return s.results(ctx, &snapshot, query, func(group analytics.ResultGroup) {
				points[i] = Point{Label: campaign.Name, Date: campaign.Date, Snapshots: []Snapshot{snapshot}, Figures: &Figures{group.Sums}}
			})
		})
	}
	err := reading.Wait()
	return slices.DeleteFunc(points, func(p Point) bool { return p.Figures == nil }), err
}

// poolYears withholds a year if one of its campaigns is withheld: the others could be subtracted
// from it, and the same few students tested several times are still few.
func poolYears(campaigns []Point) []Point {
	var years []Point
	for _, point := range campaigns {
		began := point.Date.AcademicYear()
		if len(years) == 0 || years[len(years)-1].Date.AcademicYear() != began {
			years = append(years, Point{Label: fmt.Sprintf("%d-%d", began, began+1), Date: point.Date, Figures: new(Figures)})
		}
		year := &years[len(years)-1]
		year.Snapshots = append(year.Snapshots, point.Snapshots...)
		if year.Figures == nil || point.Figures == nil {
			year.Figures = nil
		} else {
			year.Figures.add(point.Figures)
		}
	}
	return years
}

func (t *Trend) flagStandards() {
	var previous []string
	for i := range t.Points {
		var standards []string
		for _, snapshot := range t.Points[i].Snapshots {
			standards = append(standards, snapshot.Standards...)
		}
		slices.Sort(standards)
		standards = slices.Compact(standards)
		t.Points[i].StandardChanged = len(standards) > 1 || i > 0 && !slices.Equal(standards, previous)
		t.CrossesStandards = t.CrossesStandards || t.Points[i].StandardChanged
		previous = standards
	}
}
