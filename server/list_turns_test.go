package server

import (
	"context"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
)

func TestListsWaitOnlyForThoseOfTheirCallerAndSchool(t *testing.T) {
	t.Parallel()
	started, finish := make(chan string, 10), make(chan struct{})
	s := startServer(t, Options{Limits: Limits{ListsPerCaller: 1, ListsPerSchool: 2}}, &stubHandlers{onListResults: func(ctx context.Context) error {
		started <- auth.FromContext(ctx).ID
		select {
		case <-finish:
		case <-ctx.Done():
		}
		return ctx.Err()
	}})
	results := pb.NewResultServiceClient(s.dial(t))
	var lists sync.WaitGroup
	var sent int64
	send := func(call func()) {
		lists.Go(call)
		sent++
		awaitUse(t, s.interceptor.pools.calls, func(used int64) bool { return used == sent })
	}
	list := func(token string) {
		send(func() {
			_, err := results.ListResults(as(t, token), &pb.ListResultsRequest{})
			assert.NoError(t, err)
		})
	}
	listOverREST := func(token string) {
		send(func() { assert.Equal(t, http.StatusOK, s.call(t, token, "GET /v1/campaigns/1/results", "").status) })
	}

	list("teacher")
	first := <-started
	list("teacher")
	list("teacher:2")
	require.NotEqual(t, first, <-started, "a caller's second list waits")
	list("teacher:3")
	listOverREST("admin")
	require.Equal(t, "admin", <-started, "a school's third list waits, and another's does not")
	listOverREST("admin")
	require.Equal(t, http.StatusOK, s.call(t, "teacher", "GET /v1/results/1", "").status)
	require.Empty(t, started)

	close(finish)
	lists.Wait()
	require.Len(t, started, 3, "the lists that waited")
}
