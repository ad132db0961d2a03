package server

import (
	"context"
	"net/http"
	"path"
	"strings"

	"github.com/fitledger/fitledger/internal/platform/quota"
)

// listTurns lets only a few lists of each caller and school run at once. A full page costs as much as hundreds of small calls,
// so a rate limit alone would let one caller occupy every core and database connection.
type listTurns struct{ callers, groups *quota.Turns }

func newListTurns(limits Limits) *listTurns {
	return &listTurns{quota.NewTurns(limits.ListsPerCaller), quota.NewTurns(limits.ListsPerSchool)}
}

// awaitTurn makes a list wait for its turn, which lasts until endTurn or release. It fails only if ctx ends.
func (c *claim) awaitTurn(ctx context.Context, fullMethod string) (err error) {
	if c.lists == nil || !strings.HasPrefix(path.Base(fullMethod), "List") {
		return nil
	}
	c.releaseTurn, err = quota.AwaitAll(ctx, quota.Turn{In: c.lists.callers, Key: c.who.caller}, quota.Turn{In: c.lists.groups, Key: c.who.group})
	return err
}

func (c *claim) endTurn() {
	if c.releaseTurn != nil {
		c.releaseTurn()
		c.releaseTurn = nil
	}
}

// A turnWriter ends a REST call's turn when the response begins. The turn then covers making the JSON, which costs more than the
// RPC, and never waits for a slow client.
type turnWriter struct {
	http.ResponseWriter
	held *claim
}

func (w turnWriter) Write(p []byte) (int, error) {
	w.held.endTurn()
	return w.ResponseWriter.Write(p)
}

func (w turnWriter) Flush() {
	_ = http.NewResponseController(w.ResponseWriter).Flush() // a failure also cancels the request
}

func (w turnWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
