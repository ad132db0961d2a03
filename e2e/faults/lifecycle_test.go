//go:build unix

package faults_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/testing/proctest"
)

func TestSIGTERMLetsCallsFinishAndLeavesNothingRunning(t *testing.T) {
	t.Parallel()
	f := startFixture(t, proctest.Config())
	counters := f.addCounters(f.addStudents(2))
	file := schoolFile{f.addCampaign(), "S", fileRows, fileJump}
	messages := file.messages()
	upload, err := pb.NewImportServiceClient(f.Admin).CreateImport(t.Context())
	require.NoError(t, err)
	require.NoError(t, upload.Send(messages[0]))
	// This call follows the upload on the same connection. When it returns, the server has therefore accepted the
	// upload's stream.
	require.NoError(t, f.step(t.Context(), counters[0]))
	engine := f.awaitEngine()

	exited := make(chan error, 1)
	go func() { exited <- f.Terminate() }()
	require.Eventually(t, func() bool { return !f.Ready(t.Context()) }, waitTimeout, pollInterval, "the server still accepts new calls")
	require.NoError(t, upload.Send(messages[1]))
	job, err := upload.CloseAndRecv()
	require.NoError(t, err)
	require.NoError(t, <-exited)
	assert.False(t, proctest.Alive(t.Context(), engine))
	assert.NotRegexp(t, "level=(WARN|ERROR)", f.Log())

	f.restart()
	assert.EqualValues(t, fileRows, f.awaitImport(job.GetId()).GetStudentsEnrolled())
	f.awaitCopies(counters)
}

func TestEmbeddedClickHouseComesBackAndIsNeverOrphaned(t *testing.T) {
	t.Parallel()
	f := startFixture(t, proctest.Config())
	counters := f.addCounters(f.addStudents(2))
	f.awaitCopies(counters)

	f.kill(f.awaitEngine())
	require.NoError(t, f.step(t.Context(), counters[0]))
	f.awaitCopies(counters)

	restartedEngine := f.awaitEngine()
	f.Kill()
	f.awaitExit(restartedEngine)
}
