package revert_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestAClassTeacherRestoresOnlyTheirOwnStudentsNames(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.Engines(t)[0])
	f.upload("A", "G1,Al,M,8,1,150,\nG2,Bo,M,8,1,150,\nG3,Cy,M,8,1,150,\n")
	teacher := f.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.a.ID, Classes: []scope.Class{{Grade: 8, Name: "1"}}})
	path := filepath.Join(t.TempDir(), "class.csv")
	require.NoError(t, os.WriteFile(path, []byte(header+"G1,Alan,M,8,1,151,\nG2,Bob,M,8,1,151,\nG3,Cyd,M,8,1,151,\nG4,Dan,M,8,1,151,\n"), 0o600))
	stdout, stderr, exit := f.Command(t, teacher, "import", path, "--campaign", fmt.Sprint(f.thisYear), "--detach")
	require.Zero(t, exit, stderr)
	imported, err := strconv.ParseInt(strings.TrimSpace(stdout), 10, 64)
	require.NoError(t, err)
	require.Zero(t, f.await(imported).GetImport().GetRowsRejected())
	for _, number := range []string{"G2", "G3", "G4"} {
		f.setClass(number, "2")
	}
	f.remove("G3")

	job, err := pb.NewRevertServiceClient(f.Conn(t, teacher)).RevertImport(t.Context(), &pb.RevertImportRequest{JobId: imported})
	require.NoError(t, err)
	kept := f.lines(f.await(job.GetId()), true)
	for number, name := range map[string]string{"G1": "Al", "G2": "Bob", "G3": "Cyd", "G4": "Dan"} {
		assert.Equal(t, name, f.student(number).Name)
	}
	assert.Subset(t, kept, []string{" NAME Bo/Bob/ CHANGED", " NAME Cy/Cyd/ CHANGED", " STUDENT // IN_USE"})
}
