package monitor

import (
	"context"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/disk"
)

// Ready returns an error if calls should not be sent to this server: it cannot read the catalog, it cannot read or write one
// of its own SQLite files, or its disk is almost full.
//
// It ignores every other fault. All servers share those, so a balancer would take them all out, and stop the calls that
// still work.
func (m *Monitor) Ready(ctx context.Context) error {
	_, err := m.readiness.run(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, m.checkReady(ctx) })
	return err
}

func (m *Monitor) checkReady(ctx context.Context) error {
	var probes []probe
	for _, p := range m.probes() {
		if p.directory != "" {
			p.figures = nil
			probes = append(probes, p)
		} else if p.role == catalogRole {
			probes = append(probes, probe{read: p.read})
		}
	}
	for _, found := range runProbes(ctx, probes) {
		if found.err != nil {
			return found.err
		}
	}
	for _, d := range m.disks(probes) {
		if d.GetFreeBytes() < m.Options.MinFreeMiB<<20 {
			return apperr.Errorf(apperr.Unavailable, disk.ReasonFull, "the server's disk is almost full; free some space")
		}
	}
	return nil
}
