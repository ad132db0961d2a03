// Package released_test fails if a released name has been removed. The lists in testdata have one name on each line,
// and `make record-release` writes them. `make lint` checks the protobuf sources separately, against testdata/api.json.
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

// requireReleased fails unless current contains every name in the list file.
func requireReleased(t *testing.T, list string, current []string) {
	t.Helper()
	path := filepath.Join("testdata", list)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var missing []string
	for line := range strings.Lines(string(text)) {
		if name := strings.TrimSpace(line); !slices.Contains(current, name) {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		t.Fatalf("these lines of %s were released, and are gone:\n%s", path, strings.Join(missing, "\n"))
	}
	if *record {
		slices.Sort(current)
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(slices.Compact(current), "\n")+"\n"), 0o644))
	} else {
		require.NotEmpty(t, text, path)
	}
}
