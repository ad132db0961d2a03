//go:build unix

package cluster_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/internal/testing/proctest"
)

const (
	item        = "standing_long_jump"
	initialJump = 120

	busyStudents = 300
	callInterval = 200 * time.Millisecond
)

// A campaign starts with the same jump for every student. Each correction adds a centimetre to one jump, so a report's
// mean shows exactly how many corrections the report includes.
type campaign struct {
	id       int32
	students int
	sent     atomic.Int64
	// reported is the highest number of corrections that any report has included.
	reported atomic.Int64

	mu           sync.Mutex
	acknowledged []time.Time
}

func newCampaign(t *testing.T, s *proctest.Server, date string, students int) *campaign {
	t.Helper()
	id, err := strconv.Atoi(s.MustRun(t, "campaign", "create", "--name", date, "--date", date))
	require.NoError(t, err)
	var text strings.Builder
	text.WriteString("grade,class,student_no,name,sex,height,weight," + item + "\n")
	for n := range students {
		fmt.Fprintf(&text, "8,%d班,G%d%06d,学生%d,M,%d.%d,%d.%d,%d\n", 1+n%7, id, n, n, 150+n*7%31, n*3%10, 40+n*11%29, n%10, initialJump)
	}
	path := filepath.Join(t.TempDir(), "roster.csv")
	require.NoError(t, os.WriteFile(path, []byte(text.String()), 0o600))
	s.MustRun(t, "import", path, "--campaign", strconv.Itoa(id), "--school", "A")
	return &campaign{id: int32(id), students: students}
}

func (c *campaign) acknowledgedBefore(t time.Time) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	n, _ := slices.BinarySearchFunc(c.acknowledged, t, time.Time.Compare)
	return int64(n)
}

// jumps returns the first page of the campaign's results, from the campaign view.
func (c *campaign) jumps(ctx context.Context, s *proctest.Server) ([]*pb.Result, error) {
	page, err := pb.NewResultServiceClient(s.Admin).ListResults(ctx, &pb.ListResultsRequest{CampaignId: c.id, Item: item, PageSize: busyStudents})
	return page.GetResults(), err
}

// reportedCorrections reads a report and returns how many corrections it includes. It returns an error if the report
// lacks a student, a correction that was acknowledged before its cutoff, or a correction that an earlier report had.
func (c *campaign) reportedCorrections(ctx context.Context, s *proctest.Server) (int64, error) {
	before := c.reported.Load()
	report, err := pb.NewReportServiceClient(s.Admin).GetReport(ctx, &pb.GetReportRequest{CampaignId: c.id, Item: item})
	if err != nil {
		return 0, err
	}
	if len(report.GetRows()) != 1 || int(report.GetRows()[0].GetFigures().GetCount()) != c.students {
		return 0, fmt.Errorf("a partial report of %d students: %v", c.students, report)
	}
	included := int64(math.Round((report.GetRows()[0].GetFigures().GetMean() - initialJump) * float64(c.students)))
	if minimum := max(before, c.acknowledgedBefore(report.GetSnapshot().GetCutoffTime().AsTime())); included < minimum || included > c.sent.Load() {
		return 0, fmt.Errorf("a report includes %d corrections, and should include from %d to %d", included, minimum, c.sent.Load())
	}
	c.reported.CompareAndSwap(before, included)
	return included, nil
}

// load is a set of clients that correct results and read reports. They never retry, and any error fails the test.
type load struct {
	t             *testing.T
	busyCampaigns []*campaign
	reports       atomic.Int64

	// Each call takes a read lock on inFlight, so taking the write lock waits for the calls in flight.
	inFlight sync.RWMutex
	servers  []*proctest.Server

	stop    context.CancelFunc
	running sync.WaitGroup
}

func startLoad(t *testing.T, servers []*proctest.Server, busyCampaigns ...*campaign) *load {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	l := &load{t: t, busyCampaigns: busyCampaigns, servers: servers, stop: stop}
	t.Cleanup(l.stopAndWait)
	for _, c := range busyCampaigns {
		var results []*pb.Result
		eventually(t, func(collect *assert.CollectT) {
			var err error
			results, err = c.jumps(ctx, servers[0])
			require.NoError(collect, err)
			require.Len(collect, results, c.students)
		})
		l.repeat(ctx, func(s *proctest.Server, n int) (err error) {
			i := n % len(results)
			c.sent.Add(1)
			results[i], err = pb.NewResultServiceClient(s.Admin).CorrectResult(t.Context(), &pb.CorrectResultRequest{
				DataId: results[i].GetDataId(), Version: results[i].GetVersion(), Value: new(results[i].GetValue() + 1),
			})
			c.mu.Lock()
			defer c.mu.Unlock()
			c.acknowledged = append(c.acknowledged, time.Now())
			return err
		})
	}
	l.repeat(ctx, func(s *proctest.Server, n int) error {
		_, err := busyCampaigns[n/2%len(busyCampaigns)].reportedCorrections(t.Context(), s)
		l.reports.Add(1)
		return err
	})
	return l
}

func (l *load) repeat(ctx context.Context, call func(s *proctest.Server, n int) error) {
	l.running.Go(func() {
		for n := 0; wait.Sleep(ctx, callInterval) == nil; n++ {
			l.inFlight.RLock()
			err := call(l.servers[n%len(l.servers)], n)
			l.inFlight.RUnlock()
			if l.t.Context().Err() != nil || !assert.NoError(l.t, err, "a client saw an error") {
				return
			}
		}
	})
}

// useServers waits for the calls in flight, and then points the clients at the given servers.
func (l *load) useServers(servers ...*proctest.Server) {
	l.inFlight.Lock()
	defer l.inFlight.Unlock()
	l.servers = servers
}

// awaitFreshReports waits until each campaign's report includes a correction that is sent from now on.
func (l *load) awaitFreshReports() {
	l.t.Helper()
	sent := map[*campaign]int64{}
	for _, c := range l.busyCampaigns {
		sent[c] = c.sent.Load()
	}
	eventually(l.t, func(t *assert.CollectT) {
		for c, before := range sent {
			require.Greater(t, c.reported.Load(), before, "campaign %d", c.id)
		}
	})
}

func (l *load) stopAndWait() {
	l.stop()
	l.running.Wait()
}
