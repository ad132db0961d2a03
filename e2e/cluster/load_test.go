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
	item      = "standing_long_jump"
	firstJump = 120

	busyStudents = 300
	callPause    = 200 * time.Millisecond
)

// A campaign starts with one jump for each student. Each correction adds a centimetre to one of
// them, so a report's mean says exactly how many corrections it holds.
type campaign struct {
	id       int32
	students int
	sent     atomic.Int64
	// reported is the most that any report has held.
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
		fmt.Fprintf(&text, "8,%d班,G%d%06d,学生%d,M,%d.%d,%d.%d,%d\n", 1+n%7, id, n, n, 150+n*7%31, n*3%10, 40+n*11%29, n%10, firstJump)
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

// jumps returns the campaign's results as the teachers' view has them.
func (c *campaign) jumps(ctx context.Context, s *proctest.Server) ([]*pb.Result, error) {
	page, err := pb.NewResultServiceClient(s.Admin).ListResults(ctx, &pb.ListResultsRequest{CampaignId: c.id, Item: item, PageSize: busyStudents})
	return page.GetResults(), err
}

// corrections returns how many a report holds, and fails if it is not a whole snapshot that covers its cutoff.
func (c *campaign) corrections(ctx context.Context, s *proctest.Server) (int64, error) {
	before := c.reported.Load()
	report, err := pb.NewReportServiceClient(s.Admin).GetReport(ctx, &pb.GetReportRequest{CampaignId: c.id, Item: item})
	if err != nil {
		return 0, err
	}
	if len(report.GetRows()) != 1 || int(report.GetRows()[0].GetFigures().GetCount()) != c.students {
		return 0, fmt.Errorf("a partial report of %d students: %v", c.students, report)
	}
	held := int64(math.Round((report.GetRows()[0].GetFigures().GetMean() - firstJump) * float64(c.students)))
	if least := max(before, c.acknowledgedBefore(report.GetSnapshot().GetCutoffTime().AsTime())); held < least || held > c.sent.Load() {
		return 0, fmt.Errorf("a report holds %d corrections, and should hold from %d to %d", held, least, c.sent.Load())
	}
	c.reported.CompareAndSwap(before, held)
	return held, nil
}

// load is clients that correct results and read reports without ever retrying. Any error fails the test.
type load struct {
	t       *testing.T
	busy    []*campaign
	reports atomic.Int64

	// calling is held shared by each call.
	calling sync.RWMutex
	servers []*proctest.Server

	stop    context.CancelFunc
	running sync.WaitGroup
}

func startLoad(t *testing.T, servers []*proctest.Server, busy ...*campaign) *load {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	l := &load{t: t, busy: busy, servers: servers, stop: stop}
	t.Cleanup(l.end)
	for _, c := range busy {
		var results []*pb.Result
		eventually(t, func(collect *assert.CollectT) {
			var err error
			results, err = c.jumps(ctx, servers[0])
			require.NoError(collect, err)
			require.Len(collect, results, c.students)
		})
		l.repeat(ctx, func(s *proctest.Server, n int) (err error) {
			at := n % len(results)
			c.sent.Add(1)
			results[at], err = pb.NewResultServiceClient(s.Admin).CorrectResult(t.Context(), &pb.CorrectResultRequest{
				DataId: results[at].GetDataId(), Version: results[at].GetVersion(), Value: new(results[at].GetValue() + 1),
			})
			c.mu.Lock()
			defer c.mu.Unlock()
			c.acknowledged = append(c.acknowledged, time.Now())
			return err
		})
	}
	l.repeat(ctx, func(s *proctest.Server, n int) error {
		_, err := busy[n/2%len(busy)].corrections(t.Context(), s)
		l.reports.Add(1)
		return err
	})
	return l
}

func (l *load) repeat(ctx context.Context, call func(s *proctest.Server, n int) error) {
	l.running.Go(func() {
		for n := 0; wait.Sleep(ctx, callPause) == nil; n++ {
			l.calling.RLock()
			err := call(l.servers[n%len(l.servers)], n)
			l.calling.RUnlock()
			if l.t.Context().Err() != nil || !assert.NoError(l.t, err, "a client saw an error") {
				return
			}
		}
	})
}

// use turns the clients to other servers, once their calls in flight have ended.
func (l *load) use(servers ...*proctest.Server) {
	l.calling.Lock()
	defer l.calling.Unlock()
	l.servers = servers
}

// awaitFreshReports returns once each campaign's report holds a correction that was sent after the call.
func (l *load) awaitFreshReports() {
	l.t.Helper()
	sent := map[*campaign]int64{}
	for _, c := range l.busy {
		sent[c] = c.sent.Load()
	}
	eventually(l.t, func(t *assert.CollectT) {
		for c, before := range sent {
			require.Greater(t, c.reported.Load(), before, "campaign %d", c.id)
		}
	})
}

func (l *load) end() {
	l.stop()
	l.running.Wait()
}
