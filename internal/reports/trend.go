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
	maxTrendCampaigns         = 200
	maxConcurrentTrendQueries = 4
)

// TrendRequest asks for one item's figures over time.
type TrendRequest struct {
	// Campaigns defaults to the latest maxTrendCampaigns campaigns.
	Campaigns []fitness.CampaignID
	Filter    fitness.Placement
	Item      string
	// ByYear merges the campaigns of each academic year into one point.
	ByYear bool
}

// Trend is a series of points, oldest first.
type Trend struct {
	Points []Point
	// CrossesStandards is true if the points were scored under more than one standard version.
	CrossesStandards bool
	// MinGroupSize is the fewest students that a point must have for the caller to see it. 0 means no minimum.
	MinGroupSize int64
}

// Point is one campaign or academic year.
type Point struct {
	Label string
	// Date is the date of the point's first campaign.
	Date      fitness.Date
	Snapshots []Snapshot
	// Figures is nil if the point is withheld.
	Figures *Figures
	// StandardChanged is true if the point mixes standard versions, or if its versions differ from the previous
	// point's.
	StandardChanged bool
}

// Trend returns an item's figures across campaigns. It omits campaigns in which no result matches the filter.
func (s *Service) Trend(ctx context.Context, caller scope.Scope, req TrendRequest) (*Trend, error) {
	ctx, done, err := s.Admit(ctx, caller)
	if err != nil {
		return nil, err
	}
	defer done()
	v, err := s.viewOf(ctx, caller, req.Filter)
	if err != nil {
		return nil, err
	}
	item, err := s.itemID(ctx, req.Item)
	if err != nil {
		return nil, err
	}
	campaigns, err := s.trendCampaigns(ctx, req.Campaigns)
	if err != nil {
		return nil, err
	}
	trend := &Trend{MinGroupSize: s.minGroupSizeFor(v, v.filter)}
	if trend.Points, err = s.readPoints(ctx, campaigns, v, item, trend.MinGroupSize); err != nil {
		return nil, err
	}
	if req.ByYear {
		trend.Points = mergeByYear(trend.Points)
	}
	trend.markStandardChanges()
	return trend, nil
}

// trendCampaigns returns the campaigns with the given ids, oldest first. With no ids, it returns the latest campaigns.
// It leaves out spot checks, and hidden and deleted campaigns.
func (s *Service) trendCampaigns(ctx context.Context, ids []fitness.CampaignID) (campaigns []fitness.Campaign, err error) {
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
		if campaign.State == fitness.StateActive {
			campaigns = append(campaigns, campaign)
		}
	}
	campaigns = slices.DeleteFunc(campaigns, fitness.Campaign.IsSpotCheck)
	slices.SortFunc(campaigns, func(a, b fitness.Campaign) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.ID, b.ID)) })
	return slices.CompactFunc(campaigns, func(a, b fitness.Campaign) bool { return a.ID == b.ID }), err
}

func (s *Service) readPoints(ctx context.Context, campaigns []fitness.Campaign, v *view, item fitness.ItemID, minSize int64) ([]Point, error) {
	points := make([]Point, len(campaigns))
	readers, ctx := errgroup.WithContext(ctx)
	readers.SetLimit(maxConcurrentTrendQueries)
	for i, campaign := range campaigns {
		readers.Go(func() error {
			snapshot, err := s.snapshot(ctx, campaign.ID, 0)
			if err != nil {
				return err
			}
			err = s.readResults(ctx, &snapshot, analytics.ResultQuery{Query: v.query, Item: item}, func(group analytics.ResultGroup) {
				points[i] = Point{Label: campaign.Name, Date: campaign.Date, Snapshots: []Snapshot{snapshot}, Figures: &Figures{group.Sums}}
			})
			if err != nil || points[i].Figures == nil {
				return err
			}
			withheld, err := s.withheldGroups(ctx, &snapshot, v, item, minSize, nil)
			if len(withheld) > 0 {
				points[i].Figures = nil
			}
			return err
		})
	}
	err := readers.Wait()
	return slices.DeleteFunc(points, func(p Point) bool { return p.Snapshots == nil }), err
}

// mergeByYear merges the points of each academic year. A year is withheld if any of its campaigns is withheld, because
// a reader could subtract the other campaigns from the year. Also, a small group that was tested several times is still
// a small group.
func mergeByYear(campaigns []Point) []Point {
	var years []Point
	for _, point := range campaigns {
		startYear := point.Date.AcademicYear()
		if len(years) == 0 || years[len(years)-1].Date.AcademicYear() != startYear {
			years = append(years, Point{Label: fmt.Sprintf("%d-%d", startYear, startYear+1), Date: point.Date, Figures: new(Figures)})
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

func (t *Trend) markStandardChanges() {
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
