package docs_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readArchitecture(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("architecture.md")
	require.NoError(t, err)
	return string(page)
}

func TestArchitectureDescribesEveryGroup(t *testing.T) {
	page := readArchitecture(t)
	groups, err := os.ReadDir("../internal")
	require.NoError(t, err)
	for _, group := range groups {
		assert.Contains(t, page, "`internal/"+group.Name()+"`")
	}
}

func TestEachStepOfTheCorrectionNamesAFunctionInItsFile(t *testing.T) {
	steps := regexp.MustCompile("(?m)^\\| \\d+ \\| \\[.+?\\]\\((.+?)\\) \\| `(\\w+)` \\|").FindAllStringSubmatch(readArchitecture(t), -1)
	require.NotEmpty(t, steps)
	for _, step := range steps {
		file, function := step[1], step[2]
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.True(t, regexp.MustCompile(`(?m)^func (\(.+?\) )?`+function+`\(`).Match(source), "%s has no function %s", file, function)
	}
}
