package comparison

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestAcuityBelowTheScaleIsComparedAsItsMinimum(t *testing.T) {
	row := Row{Item: fitness.VisionStandard().ItemByCode("acuity_left"), Figures: &Figures{}}
	row.add(fitness.Reading{Status: fitness.Measured, Value: 3_20}, fitness.Reading{Status: fitness.Measured})
	assert.InDelta(t, 0.2, *row.Figures.MeanDifference(), 1e-9)
}
