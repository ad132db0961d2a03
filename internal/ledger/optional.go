package ledger

// Optional is a field of a correction. If Set is false, the stored value stays as it is.
type Optional[T any] struct {
	Value T
	Set   bool
}

// Or returns the value if it is set, and otherwise current.
func (o Optional[T]) Or(current T) T {
	if o.Set {
		return o.Value
	}
	return current
}
