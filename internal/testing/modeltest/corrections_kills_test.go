//go:build unix

package modeltest_test

import (
	"context"
	"database/sql"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

// A correction takes a few milliseconds, so a kill at a random time would nearly always miss it. The test therefore
// locks the scorecards from outside, waits until the correction has begun, and sends SIGKILL while it cannot finish.

// runJob submits a job, and returns it once it has succeeded. If a kill is due, the restarted server must resume the job.
func (c *corrections) runJob(kind string, submit func(context.Context) (*pb.Job, error)) *pb.Job {
	var job *pb.Job
	refresh := func() {
		latest, err := pb.NewJobServiceClient(c.Admin).GetJob(c.t.Context(), &pb.GetJobRequest{JobId: job.GetId()})
		require.NoError(c.t, err)
		job = latest
	}
	ended := func() bool { return job.GetState() >= pb.JobState_JOB_STATE_SUCCEEDED }
	unlock := func() {}
	if c.killNext {
		// With one of two shards locked, the job commits a part of its work.
		shards := c.shardDSNs()
		unlock = c.lockScorecards(pick(c.timing, shards, []string{pick(c.timing, shards...)}))
	}
	job, err := submit(c.t.Context())
	require.NoError(c.t, err, kind)
	if c.killNext {
		c.await("the job to begin", func() bool {
			refresh()
			stage := job.GetProgress().GetStage()
			return ended() || (stage != "" && stage != "reading")
		})
		if !ended() {
			c.outcomes["kill during "+kind]++
		}
		c.killAndRestart(unlock)
	}
	c.await("the job to end", func() bool { refresh(); return ended() })
	require.Equal(c.t, pb.JobState_JOB_STATE_SUCCEEDED, job.GetState(), job)
	return job
}

// runCall makes a call that changes the catalog and then the scorecards. If a kill is due, it comes between the two, and
// nobody repeats the call. inCatalog reports whether the catalog has changed.
func (c *corrections) runCall(kind string, call func(context.Context) error, inCatalog func() bool) {
	if !c.killNext {
		require.NoError(c.t, call(c.t.Context()), kind)
		return
	}
	unlock, answer := c.lockScorecards(c.shardDSNs()), make(chan error, 1)
	ctx, cancel := context.WithCancel(c.t.Context())
	defer cancel()
	go func() { answer <- call(ctx) }()
	c.await("the catalog to change", inCatalog)
	c.killAndRestart(unlock)
	if <-answer != nil {
		c.outcomes["kill during "+kind]++
	}
}

func (c *corrections) killAndRestart(unlock func()) {
	c.Kill()
	unlock()
	require.NoError(c.t, c.Restart(c.t.Context()))
}

func (c *corrections) shardDSNs() []string {
	if len(c.Config.Shards) == 0 {
		return []string{c.Config.EmbeddedDSN(datadir.ShardFile)}
	}
	var dsns []string
	for _, shard := range c.Config.Shards {
		dsns = append(dsns, shard.DSN)
	}
	return dsns
}

// lockScorecards blocks every write to the existing scorecards of these shards, until unlock is called.
func (c *corrections) lockScorecards(dsns []string) (unlock func()) {
	var locks []*sql.Tx
	for _, dsn := range dsns {
		tx, err := apptest.Open(c.t, dsn).BeginTx(c.t.Context(), nil)
		require.NoError(c.t, err)
		_, err = tx.ExecContext(c.t.Context(), "UPDATE scorecards SET revision = revision")
		require.NoError(c.t, err)
		locks = append(locks, tx)
	}
	return func() {
		for _, tx := range locks {
			require.NoError(c.t, tx.Rollback())
		}
	}
}

// await polls in the test's own goroutine, so that done may use require.
func (c *corrections) await(what string, done func() bool) {
	for deadline := time.Now().Add(waitTimeout); !done(); time.Sleep(5 * time.Millisecond) {
		require.True(c.t, time.Now().Before(deadline), "timed out waiting for %s", what)
	}
}
