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

	// waitTimeout limits every wait for something that must happen. Only a failing test reaches it.
	waitTimeout = 5 * time.Minute
)

// writeRoster writes a CSV file of boys with consecutive student numbers, in three classes, and returns its path.
func writeRoster(t *testing.T, first, count int) string {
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

// parseCSV returns each line of the text as a map from column name to value.
func parseCSV(t *testing.T, text string) (lines []map[string]string) {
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

func parseNumber[T int32 | int64 | float64](t *testing.T, text string) T {
	t.Helper()
	var value T
	_, err := fmt.Sscan(text, &value)
	require.NoError(t, err)
	return value
}

// load is a set of clients that correct, read and import results. They never retry, and any error fails the test.
type load struct {
	t        *testing.T
	campaign int32
	// results has the latest response for each result of the first import. One writer corrects the results at even
	// indexes, and the other those at odd indexes.
	results               []*pb.Result
	students, corrections atomic.Int64

	// Each call takes a read lock on inFlight, so taking the write lock waits for the calls in flight.
	inFlight sync.RWMutex
	servers  [2]*proctest.Server

	stop    context.CancelFunc
	running sync.WaitGroup
}

func startLoad(t *testing.T, a, b *proctest.Server, students int) *load {
	t.Helper()
	l := &load{t: t, servers: [...]*proctest.Server{a, b}}
	l.campaign = parseNumber[int32](t, a.MustRun(t, "campaign", "create", "--name", "Autumn", "--date", "2025-10-15"))
	require.NoError(t, l.importMore(a, students))
	page, err := pb.NewResultServiceClient(a.Admin).ListResults(t.Context(), &pb.ListResultsRequest{CampaignId: l.campaign, PageSize: int32(students)})
	require.NoError(t, err)
	l.results = page.GetResults()
	require.Len(t, l.results, students)

	var ctx context.Context
	ctx, l.stop = context.WithCancel(t.Context())
	t.Cleanup(l.stopAndWait)
	for serverIndex := range l.servers {
		l.repeat(ctx, serverIndex, 5*time.Millisecond, func(s *proctest.Server, n int) error { return l.correct(s, (2*n+serverIndex)%len(l.results), n) })
		l.repeat(ctx, serverIndex, 100*time.Millisecond, l.readFirstPage)
		l.repeat(ctx, serverIndex, 500*time.Millisecond, func(s *proctest.Server, _ int) error { return l.importMore(s, 60) })
	}
	return l
}

func (l *load) repeat(ctx context.Context, serverIndex int, interval time.Duration, call func(s *proctest.Server, n int) error) {
	l.running.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for n := 0; ctx.Err() == nil; n++ {
			l.inFlight.RLock()
			err := call(l.servers[serverIndex], n)
			l.inFlight.RUnlock()
			if !assert.NoError(l.t, err, "a client saw an error") {
				return
			}
			<-ticker.C
		}
	})
}

// redirect waits for the calls in flight, calls choose, and points the clients at the two servers that it returns.
func (l *load) redirect(choose func() []*proctest.Server) {
	l.inFlight.Lock()
	defer l.inFlight.Unlock()
	l.servers = [2]*proctest.Server(choose())
}

func (l *load) stopAndWait() {
	l.stop()
	l.running.Wait()
}

func (l *load) campaignID() string { return strconv.Itoa(int(l.campaign)) }

// correct sends the version from the previous response, so a lost write makes the next correction fail.
func (l *load) correct(s *proctest.Server, index, n int) error {
	result, err := pb.NewResultServiceClient(s.Admin).CorrectResult(l.t.Context(), &pb.CorrectResultRequest{
		DataId: l.results[index].GetDataId(), Version: l.results[index].GetVersion(), Value: new(float64(150 + n%97)),
	})
	if err == nil {
		l.results[index] = result
		l.corrections.Add(1)
	}
	return err
}

// readFirstPage checks that no student is missing from the first page. Those students come from the first import, so
// their ids are consecutive.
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
	output, err := s.Command(l.t.Context(), "import", writeRoster(l.t, first, count), "--campaign", l.campaignID(), "--school", "A")
	if err == nil && output.Exit != 0 {
		return fmt.Errorf("import: %s", output.Stderr)
	}
	return err
}

// stopAndVerify stops the clients, and checks the shards, the report and the views against the responses that the
// clients got.
func (l *load) stopAndVerify(s *proctest.Server) {
	t := l.t
	t.Helper()
	l.stopAndWait()
	t.Logf("%d corrections, and %d students imported", l.corrections.Load(), l.students.Load())
	require.Positive(t, l.corrections.Load())
	require.Greater(t, l.students.Load(), int64(len(l.results)))

	exported := map[int64]map[string]string{}
	for _, line := range parseCSV(t, s.MustRun(t, "export", "--campaign", l.campaignID())) {
		exported[parseNumber[int64](t, line["data_id"])] = line
	}
	require.Len(t, exported, int(l.students.Load()))
	sum := float64(importedJump * (len(exported) - len(l.results)))
	for _, result := range l.results {
		line := exported[result.GetDataId()]
		require.Equal(t, result.GetVersion(), parseNumber[int64](t, line["version"]))
		require.Equal(t, result.GetValue(), parseNumber[float64](t, line["value"]))
		sum += result.GetValue()
	}

	require.EventuallyWithT(t, func(collect *assert.CollectT) { // a refresh fails if a shard is slow to respond
		_, err := pb.NewReportServiceClient(s.Admin).RefreshReport(t.Context(), &pb.RefreshReportRequest{CampaignId: l.campaign})
		require.NoError(collect, err)
	}, waitTimeout, 100*time.Millisecond)
	report := parseCSV(t, s.MustRun(t, "report", "--campaign", l.campaignID(), "--item", item, "--format", "csv"))
	require.Len(t, report, 1)
	assert.Equal(t, l.students.Load(), parseNumber[int64](t, report[0]["count"]))
	assert.InDelta(t, sum/float64(len(exported)), parseNumber[float64](t, report[0]["mean"]), 0.0051)
	s.MustRun(t, "reconcile", "--campaign", l.campaignID())
}
