package sheet

// HiddenColumns is the set of a sheet's columns that are hidden or have no width.
type HiddenColumns []bool

// Has reports whether the column with the given index is hidden.
func (h HiddenColumns) Has(column int) bool { return 0 <= column && column < len(h) && h[column] }

func (h *HiddenColumns) add(first, last int) {
	for column := max(first, 0); column <= last; column++ {
		for len(*h) <= column {
			*h = append(*h, false)
		}
		(*h)[column] = true
	}
}
