package revert_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// generator makes random files and changes by hand. It picks from few values, so that files often agree.
type generator struct {
	*fixture
	*rand.Rand
	// round gives each round students of its own, beside those that all rounds share.
	round int
	// school is the code of the school that uploads.
	school string
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// importRandomFile allows rejected rows, because another school may hold a student's scorecard.
func (g *generator) importRandomFile() int64 {
	var rows strings.Builder
	for n := range 10 {
		if n >= 6 {
			n += 10 * g.round
		}
		if n == 0 || g.IntN(3) > 0 {
			name := g.pick("", fmt.Sprint("Kid ", n), fmt.Sprint("Kid ", n), fmt.Sprint("Kid ", n), fmt.Sprint("Kit ", n))
			fmt.Fprintf(&rows, "G%d,%s,%s,%s,%s,%s,%s,%s\n", n, name, g.pick("M", "M", "M", "F"), g.pick("7", "8", "8"), g.pick("", "1", "2"),
				g.pick("", "160", "165"), g.pick("", "180", "200", "absent"), g.pick("", "", fmt.Sprint("L", n), fmt.Sprint("M", n)))
		}
	}
	campaign := g.thisYear
	if g.IntN(4) == 0 {
		campaign = g.lastYear
	}
	file := strings.Replace(header, "\n", ",local_no\n", 1) + rows.String()
	return g.await(g.submit(campaign, g.school, file, fmt.Sprint("--overwrite=", g.IntN(2) == 0))).GetId()
}

func (g *generator) changeSomethingByHand() {
	students, err := g.Catalog.Students(g.t.Context(), fitness.Student{}, 0, 1000)
	require.NoError(g.t, err)
	if len(students) == 0 {
		return
	}
	student := students[g.IntN(len(students))]
	card, number := g.cardIn(g.thisYear, student.ID), student.NationalNo
	switch choice := g.IntN(5); {
	case choice == 0:
		g.call("PATCH", fmt.Sprint("/v1/students/", student.ID), fmt.Sprintf(`{"name": "Kim %s"}`, number[1:]))
	case !card.Live():
	case choice == 1:
		g.setClass(number, "3")
	case choice == 2:
		g.remove(number)
	case choice == 3 && card.Result(apptest.Item(jump)).Live():
		g.setJump(number, 0)
	default:
		g.setJump(number, 190)
	}
}

func (f *fixture) reports() (reports []string) {
	f.t.Helper()
	for _, campaign := range []fitness.CampaignID{f.lastYear, f.thisYear} {
		f.call("POST", fmt.Sprintf("/v1/campaigns/%d/report:refresh", campaign), "{}")
		report, err := pb.NewReportServiceClient(f.Admin).GetReport(f.t.Context(), &pb.GetReportRequest{
			CampaignId: int32(campaign), Item: jump,
			GroupBy: []pb.ReportDimension{pb.ReportDimension_REPORT_DIMENSION_SCHOOL, pb.ReportDimension_REPORT_DIMENSION_GRADE},
		})
		require.NoError(f.t, err)
		reports = append(reports, fmt.Sprint(report.GetRows()))
	}
	return reports
}

func TestImportsAndTheirRevertsInAnyOrderLeaveEverythingAsItWas(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.Reports.MinGroupSize = 1
	g := &generator{fixture: seed(t, apptest.Start(t, cfg)), Rand: rand.New(rand.NewPCG(testenv.Seed(t, 15, "./internal/files/revert"), 0))}
	for g.round = range 8 {
		g.school = g.pick("A", "B")
		g.importRandomFile()
		for range 4 {
			g.changeSomethingByHand()
		}
		state, reports := g.state(), g.reports()

		g.school = g.pick("A", "B")
		imports := make([]int64, 1+g.IntN(3))
		for i := range imports {
			imports[i] = g.importRandomFile()
		}
		g.Shuffle(len(imports), func(i, j int) { imports[i], imports[j] = imports[j], imports[i] })
		for _, id := range imports {
			g.revert(id)
		}
		require.Equal(t, state, g.state(), "in round %d, after reverting the imports %v", g.round, imports)
		require.Equal(t, reports, g.reports())
	}
	g.requireCleanReconciliation()
}
