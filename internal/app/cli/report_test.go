package cli_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// reportColumns returns the named columns of each line of a CSV report, joined by spaces.
func reportColumns(t *testing.T, text string, names ...string) (lines []string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		var cells []string
		for _, name := range names {
			require.Contains(t, records[0], name)
			cells = append(cells, record[slices.Index(records[0], name)])
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return lines
}

func TestReport(t *testing.T) {
	s := apptest.New(t)
	campaign := s.Campaign(t, "2025-10-10")
	id := fmt.Sprint(campaign)
	report := func(args string) string { return s.MustRun(t, strings.Fields("report "+args+" --campaign "+id)...) }

	stdout, stderr, exit := s.Command(t, s.Config.AdminToken, "report", "--campaign", id, "--by", "item", "--format", "csv")
	require.Zero(t, exit)
	require.Empty(t, reportColumns(t, stdout))
	const releasedColumns = "item,count,mean,stddev,min,max,absent_count,exempt_count,scored_count,mean_score,pass_rate,good_rate,excellent_rate," +
		"excellent_count,good_count,pass_count,fail_count,withheld,campaign_id,standards,refresh_time,cutoff_time,refresh_due,parked_events"
	require.Equal(t, releasedColumns+",deferred_count,retaken_count,pass_rate_before_retakes,below_min_count\n", stdout)
	require.Contains(t, stderr, "no snapshot yet")

	boys := apptest.Boys(3)
	boys[0].Class, boys[1].Class, boys[2].Readings = "=1+1", "一班", nil
	s.Import(t, campaign, s.School(t, "S1", "east"), boys...)

	t.Run("csv", func(t *testing.T) {
		lines := reportColumns(t, report("--refresh --by item --format csv"), "item", "count", "mean", "pass_rate", "standards")
		require.Subset(t, lines, []string{"height 2 165.0000  cn-2014@1", "standing_long_jump 2 221.0000 1.000000 cn-2014@1", "total 2 80.7000 1.000000 cn-2014@1"})
		require.Equal(t, []string{"S1 8 '=1+1 total", "S1 8 一班 total"}, reportColumns(t, report("--by class --format csv"), "school", "grade", "class", "item"))
		require.Equal(t, []string{"2 2 100.00"}, reportColumns(t, report("--item bmi --distribution --sex m --school s1 --format csv"), "band_normal", "score_from_100", "score_p50"))
		require.Equal(t, []string{"3 1 0.666667"}, reportColumns(t, report("completion --format csv"), "enrolled_count", "incomplete_count", "completion_rate"))
		require.Equal(t, []string{"1 S1 80.7000"}, reportColumns(t, report("ranking --metric pass-rate --format csv"), "rank", "school", "region_mean_score"))
		require.Equal(t, []string{"3 0.666667 true 0.900000"},
			reportColumns(t, report("ranking --format csv"), "enrolled_count", "completion_rate", "low_completion", "low_completion_threshold"))
		require.Equal(t, []string{"2025-2026 2 " + id}, reportColumns(t, report("trend --by academic_year --format csv"), "label", "count", "campaign_id"))
	})

	t.Run("table", func(t *testing.T) {
		require.Equal(t, strings.Join([]string{
			"SCHOOL  SCHOOL_NAME  GRADE  CLASS  ENROLLED  COMPLETE  INCOMPLETE  COMPLETION_RATE  LOW_COMPLETION",
			"S1      S1           8      1      1         0         1           0.00%            true",
			"S1      S1           8      =1+1   1         1         0           100.00%          false",
			"S1      S1           8      一班   1         1         0           100.00%          false",
		}, "\n"), report("completion --by class"))
	})

	t.Run("xlsx", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "report.xlsx")
		require.Empty(t, report("--by class -o "+path))
		saved, err := os.ReadFile(path)
		require.NoError(t, err)
		code, downloaded := s.REST(t, s.Config.AdminToken, http.MethodPost, "/v1/reports:export",
			`{"report": {"campaign_id": `+id+`, "group_by": ["REPORT_DIMENSION_CLASS"]}, "format": "REPORT_FORMAT_XLSX"}`)
		require.Equal(t, http.StatusOK, code)
		for _, file := range []string{string(saved), downloaded} {
			book, err := excelize.OpenReader(strings.NewReader(file))
			require.NoError(t, err)
			rows, err := book.GetRows("report-" + id)
			require.NoError(t, err)
			require.Equal(t, []string{"S1", "S1", "8", "=1+1", "total", "1", "80.7"}, rows[1][:7])
			formula, err := book.GetCellFormula("report-"+id, "D2")
			require.NoError(t, errors.Join(err, book.Close()))
			require.Empty(t, formula)
		}
	})

	t.Run("mistakes", func(t *testing.T) {
		for args, problem := range map[string]string{
			"--campaign 99":                     "there is no campaign 99",
			"--campaign 1 --by teacher":         `--by: "teacher" is not one of`,
			"--campaign 1 --format pdf":         `--format: "pdf" is not one of`,
			"completion --campaign 1 --by item": "cannot be grouped by item",
			"ranking --campaign 1 --class 1":    "cannot be ranked by one class",
			"trend --refresh":                   "--refresh needs --campaign",
		} {
			stdout, stderr, exit := s.Command(t, s.Config.AdminToken, strings.Fields("report "+args)...)
			require.Equal(t, []any{"", 1}, []any{stdout, exit}, args)
			require.Contains(t, stderr, problem)
		}
	})
}

func TestReportIncludesEveryPage(t *testing.T) {
	s := apptest.New(t)
	campaign := s.Campaign(t, "2025-10-10")
	const classes, items = 1001, 10 // this gives more rows than fit in one page of an export
	boys := apptest.Boys(classes)
	for i := range boys {
		boys[i].Class = fmt.Sprint(i)
	}
	s.Import(t, campaign, s.School(t, "S1", "east"), boys...)
	id := fmt.Sprint(campaign)

	lines := reportColumns(t, s.MustRun(t, "report", "--campaign", id, "--refresh", "--by", "class,item", "--format", "csv"), "class", "item")
	require.Len(t, lines, classes*items)
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(lines))), classes*items)

	var report pb.Report
	require.NoError(t, protojson.Unmarshal([]byte(s.MustRun(t, "report", "--campaign", id, "--by", "class", "--format", "json")), &report))
	require.Len(t, report.GetRows(), classes)
	require.Empty(t, report.GetNextPageToken())
}

func TestOnlyReportsFailWhileClickHouseIsDown(t *testing.T) {
	brokenClickHouse, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = brokenClickHouse.Close() })
	go func() {
		for conn, err := brokenClickHouse.Accept(); err == nil; conn, err = brokenClickHouse.Accept() {
			_ = conn.Close()
		}
	}()
	cfg := apptest.Config(t, testenv.SQLite)
	workingDSN := cfg.ClickHouse.DSN
	cfg.ClickHouse.DSN = "clickhouse://" + brokenClickHouse.Addr().String() + "/reports"
	s := apptest.Start(t, cfg)
	campaign := s.Campaign(t, "2025-10-10")
	s.Import(t, campaign, s.School(t, "S1", "east"), apptest.Boys(2)...)
	reportArgs := []string{"report", "--campaign", fmt.Sprint(campaign), "--refresh", "--item", "total", "--format", "csv"}
	_, stderr, exit := s.Command(t, cfg.AdminToken, reportArgs...)
	require.Equal(t, 1, exit)
	require.Contains(t, stderr, "the report database is unavailable")
	s.Stop()

	cfg.ClickHouse.DSN = workingDSN
	require.Equal(t, []string{"2"}, reportColumns(t, apptest.Start(t, cfg).MustRun(t, reportArgs...), "count"))
}
