package reports

import (
	"math/big"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
)

func TestAveragesRevealNoSmallGroup(t *testing.T) {
	t.Parallel()
	const minSize = 6
	for _, tc := range []struct {
		sizes []int64
		shown []bool
		grade bool
	}{
		{[]int64{5}, []bool{false}, false},
		{[]int64{6}, []bool{true}, true},
		{[]int64{30, 1}, []bool{false, false}, true},
		{[]int64{30, 20, 1}, []bool{true, false, false}, true},
		{[]int64{30, 3, 3}, []bool{true, false, false}, true},
	} {
		classes := make([]analytics.ResultGroup, len(tc.sizes))
		for i, n := range tc.sizes {
			classes[i].Class, classes[i].Sums = strconv.Itoa(i), analytics.Sums{Measured: n, Pass: n, Values: n * 12_34, Squares: new(big.Int)}
		}
		for i := range classes {
			row := itemAverages(classes, classes[i].Class, minSize)
			require.Equal(t, []bool{tc.shown[i], tc.grade}, []bool{row.Class != nil, row.Grade != nil}, "class %d of %v", i, tc.sizes)
			if tc.grade {
				require.InDelta(t, 12.3, *row.Grade.Value, 1e-9)
			}
		}
	}
}
