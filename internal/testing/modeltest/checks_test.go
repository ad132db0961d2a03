package modeltest_test

import (
	"context"
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// checkShards compares every scorecard on the shards with the model, including tombstones.
func (s *simulation) checkShards() {
	onShards := map[cardKey]state{}
	for _, campaign := range s.campaigns {
		for page, err := range s.Ledger.Scan(s.t.Context(), scope.System("test"), fitness.CampaignID(campaign), 0) {
			require.NoError(s.t, err)
			for _, c := range page {
				stored := state{c.Revision, c.Live(), placement{int32(c.School), int32(c.Grade), c.Class, pb.Sex(c.Sex)}, map[string]result{}}
				for _, r := range c.Results {
					score := r.Score.Float()
					if !r.Scored() {
						score = unscored
					}
					stored.Results[s.standard.Item(r.Item).Code] = result{reading{pb.ResultStatus(r.Status), r.Value.Float()}, r.Version, score}
				}
				onShards[cardKey{campaign, int32(c.ID.Student())}] = stored
			}
		}
	}
	for k, c := range s.cards {
		require.Equalf(s.t, c.history[c.Revision], onShards[k], "%+v on its shard", k)
	}
}

// stateOf returns the state of a scorecard that the API has shown.
func stateOf(c *pb.Scorecard) state {
	p := c.GetPlacement()
	shown := state{c.GetRevision(), true, placement{p.GetSchoolId(), p.GetGrade(), p.GetClassName(), p.GetSex()}, map[string]result{}}
	for _, r := range c.GetResults() {
		score := r.GetScore()
		if r.Score == nil {
			score = unscored
		}
		shown.Results[r.GetItem()] = result{reading{r.GetStatus(), r.GetValue()}, r.GetVersion(), score}
	}
	return shown
}

// readViews returns the contents of each view, which it reads through the API in small pages.
func (s *simulation) readViews() map[string]map[cardKey]state {
	campaigns, histories := map[cardKey]state{}, map[cardKey]state{}
	add := func(view map[cardKey]state, c *pb.Scorecard) {
		k := cardKey{c.GetCampaignId(), c.GetStudentId()}
		require.NotContains(s.t, view, k)
		view[k] = stateOf(c)
	}
	// Filtering by school also tests the columns that a view stores next to the encoded scorecard.
	for _, campaign := range s.campaigns {
		for _, school := range s.schools {
			request := &pb.ListScorecardsRequest{CampaignId: campaign, SchoolId: int32(school.ID), PageSize: 3}
			for more := true; more; more = request.GetPageToken() != "" {
				page, err := pb.NewScorecardServiceClient(s.Admin).ListScorecards(s.t.Context(), request)
				require.NoError(s.t, err)
				for _, c := range page.GetScorecards() {
					require.Equal(s.t, request.GetSchoolId(), c.GetPlacement().GetSchoolId())
					add(campaigns, c)
				}
				request.PageToken = page.GetNextPageToken()
			}
		}
	}
	for _, student := range s.students {
		history, err := pb.NewStudentServiceClient(s.Admin).GetStudentHistory(s.t.Context(), &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(student.ID)})
		require.NoError(s.t, err)
		var dates []string
		for _, entry := range history.GetEntries() {
			add(histories, entry.GetScorecard())
			dates = append(dates, entry.GetScorecard().GetCampaignDate())
		}
		require.IsDecreasing(s.t, dates)
	}
	return map[string]map[cardKey]state{"campaign view": campaigns, "student view": histories}
}

// checkViewsShowRealStates allows a view to be behind. But a view may show only a state that the scorecard really had,
// and must never return to an earlier revision.
func (s *simulation) checkViewsShowRealStates() {
	for name, view := range s.readViews() {
		if s.highestSeen[name] == nil {
			s.highestSeen[name] = map[cardKey]int64{}
		}
		for k, shown := range view {
			require.Equalf(s.t, s.cards[k].history[shown.Revision].withoutTombstones(), shown, "%+v in the %s", k, name)
			require.GreaterOrEqualf(s.t, shown.Revision, s.highestSeen[name][k], "%+v returned to an earlier revision in the %s", k, name)
			s.highestSeen[name][k] = shown.Revision
		}
	}
}

func (s *simulation) checkViews() {
	for name, view := range s.readViews() {
		for k, c := range s.cards {
			if c.Enrolled {
				require.Equalf(s.t, c.withoutTombstones(), view[k], "%+v in the %s", k, name)
			} else {
				require.NotContainsf(s.t, view, k, "the %s", name)
			}
		}
	}
}

// groupKey identifies a row of the most detailed report.
type groupKey struct {
	placement
	item string
}

// figures are the counts and sums of a report row. The sums are in hundredths, so they compare exactly.
type figures struct{ Measured, Absent, Exempt, Scored, Passed, Values, Scores int32 }

func hundredths(f float64) int32 { return int32(f*100 + 0.5) }

func modelReport(cards map[cardKey]*card, campaign int32) (groups map[groupKey]figures, enrolled int32) {
	groups = map[groupKey]figures{}
	for k, c := range cards {
		if k.Campaign != campaign || !c.Enrolled {
			continue
		}
		enrolled++
		for item, r := range c.withoutTombstones().Results {
			f := groups[groupKey{c.Placement, item}]
			*map[pb.ResultStatus]*int32{measured: &f.Measured, absent: &f.Absent, exempt: &f.Exempt}[r.Status]++
			f.Values += hundredths(r.Value)
			if r.Score != unscored {
				f.Scored, f.Scores = f.Scored+1, f.Scores+hundredths(r.Score)
			}
			if r.Score >= 60 {
				f.Passed++
			}
			groups[groupKey{c.Placement, item}] = f
		}
	}
	return groups, enrolled
}

func (s *simulation) checkReports() { checkReports(s.t.Context(), s.t, s.Admin, s.campaigns, s.cards) }

func checkReports(ctx context.Context, t require.TestingT, admin *grpc.ClientConn, campaigns []int32, cards map[cardKey]*card) {
	reports := pb.NewReportServiceClient(admin)
	for _, campaign := range campaigns {
		report, err := reports.GetReport(ctx, &pb.GetReportRequest{CampaignId: campaign, PageSize: 1000, GroupBy: []pb.ReportDimension{
			pb.ReportDimension_REPORT_DIMENSION_CLASS, pb.ReportDimension_REPORT_DIMENSION_SEX, pb.ReportDimension_REPORT_DIMENSION_ITEM,
		}})
		require.NoError(t, err)
		groups := map[groupKey]figures{}
		for _, row := range report.GetRows() {
			g, f := row.GetGroup(), row.GetFigures()
			groups[groupKey{placement{g.GetSchoolId(), g.GetGrade(), g.GetClassName(), g.GetSex()}, row.GetItem()}] = figures{
				f.GetCount(), f.GetAbsentCount(), f.GetExemptCount(), f.GetScoredCount(), f.GetPassCount(),
				hundredths(f.GetMean() * float64(f.GetCount())), hundredths(f.GetMeanScore() * float64(f.GetScoredCount())),
			}
		}
		want, enrolled := modelReport(cards, campaign)
		require.Equalf(t, want, groups, "the report of campaign %d", campaign)

		completion, err := reports.GetCompletionReport(ctx, &pb.GetCompletionReportRequest{CampaignId: campaign})
		require.NoError(t, err)
		require.Len(t, completion.GetRows(), 1)
		require.Equal(t, enrolled, completion.GetRows()[0].GetEnrolledCount())
	}
}

// awaitReports does not ask for a refresh, because delivering the events must be enough to update the reports.
func (s *simulation) awaitReports() {
	require.EventuallyWithT(s.t, func(t *assert.CollectT) {
		due, err := s.Catalog.DueReports(s.t.Context())
		require.NoError(t, err)
		require.Empty(t, due)
	}, waitTimeout, 50*time.Millisecond)
	s.checkReports()
}

func (s *simulation) refreshReports() {
	for _, campaign := range s.campaigns {
		require.EventuallyWithT(s.t, func(t *assert.CollectT) { // a refresh fails if a shard is slow to respond
			_, err := pb.NewReportServiceClient(s.Admin).RefreshReport(s.t.Context(), &pb.RefreshReportRequest{CampaignId: campaign})
			require.NoError(t, err)
		}, waitTimeout, 50*time.Millisecond)
	}
}
