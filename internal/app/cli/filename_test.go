package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
)

func TestOutputFileWithTheWrongExtensionIsRefused(t *testing.T) {
	s, dir := apptest.New(t), t.TempDir()
	campaign, file := fmt.Sprint("--campaign=", s.Campaign(t, "2025-10-20")), sampletest.Path(t, "bad-rows.xlsx")
	refused := func(name string, args ...string) {
		path := filepath.Join(dir, name)
		_, stderr, exit := s.Command(t, s.Config.AdminToken, append(args, path)...)
		assert.Equal(t, 1, exit, args)
		assert.Contains(t, stderr, "change the file's name", args)
		assert.NoFileExists(t, path, strings.Join(args, " "))
	}
	refused("x.xls", "import", file, campaign, "--school=N", "--errors")
	assert.NotContains(t, s.MustRun(t, "export", campaign), "G000001", "the import must be refused before it writes")

	s.Command(t, s.Config.AdminToken, "import", file, campaign, "--school=N")
	refused("x.XLS", "report", campaign, "-o")
	refused("x.xls", "report", campaign, "--format=xlsx", "-o")
	refused("x.xlsx", "report", campaign, "--format=csv", "-o")
	refused("x.csv", "report", campaign, "--format=xlsx", "-o")
	refused("x.ods", "export", campaign, "-o")
	refused("x.txt", "template", campaign, "--school=N", "-o")
	refused("x.xls", "job", "errors", "1", "-o")
	refused("x.csv", "score", file, "--errors")
}
