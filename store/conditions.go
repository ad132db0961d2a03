package store

import (
	"slices"
	"strings"
)

// conditions builds a WHERE clause from the filters that are set.
type conditions struct {
	terms []string
	args  []any
}

func where(term string, args ...any) *conditions { return new(conditions).and(term, args...) }

func (c *conditions) and(term string, args ...any) *conditions {
	c.terms, c.args = append(c.terms, term), append(c.args, args...)
	return c
}

func (c *conditions) andIf(set bool, term string, args ...any) *conditions {
	if set {
		c.and(term, args...)
	}
	return c
}

func (c *conditions) String() string {
	if len(c.terms) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.terms, " AND ")
}

// argsWith returns the clause's arguments followed by more.
func (c *conditions) argsWith(more ...any) []any { return append(slices.Clip(c.args), more...) }

// whereIn returns the condition "column IN (values)". values must not be empty.
func whereIn[T ~int64 | ~int32 | ~uint16 | ~string](s session, column string, values []T) *conditions {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	term, args := s.inList(column, list)
	return where(term, args...)
}
