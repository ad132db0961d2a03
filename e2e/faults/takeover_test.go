//go:build unix

package faults_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// takeover is a server that holds every lease, and is frozen with statements on their way to its
// databases. They arrive once another server has taken over and moved on. It runs on MySQL,
// whose driver sends the text of every statement, by which the proxies know it.
type takeover struct {
	*site
	catalog, shard, warehouse *proctest.Proxy
	direct                    config.Config
	counters                  []*counter

	woken chan struct{}
	// release lets the statements go that were held back for the freeze.
	release func()
}

func newTakeover(t *testing.T) *takeover {
	t.Helper()
	engine, direct := testenv.MySQL(t), proctest.Config()
	direct.Catalog, direct.ClickHouse.DSN = engine.NewDatabase(t), testenv.ClickHouse(t)
	direct.Shards = []config.Database{{Name: "only", DSN: engine.NewDatabase(t)}}
	k := &takeover{
		direct: direct, woken: make(chan struct{}),
		catalog: proctest.StartProxy(t, direct.Catalog), shard: proctest.StartProxy(t, direct.Shards[0].DSN),
		warehouse: proctest.StartProxy(t, direct.ClickHouse.DSN),
	}
	k.release = sync.OnceFunc(func() { close(k.woken) })
	t.Cleanup(k.release)

	cfg := direct
	cfg.Catalog, cfg.ClickHouse.DSN, cfg.Shards = k.catalog.DSN, k.warehouse.DSN, []config.Database{{Name: "only", DSN: k.shard.DSN}}
	k.site = startSite(t, cfg)
	k.counters = k.addCounters(k.addStudents(2))
	k.awaitCopies(k.counters)
	return k
}

// holdBack keeps the next statement with the marker from its database until the server wakes.
func (k *takeover) holdBack(at func(string, func()) <-chan struct{}, marker string) <-chan struct{} {
	held := make(chan struct{})
	at(marker, func() {
		close(held)
		<-k.woken
	})
	return held
}

// freeze stops the server once the statements are held, and starts its successor.
func (k *takeover) freeze(held ...<-chan struct{}) *site {
	for _, statement := range held {
		await(k.t, "a statement to hold back", statement)
	}
	require.NoError(k.t, k.Freeze())
	return startSite(k.t, k.direct)
}

// wake keeps the server from learning that it has lost its lease, by holding back the statement with that
// marker, if any, until it has finished its stale work. It returns when the server has exited.
func (k *takeover) wake(leaseMarker string, finished ...<-chan struct{}) {
	done := make(chan struct{})
	if leaseMarker != "" {
		k.catalog.Before(leaseMarker, func() { <-done })
	}
	require.NoError(k.t, k.Wake())
	k.release()
	// On a slow machine MySQL has ended the stale transaction by now, and the server finds out another way.
	giveUp := time.After(5 * time.Second)
	for _, event := range finished {
		select {
		case <-event:
		case <-giveUp:
			k.t.Log("the stale work was cut short")
			giveUp = time.After(0)
		}
	}
	close(done)
	require.Eventually(k.t, func() bool { return strings.Contains(k.Log(), "another server took a lease") }, patience, poll)
	require.NoError(k.t, k.Terminate())
}

func nothing() {}

func TestRelayThatWakesAfterATakeoverDoesNoHarm(t *testing.T) {
	t.Parallel()
	k := newTakeover(t)
	held := []<-chan struct{}{
		k.holdBack(k.shard.Before, "INSERT INTO campaign_view"),
		k.holdBack(k.shard.Before, "INSERT INTO student_view"),
		k.holdBack(k.warehouse.Before, "INSERT INTO scorecards"),
	}
	require.NoError(t, k.step(t.Context(), k.counters[0]))
	successor := k.freeze(held...)
	require.NoError(t, successor.step(t.Context(), k.counters[0]))
	successor.awaitCopies(k.counters)

	acknowledged := func() <-chan struct{} { return k.shard.BeforeCommit("DELETE outbox", nothing) }
	k.wake("'relay/only'", acknowledged(), acknowledged(), acknowledged())
	_, err := successor.reports.RefreshReport(t.Context(), &pb.RefreshReportRequest{CampaignId: k.counters[0].campaign})
	require.NoError(t, err)
	successor.checkCopies(t, k.counters)
	successor.reconcile(k.counters[0].campaign)
}

func TestRefresherThatWakesAfterATakeoverPublishesNothing(t *testing.T) {
	t.Parallel()
	k := newTakeover(t)
	publishing := k.holdBack(k.catalog.Before, "UPDATE report_states SET published")
	require.NoError(t, k.step(t.Context(), k.counters[0]))
	successor := k.freeze(publishing)
	require.NoError(t, successor.step(t.Context(), k.counters[0]))
	successor.awaitCopies(k.counters)

	before, _, err := successor.report(t.Context(), k.counters[0].campaign)
	require.NoError(t, err)
	k.wake("'reports'", k.catalog.BeforeCommit("", nothing))
	after, _, err := successor.report(t.Context(), k.counters[0].campaign)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, after.GetSnapshotId(), before.GetSnapshotId())
	successor.checkReport(t, k.counters)
}

func TestImportThatWakesAfterATakeoverWritesNothing(t *testing.T) {
	t.Parallel()
	k := newTakeover(t)
	first := sheet{k.addCampaign(), "S", 20, 190}
	k.awaitImport(k.mustUpload(first))

	// The transaction is held before it has locked any scorecard.
	stale, later := first, first
	stale.jump, later.jump = 200, 210
	writing := k.holdBack(k.shard.Before, "FROM campaign_gates")
	job := k.mustUpload(stale)
	successor := k.freeze(writing)
	outcome := successor.awaitImport(job)
	assert.EqualValues(t, stale.rows, outcome.GetResultsChanged())
	successor.awaitImport(successor.mustUpload(later))

	k.wake("FROM jobs WHERE id", k.shard.BeforeCommit("FROM requests", nothing))
	assert.Equal(t, outcome.String(), successor.awaitImport(job).String())
	successor.reconcile(first.campaign)
	successor.checkUploaded(first.campaign, later.rows, later.jump, 3)
}

func TestReconcilerThatWakesAfterATakeoverRepairsNothingBackwards(t *testing.T) {
	t.Parallel()
	k := newTakeover(t)
	c := k.counters[0]
	db, err := testenv.Open(k.direct.Shards[0].DSN)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), "DELETE FROM campaign_view WHERE id = ?", fitness.DataID(c.heightID).Card())
	require.NoError(t, err)

	// It has found the difference, and is held as its repair begins.
	repairing := k.holdBack(k.shard.Before, "FROM campaign_gates")
	job, err := pb.NewOperationsServiceClient(k.Admin).ReconcileCampaign(t.Context(), &pb.ReconcileCampaignRequest{CampaignId: c.campaign, Repair: true})
	require.NoError(t, err)
	successor := k.freeze(repairing)
	outcome := func() *pb.ReconcileDetails {
		successor.MustRun(t, "job", "watch", fmt.Sprint(job.GetId()))
		ended, err := successor.jobs.GetJob(t.Context(), &pb.GetJobRequest{JobId: job.GetId()})
		require.NoError(t, err)
		return ended.GetReconcile()
	}
	repaired := outcome()
	assert.Positive(t, repaired.GetFound())
	assert.Zero(t, repaired.GetLeft())
	require.NoError(t, successor.step(t.Context(), c))

	k.wake("FROM jobs WHERE id", k.shard.BeforeCommit("INSERT INTO outbox", nothing))
	assert.Equal(t, repaired.String(), outcome().String())
	successor.checkShard(c)
	successor.awaitCopies(k.counters)
	successor.reconcile(c.campaign)
}

func TestServerFrozenInsideATransactionHoldsNoLockForEver(t *testing.T) {
	t.Parallel()
	k := newTakeover(t)
	file := sheet{k.addCampaign(), "S", sheetRows, sheetJump}
	committing := k.holdBack(k.shard.BeforeCommit, importMarker)
	job := k.mustUpload(file)
	successor := k.freeze(committing)
	assert.EqualValues(t, file.rows, successor.awaitImport(job).GetStudentsEnrolled())

	k.wake("")
	successor.reconcile(file.campaign)
	successor.checkUploaded(file.campaign, file.rows, file.jump, 1)
}
