// Package lists has what package slices lacks.
package lists

// Map returns what convert makes of each element, in order.
func Map[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i := range from {
		to[i] = convert(from[i])
	}
	return to
}
