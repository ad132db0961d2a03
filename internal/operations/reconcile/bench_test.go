package reconcile_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// BenchmarkReconcile compares a healthy campaign of 400,000 results with its three copies.
func BenchmarkReconcile(b *testing.B) {
	for _, engine := range testenv.Engines(b) {
		b.Run(engine.Name, func(b *testing.B) {
			f := newFixture(b, apptest.Config(b, engine), 40_000)
			f.freshReport(b)
			var results int64
			for b.Loop() {
				outcome, found := f.reconcile(b, false)
				require.Empty(b, found)
				results += outcome.GetResults()
			}
			b.ReportMetric(float64(results)/b.Elapsed().Seconds(), "results/s")
		})
	}
}
