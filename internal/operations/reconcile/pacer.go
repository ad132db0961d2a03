package reconcile

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/platform/wait"
)

// pacer slows a job down, to leave the databases time for other work.
type pacer struct {
	// restRatio is the length of each rest, as a multiple of the work before it.
	restRatio int
	resumed   time.Time
}

func newPacer(paced bool, restRatio int) *pacer {
	if !paced {
		restRatio = 0
	}
	return &pacer{restRatio, time.Now()}
}

func (p *pacer) rest(ctx context.Context) error {
	const maxRest = 2 * time.Second // a very slow step was probably waiting, and put little load on the databases
	err := wait.Sleep(ctx, min(time.Since(p.resumed)*time.Duration(p.restRatio), maxRest))
	p.resumed = time.Now()
	return err
}
