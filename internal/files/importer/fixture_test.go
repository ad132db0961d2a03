package importer_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// startWithoutReports starts a server whose ClickHouse is down. Imports must work without it.
func startWithoutReports(t *testing.T) *apptest.Server {
	t.Helper()
	return apptest.Start(t, configWithoutReports(t, testenv.SQLite), "reports")
}

func configWithoutReports(t *testing.T, engine testenv.Engine) config.Config {
	t.Helper()
	cfg := apptest.Config(t, engine)
	clickhouse := proctest.StartProxy(t, cfg.ClickHouse.DSN)
	clickhouse.Refuse()
	cfg.ClickHouse.DSN = clickhouse.DSN
	return cfg
}

func teacherToken(t *testing.T, s *apptest.Server, school fitness.School) string {
	t.Helper()
	return s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID})
}

const header = "student_no,name,sex,grade,height,standing_long_jump\n"

// boyLines returns CSV lines for apptest.Boy(first) to apptest.Boy(last), with two results each.
func boyLines(first, last int) string {
	var lines strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&lines, "G%06d,Student %d,M,8,165,221\n", n, n)
	}
	return lines.String()
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "class.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// submit uploads a file without waiting for its job.
func submit(t *testing.T, s *apptest.Server, campaign fitness.CampaignID, school, content string) int64 {
	t.Helper()
	id, err := strconv.ParseInt(s.MustRun(t, "import", writeFile(t, content), "--campaign", fmt.Sprint(campaign), "--school", school, "--detach"), 10, 64)
	require.NoError(t, err)
	return id
}

// watchUntil watches a job until wanted returns true. The test fails if the job ends first.
func watchUntil(t *testing.T, s *apptest.Server, id int64, wanted func(*pb.Job) bool) *pb.Job {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	stream, err := pb.NewJobServiceClient(s.Admin).WatchJob(ctx, &pb.WatchJobRequest{JobId: id})
	require.NoError(t, err)
	for job := new(pb.Job); ; {
		next, err := stream.Recv()
		require.NoError(t, err, "the job was last %v", job)
		if job = next; wanted(job) {
			return job
		}
	}
}

func succeeded(job *pb.Job) bool { return job.GetState() == pb.JobState_JOB_STATE_SUCCEEDED }

// exportedValues returns an item's exported values by student number.
func exportedValues(t *testing.T, s *apptest.Server, campaign fitness.CampaignID, item string) map[string]string {
	t.Helper()
	found := map[string]string{}
	for _, line := range sampletest.Lines(t, []byte(s.MustRun(t, "export", "--campaign", fmt.Sprint(campaign)))) {
		if line["item"] == item {
			found[line["student_no"]] = line["value"]
		}
	}
	return found
}

// readRows returns the rows of a workbook's first sheet.
func readRows(t *testing.T, path string) (rows []sheet.Row) {
	t.Helper()
	book, err := sheet.Open(path, sheet.Options{})
	require.NoError(t, err)
	defer book.Close()
	for row, err := range book.Rows(0) {
		require.NoError(t, err)
		rows = append(rows, row)
	}
	return rows
}
