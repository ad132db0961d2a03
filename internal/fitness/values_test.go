package fitness

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRoundHundredths(t *testing.T) {
	for f, want := range map[float64]Hundredths{9.609999999999999: 961, 1.005: 101, -0.1: -10, 7.114: 711} {
		got, ok := RoundHundredths(f)
		assert.True(t, ok)
		assert.Equal(t, want, got)
	}
	for _, f := range []float64{math.NaN(), math.Inf(1), 1e8} {
		_, ok := RoundHundredths(f)
		assert.False(t, ok)
	}
}
