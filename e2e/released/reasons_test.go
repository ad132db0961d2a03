package released_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	// reasonLiteral matches the reason of an error, and the code of a problem in a file.
	reasonLiteral = regexp.MustCompile(`"([A-Z]+(?:_[A-Z0-9]+)+)"`)
	// In these directories, such strings are headings or environment variables.
	withoutReasons = regexp.MustCompile(`^(\.\w+|api|bench|e2e|web|internal/(app/cli|platform/chembed|testing))$`)
)

func TestReleasedReasonsRemain(t *testing.T) {
	t.Parallel()
	var reasons []string
	sources := os.DirFS("../..")
	require.NoError(t, fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && withoutReasons.MatchString(name) {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(sources, name)
		for _, match := range reasonLiteral.FindAllStringSubmatch(string(source), -1) {
			if !strings.HasPrefix(match[1], "FITLEDGER_") {
				reasons = append(reasons, match[1])
			}
		}
		return err
	}))
	requireReleased(t, "reasons.txt", reasons)
}
