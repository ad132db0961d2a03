package comparison

import (
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Row is one item in one group.
type Row struct {
	Group     fitness.Placement
	Item      *fitness.Item
	Tolerance fitness.Hundredths
	// Figures is nil if the group is withheld.
	Figures *Figures
}

// Figures are the exact sums of a row. A pair is a student's two measured values, and its difference is the school's
// value less the check's. A method returns nil if there is no pair.
type Figures struct {
	// Agreeing counts the pairs within the tolerance, and Overstated the others in which the school's value is the better.
	Pairs, Agreeing, Overstated int64
	// Unreported counts the students whom only the check has measured.
	Unreported int64

	// These sums are in hundredths.
	differences, absoluteDifferences int64
}

// MeanDifference is the mean of the differences.
func (f *Figures) MeanDifference() *float64 { return f.perPair(f.differences, 100) }

// MeanAbsoluteDifference is the mean size of the differences, in which opposite errors do not cancel.
func (f *Figures) MeanAbsoluteDifference() *float64 { return f.perPair(f.absoluteDifferences, 100) }

// AgreementRate is the share of pairs that agree.
func (f *Figures) AgreementRate() *float64 { return f.perPair(f.Agreeing, 1) }

func (f *Figures) perPair(sum, scale int64) *float64 {
	if f.Pairs == 0 {
		return nil
	}
	return new(float64(sum) / float64(scale*f.Pairs))
}

func (r *Row) add(reported, checked fitness.Reading) {
	f := r.Figures
	if reported.Status != fitness.Measured {
		f.Unreported++
		return
	}
	if r.Item.ZeroBelowMin { // 0 is no value, and the minimum is the nearest to it that has one
		reported.Value, checked.Value = max(reported.Value, r.Item.Min), max(checked.Value, r.Item.Min)
	}
	difference := int64(reported.Value - checked.Value)
	size := max(difference, -difference)
	f.Pairs, f.differences, f.absoluteDifferences = f.Pairs+1, f.differences+difference, f.absoluteDifferences+size
	if size <= int64(r.Tolerance) {
		f.Agreeing++
	} else if r.Item.Beats(reported, checked) {
		f.Overstated++
	}
}

// tally collects the rows of a comparison.
type tally struct {
	std *fitness.Standard
	// tolerances has only the items that are compared.
	tolerances map[fitness.ItemID]fitness.Hundredths
	rows       map[rowKey]*Row
}

type rowKey struct {
	group fitness.Placement
	item  fitness.ItemID
}

// newTally returns a tally of the item with that code, or of all the standard's items if the code is empty.
func newTally(std *fitness.Standard, onlyItem string) *tally {
	t := &tally{std: std, tolerances: map[fitness.ItemID]fitness.Hundredths{}, rows: map[rowKey]*Row{}}
	for i := range std.Items {
		if item := &std.Items[i]; onlyItem == "" || item.Code == onlyItem {
			t.tolerances[item.ID] = toleranceOf(std, item)
		}
	}
	return t
}

// add counts one student. reported is zero if the school has no scorecard of theirs on record.
func (t *tally) add(group fitness.Placement, reported, checked *fitness.Scorecard) {
	for _, result := range checked.Results {
		tolerance, isCompared := t.tolerances[result.Item]
		incomparable := result.Item == fitness.TotalItem && reported.OnRecord() && reported.Standard != checked.Standard
		if !isCompared || incomparable || result.Status != fitness.Measured {
			continue
		}
		key := rowKey{group, result.Item}
		if t.rows[key] == nil {
			t.rows[key] = &Row{Group: group, Item: t.std.Item(result.Item), Tolerance: tolerance, Figures: &Figures{}}
		}
		t.rows[key].add(reported.Result(result.Item).Reading(), result.Reading())
	}
}

func (t *tally) sortedRows() []Row {
	rows := make([]Row, 0, len(t.rows))
	for _, row := range t.rows {
		rows = append(rows, *row)
	}
	slices.SortFunc(rows, compareRows)
	return rows
}
