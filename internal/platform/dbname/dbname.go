// Package dbname checks the names that operators give to shards, view shards, analytics nodes and groups of nodes.
package dbname

import "regexp"

var pattern = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,63}$`)

// Valid reports whether name has 1 to 64 letters, digits, hyphens and underscores, and starts with a letter or a digit.
func Valid(name string) bool { return pattern.MatchString(name) }
