package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/apptest"
	"github.com/fitledger/fitledger/internal/auth"
	"github.com/fitledger/fitledger/internal/fitness"
)

func teacherOf(t *testing.T, s *apptest.Server, school fitness.School) string {
	t.Helper()
	return s.Token(t, auth.Grant{Role: auth.Teacher, School: school.ID})
}

const header = "student_no,name,sex,grade,height,standing_long_jump\n"

// boys returns the lines of apptest.Boy(first) to Boy(last), with two results each.
func boys(first, last int) string {
	var lines strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&lines, "G%06d,Student %d,M,8,165,221\n", n, n)
	}
	return lines.String()
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "class.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
