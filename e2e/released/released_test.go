// Package released_test fails when a name that users can depend on has gone since the last release.
// The lists in testdata hold those names, one a line, and `make record-release` writes them.
// `make lint` compares the protobuf sources with testdata/api.json.
package released_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var record = flag.Bool("record", false, "write the present names into testdata, for a release")

// requireReleased fails unless present has every line of the list.
func requireReleased(t *testing.T, list string, present []string) {
	t.Helper()
	path := filepath.Join("testdata", list)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var gone []string
	for line := range strings.Lines(string(text)) {
		if name := strings.TrimSpace(line); !slices.Contains(present, name) {
			gone = append(gone, name)
		}
	}
	if len(gone) > 0 {
		t.Fatalf("these lines of %s were released, and are gone:\n%s", path, strings.Join(gone, "\n"))
	}
	if *record {
		slices.Sort(present)
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(slices.Compact(present), "\n")+"\n"), 0o644))
	} else {
		require.NotEmpty(t, text, path)
	}
}
