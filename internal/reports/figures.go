package reports

import (
	"math"
	"math/big"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Figures are those of one item in one group. Each is a ratio of exact integers, rounded once, and
// is nil when it has nothing to be worked out from. docs/administrators/reports.md defines them.
type Figures struct{ analytics.Sums }

// Scored is the number of results that have a score, absences included.
func (f *Figures) Scored() int64 { return f.Fail + f.Pass + f.Good + f.Excellent }

// Mean is the mean of the measured values.
func (f *Figures) Mean() *float64 { return ratio(f.Values, 100*f.Measured) }

// Stddev is the population standard deviation of the measured values.
func (f *Figures) Stddev() *float64 {
	if f.Measured == 0 {
		return nil
	}
	// n·Σx² − (Σx)² is n² times the variance. In floating point the difference would lose its digits.
	spread, sum := big.NewInt(f.Measured), big.NewInt(f.Values)
	scaled, _ := spread.Sub(spread.Mul(spread, f.Squares), sum.Mul(sum, sum)).Float64()
	return new(math.Sqrt(scaled) / float64(100*f.Measured))
}

// Range returns the lowest and the highest measured value.
func (f *Figures) Range() (low, high *float64) {
	if f.Measured == 0 {
		return nil, nil
	}
	return new(f.Min.Float()), new(f.Max.Float())
}

// MeanScore is the mean of the scores.
func (f *Figures) MeanScore() *float64 { return ratio(f.Points, 100*f.Scored()) }

// PassRate is the share of scored results at pass or better.
func (f *Figures) PassRate() *float64 { return ratio(f.Scored()-f.Fail, f.Scored()) }

// GoodRate is the share of scored results at good or better.
func (f *Figures) GoodRate() *float64 { return ratio(f.Good+f.Excellent, f.Scored()) }

// ExcellentRate is the share of scored results that are excellent.
func (f *Figures) ExcellentRate() *float64 { return ratio(f.Excellent, f.Scored()) }

// add pools another group of the same item into f.
func (f *Figures) add(other *Figures) {
	switch {
	case f.Measured == 0:
		f.Min, f.Max, f.Squares = other.Min, other.Max, other.Squares
	case other.Measured > 0:
		f.Min, f.Max, f.Squares = min(f.Min, other.Min), max(f.Max, other.Max), new(big.Int).Add(f.Squares, other.Squares)
	}
	f.Measured, f.Absent, f.Exempt = f.Measured+other.Measured, f.Absent+other.Absent, f.Exempt+other.Exempt
	f.Values, f.Points = f.Values+other.Values, f.Points+other.Points
	f.Fail, f.Pass, f.Good, f.Excellent = f.Fail+other.Fail, f.Pass+other.Pass, f.Good+other.Good, f.Excellent+other.Excellent
}

func (f *Figures) size() size {
	return size{students: f.Measured + f.Absent + f.Exempt, measured: f.Measured, scored: f.Scored()}
}

func ratio(numerator, denominator int64) *float64 {
	if denominator == 0 {
		return nil
	}
	return new(float64(numerator) / float64(denominator))
}

// The score distribution has ScoreSteps steps of ScoreStep points, from 0. The last has no upper end.
const (
	ScoreSteps = 11
	ScoreStep  = 10
)

// Percents are the percentiles that reports give.
var Percents = [...]int64{10, 25, 50, 75, 90}

// Distribution says how a group's scores are spread.
type Distribution struct {
	// Bands counts the results in each of the snapshot's Bands.
	Bands []uint64
	Steps [ScoreSteps]int64
	// Percentiles holds, for each of Percents, the lowest score that so many results do not exceed.
	Percentiles [len(Percents)]fitness.Hundredths
}

func distributionOf(group *analytics.ResultGroup, scored int64) *Distribution {
	d := &Distribution{Bands: group.Bands}
	var seen int64
	next := 0
	for _, s := range group.Scores {
		d.Steps[min(max(s.Score/(ScoreStep*100), 0), ScoreSteps-1)] += s.Count
		for seen += s.Count; next < len(Percents) && seen*100 >= Percents[next]*scored; next++ {
			d.Percentiles[next] = s.Score
		}
	}
	return d
}
