//go:build unix

package reshard_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/testing/proctest"
)

const (
	item         = "standing_long_jump"
	importedJump = 200
)

// roster writes a file of boys with consecutive numbers, in three classes.
func roster(t *testing.T, first, count int) string {
	t.Helper()
	var text strings.Builder
	text.WriteString("grade,class,student_no,name,sex," + item + "\n")
	for n := first; n < first+count; n++ {
		fmt.Fprintf(&text, "8,%d班,G%06d,学生%d,M,%d\n", 1+n%3, n, n, importedJump)
	}
	path := filepath.Join(t.TempDir(), "roster.csv")
	assert.NoError(t, os.WriteFile(path, []byte(text.String()), 0o600))
	return path
}

// table returns the lines of a CSV text, each by column name.
func table(t *testing.T, text string) (lines []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		line := map[string]string{}
		for i, name := range records[0] {
			line[name] = record[i]
		}
		lines = append(lines, line)
	}
	return lines
}

func number[T int32 | int64 | float64](t *testing.T, text string) T {
	t.Helper()
	var value T
	_, err := fmt.Sscan(text, &value)
	require.NoError(t, err)
	return value
}

// load is clients that correct, read and import without ever retrying. Any error fails the test.
type load struct {
	t        *testing.T
	campaign int32
	// results holds the last answer for each result of the first import. A writer has every other one.
	results           []*pb.Result
	students, written atomic.Int64

	// calling is held shared by each call.
	calling sync.RWMutex
	servers [2]*proctest.Server

	stop    context.CancelFunc
	running sync.WaitGroup
}

func startLoad(t *testing.T, a, b *proctest.Server, students int) *load {
	t.Helper()
	l := &load{t: t, servers: [...]*proctest.Server{a, b}}
	l.campaign = number[int32](t, a.MustRun(t, "campaign", "create", "--name", "Autumn", "--date", "2025-10-15"))
	require.NoError(t, l.importMore(a, students))
	page, err := pb.NewResultServiceClient(a.Admin).ListResults(t.Context(), &pb.ListResultsRequest{CampaignId: l.campaign, PageSize: int32(students)})
	require.NoError(t, err)
	l.results = page.GetResults()
	require.Len(t, l.results, students)

	var ctx context.Context
	ctx, l.stop = context.WithCancel(t.Context())
	t.Cleanup(l.end)
	for side := range l.servers {
		l.repeat(ctx, side, 5*time.Millisecond, func(s *proctest.Server, n int) error { return l.correct(s, (2*n+side)%len(l.results), n) })
		l.repeat(ctx, side, 100*time.Millisecond, l.readFirstPage)
		l.repeat(ctx, side, 500*time.Millisecond, func(s *proctest.Server, _ int) error { return l.importMore(s, 60) })
	}
	return l
}

func (l *load) repeat(ctx context.Context, side int, interval time.Duration, call func(s *proctest.Server, n int) error) {
	l.running.Go(func() {
		pace := time.NewTicker(interval)
		defer pace.Stop()
		for n := 0; ctx.Err() == nil; n++ {
			l.calling.RLock()
			err := call(l.servers[side], n)
			l.calling.RUnlock()
			if !assert.NoError(l.t, err, "a client saw an error") {
				return
			}
			<-pace.C
		}
	})
}

// redirect waits for the calls in flight, and turns the clients to the two servers that choose then returns.
func (l *load) redirect(choose func() []*proctest.Server) {
	l.calling.Lock()
	defer l.calling.Unlock()
	l.servers = [2]*proctest.Server(choose())
}

func (l *load) end() {
	l.stop()
	l.running.Wait()
}

func (l *load) id() string { return strconv.Itoa(int(l.campaign)) }

// correct names the version that it was last told, so a write that was lost makes the next one fail.
func (l *load) correct(s *proctest.Server, at, n int) error {
	result, err := pb.NewResultServiceClient(s.Admin).CorrectResult(l.t.Context(), &pb.CorrectResultRequest{
		DataId: l.results[at].GetDataId(), Version: l.results[at].GetVersion(), Value: new(float64(150 + n%97)),
	})
	if err == nil {
		l.results[at] = result
		l.written.Add(1)
	}
	return err
}

// readFirstPage expects the first import, whose students have the lowest ids, to be whole at every moment.
func (l *load) readFirstPage(s *proctest.Server, _ int) error {
	const size = 50
	page, err := pb.NewResultServiceClient(s.Admin).ListResults(l.t.Context(), &pb.ListResultsRequest{CampaignId: l.campaign, PageSize: size})
	if results := page.GetResults(); err == nil && (len(results) != size || results[size-1].GetDataId()-results[0].GetDataId() != (size-1)<<8) {
		return fmt.Errorf("a page of %d results has gaps", len(results))
	}
	return err
}

func (l *load) importMore(s *proctest.Server, count int) error {
	first := int(l.students.Add(int64(count))) - count
	output, err := s.Command(l.t.Context(), "import", roster(l.t, first, count), "--campaign", l.id(), "--school", "A")
	if err == nil && output.Exit != 0 {
		return fmt.Errorf("import: %s", output.Stderr)
	}
	return err
}

// check ends the load, and compares the shards, the report and the copies with what the clients were told.
func (l *load) check(s *proctest.Server) {
	t := l.t
	t.Helper()
	l.end()
	t.Logf("%d corrections, and %d students imported", l.written.Load(), l.students.Load())
	require.Positive(t, l.written.Load())
	require.Greater(t, l.students.Load(), int64(len(l.results)))

	exported := map[int64]map[string]string{}
	for _, line := range table(t, s.MustRun(t, "export", "--campaign", l.id())) {
		exported[number[int64](t, line["data_id"])] = line
	}
	require.Len(t, exported, int(l.students.Load()))
	sum := float64(importedJump * (len(exported) - len(l.results)))
	for _, result := range l.results {
		line := exported[result.GetDataId()]
		require.Equal(t, result.GetVersion(), number[int64](t, line["version"]))
		require.Equal(t, result.GetValue(), number[float64](t, line["value"]))
		sum += result.GetValue()
	}

	_, err := pb.NewReportServiceClient(s.Admin).RefreshReport(t.Context(), &pb.RefreshReportRequest{CampaignId: l.campaign})
	require.NoError(t, err)
	report := table(t, s.MustRun(t, "report", "--campaign", l.id(), "--item", item, "--format", "csv"))
	require.Len(t, report, 1)
	assert.Equal(t, l.students.Load(), number[int64](t, report[0]["count"]))
	assert.InDelta(t, sum/float64(len(exported)), number[float64](t, report[0]["mean"]), 0.0051)
	s.MustRun(t, "reconcile", "--campaign", l.id())
}
