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
	s := startSite(t, proctest.Config())
	counters := s.addCounters(s.addStudents(2))
	file := sheet{s.addCampaign(), "S", sheetRows, sheetJump}
	messages := file.messages()
	upload, err := pb.NewImportServiceClient(s.Admin).CreateImport(t.Context())
	require.NoError(t, err)
	require.NoError(t, upload.Send(messages[0]))
	// This follows the upload on one connection, so the server has begun that by the time it answers.
	require.NoError(t, s.step(t.Context(), counters[0]))
	engine := s.awaitEngine()

	ended := make(chan error, 1)
	go func() { ended <- s.Terminate() }()
	require.Eventually(t, func() bool { return !s.Ready(t.Context()) }, patience, poll, "new calls are still taken")
	require.NoError(t, upload.Send(messages[1]))
	job, err := upload.CloseAndRecv()
	require.NoError(t, err)
	require.NoError(t, <-ended)
	assert.False(t, proctest.Alive(t.Context(), engine))
	assert.NotRegexp(t, "level=(WARN|ERROR)", s.Log())

	s.restart()
	assert.EqualValues(t, sheetRows, s.awaitImport(job.GetId()).GetStudentsEnrolled())
	s.awaitCopies(counters)
}

func TestEmbeddedClickHouseComesBackAndIsNeverOrphaned(t *testing.T) {
	t.Parallel()
	s := startSite(t, proctest.Config())
	counters := s.addCounters(s.addStudents(2))
	s.awaitCopies(counters)

	s.kill(s.awaitEngine())
	require.NoError(t, s.step(t.Context(), counters[0]))
	s.awaitCopies(counters)

	successor := s.awaitEngine()
	s.Kill()
	s.awaitEnd(successor)
}
