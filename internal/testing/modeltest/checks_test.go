package modeltest_test

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

// checkShards compares everything, tombstones included.
func (w *world) checkShards() {
	held := map[key]state{}
	for _, campaign := range w.campaigns {
		for page, err := range w.Ledger.Scan(w.t.Context(), fitness.CampaignID(campaign), 0) {
			require.NoError(w.t, err)
			for _, c := range page {
				s := state{c.Revision, c.Live(), place{int32(c.School), int32(c.Grade), c.Class, pb.Sex(c.Sex)}, map[string]result{}}
				for _, r := range c.Results {
					score := r.Score.Float()
					if !r.Scored() {
						score = unscored
					}
					s.Results[w.standard.Item(r.Item).Code] = result{reading{pb.ResultStatus(r.Status), r.Value.Float()}, r.Version, score}
				}
				held[key{campaign, int32(c.ID.Student())}] = s
			}
		}
	}
	for k, c := range w.cards {
		require.Equalf(w.t, c.past[c.Revision], held[k], "%+v on its shard", k)
	}
}

// views returns what the API shows of each view, read in short pages.
func (w *world) views() map[string]map[key]state {
	campaigns, histories := map[key]state{}, map[key]state{}
	add := func(view map[key]state, c *pb.Scorecard) {
		k, p := key{c.GetCampaignId(), c.GetStudentId()}, c.GetPlacement()
		require.NotContains(w.t, view, k)
		view[k] = state{c.GetRevision(), true, place{p.GetSchoolId(), p.GetGrade(), p.GetClassName(), p.GetSex()}, map[string]result{}}
		for _, r := range c.GetResults() {
			score := r.GetScore()
			if r.Score == nil {
				score = unscored
			}
			view[k].Results[r.GetItem()] = result{reading{r.GetStatus(), r.GetValue()}, r.GetVersion(), score}
		}
	}
	// By school, so that the columns beside a view's scorecard are tested too.
	for _, campaign := range w.campaigns {
		for _, school := range w.schools {
			request := &pb.ListScorecardsRequest{CampaignId: campaign, SchoolId: int32(school.ID), PageSize: 3}
			for more := true; more; more = request.GetPageToken() != "" {
				page, err := pb.NewScorecardServiceClient(w.Admin).ListScorecards(w.t.Context(), request)
				require.NoError(w.t, err)
				for _, c := range page.GetScorecards() {
					require.Equal(w.t, request.GetSchoolId(), c.GetPlacement().GetSchoolId())
					add(campaigns, c)
				}
				request.PageToken = page.GetNextPageToken()
			}
		}
	}
	for _, student := range w.students {
		history, err := pb.NewStudentServiceClient(w.Admin).GetStudentHistory(w.t.Context(), &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(student.ID)})
		require.NoError(w.t, err)
		var dates []string
		for _, entry := range history.GetEntries() {
			add(histories, entry.GetScorecard())
			dates = append(dates, entry.GetScorecard().GetCampaignDate())
		}
		require.IsDecreasing(w.t, dates)
	}
	return map[string]map[key]state{"campaign view": campaigns, "student view": histories}
}

// checkViewsShowOnlyThePast lets a view lag, but never go back or show a state that there never was.
func (w *world) checkViewsShowOnlyThePast() {
	for name, view := range w.views() {
		if w.seen[name] == nil {
			w.seen[name] = map[key]int64{}
		}
		for k, shown := range view {
			require.Equalf(w.t, w.cards[k].past[shown.Revision].listed(), shown, "%+v in the %s", k, name)
			require.GreaterOrEqualf(w.t, shown.Revision, w.seen[name][k], "%+v went back in the %s", k, name)
			w.seen[name][k] = shown.Revision
		}
	}
}

func (w *world) checkViews() {
	for name, view := range w.views() {
		for k, c := range w.cards {
			if c.Enrolled {
				require.Equalf(w.t, c.listed(), view[k], "%+v in the %s", k, name)
			} else {
				require.NotContainsf(w.t, view, k, "the %s", name)
			}
		}
	}
}

// cell is a row of the finest report.
type cell struct {
	place
	item string
}

// figures are sums in hundredths, and so exact.
type figures struct{ Measured, Absent, Exempt, Scored, Passed, Values, Scores int32 }

func hundredths(f float64) int32 { return int32(f*100 + 0.5) }

func (w *world) modelReport(campaign int32) (cells map[cell]figures, enrolled int32) {
	cells = map[cell]figures{}
	for k, c := range w.cards {
		if k.Campaign != campaign || !c.Enrolled {
			continue
		}
		enrolled++
		for item, r := range c.listed().Results {
			f := cells[cell{c.Place, item}]
			*map[pb.ResultStatus]*int32{measured: &f.Measured, absent: &f.Absent, exempt: &f.Exempt}[r.Status]++
			f.Values += hundredths(r.Value)
			if r.Score != unscored {
				f.Scored, f.Scores = f.Scored+1, f.Scores+hundredths(r.Score)
			}
			if r.Score >= 60 {
				f.Passed++
			}
			cells[cell{c.Place, item}] = f
		}
	}
	return cells, enrolled
}

func (w *world) checkReports() {
	t := w.t
	reports := pb.NewReportServiceClient(w.Admin)
	for _, campaign := range w.campaigns {
		report, err := reports.GetReport(w.t.Context(), &pb.GetReportRequest{CampaignId: campaign, PageSize: 1000, GroupBy: []pb.ReportDimension{
			pb.ReportDimension_REPORT_DIMENSION_CLASS, pb.ReportDimension_REPORT_DIMENSION_SEX, pb.ReportDimension_REPORT_DIMENSION_ITEM,
		}})
		require.NoError(t, err)
		cells := map[cell]figures{}
		for _, row := range report.GetRows() {
			g, f := row.GetGroup(), row.GetFigures()
			cells[cell{place{g.GetSchoolId(), g.GetGrade(), g.GetClassName(), g.GetSex()}, row.GetItem()}] = figures{
				f.GetCount(), f.GetAbsentCount(), f.GetExemptCount(), f.GetScoredCount(), f.GetPassCount(),
				hundredths(f.GetMean() * float64(f.GetCount())), hundredths(f.GetMeanScore() * float64(f.GetScoredCount())),
			}
		}
		want, enrolled := w.modelReport(campaign)
		require.Equalf(t, want, cells, "the report of campaign %d", campaign)

		completion, err := reports.GetCompletionReport(w.t.Context(), &pb.GetCompletionReportRequest{CampaignId: campaign})
		require.NoError(t, err)
		require.Len(t, completion.GetRows(), 1)
		require.Equal(t, enrolled, completion.GetRows()[0].GetEnrolledCount())
	}
}

// awaitReports asks for no refresh: the deliveries alone must bring the reports up to date.
func (w *world) awaitReports() {
	require.EventuallyWithT(w.t, func(t *assert.CollectT) {
		due, err := w.Catalog.DueReports(w.t.Context())
		require.NoError(t, err)
		require.Empty(t, due)
	}, time.Minute, 50*time.Millisecond)
	w.checkReports()
}

func (w *world) refreshReports() {
	for _, campaign := range w.campaigns {
		_, err := pb.NewReportServiceClient(w.Admin).RefreshReport(w.t.Context(), &pb.RefreshReportRequest{CampaignId: campaign})
		require.NoError(w.t, err)
	}
}
