package erasure_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

func TestErasureLeavesOtherStudentsAndSchoolsAlone(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	campaign := fmt.Sprint(s.Campaign(t, "2025-10-15"))
	for _, upload := range []struct{ name, school, rows string }{
		{"grade 8 d.csv", "A", "8,d,Dora Lind,F,2500\n8,G6,Fay Orr,F,2400\n8,G2,Ben Roe,M,tall\n"},
		{"second.csv", "B", "8,G3,Cai Wu,M,3000\n8,G4,Dan Yu,M,tall\n"},
		{"third.csv", "A", "8,G5,Eve Fox,F,2600\n8,d,Dora Lind,F,wheezy\n8,G2,Ben Roe,M,tall\n"},
	} {
		file := filepath.Join(t.TempDir(), upload.name)
		require.NoError(t, os.WriteFile(file, []byte("grade,student_no,name,sex,vital_capacity\n"+upload.rows), 0o600))
		_, stderr, _ := s.Command(t, s.Config.AdminToken, "import", file, "--campaign", campaign, "--school", upload.school)
		require.Contains(t, stderr, "tall")
	}
	s.MustRun(t, "student", "erase", "--student", "1", "--yes")

	jobs := s.MustRun(t, "job", "list")
	for _, title := range []string{"grade 8 d.csv", "second.csv", "third.csv"} {
		assert.Contains(t, jobs, title)
	}
	workbook := filepath.Join(t.TempDir(), "errors.xlsx")
	s.MustRun(t, "job", "errors", "1", "-o", workbook)
	s.MustRun(t, "job", "errors", "2", "-o", workbook)
	_, stderr, _ := s.Command(t, s.Config.AdminToken, "job", "errors", "3", "-o", workbook)
	assert.Contains(t, stderr, "a student has been erased since")

	problems, err := pb.NewImportServiceClient(s.Admin).ListImportProblems(t.Context(), &pb.ListImportProblemsRequest{JobId: 3})
	require.NoError(t, err)
	assert.Contains(t, problems.String(), "tall")
	assert.NotContains(t, problems.String(), "wheezy")

	changes, err := pb.NewImportServiceClient(s.Admin).ListImportChanges(t.Context(), &pb.ListImportChangesRequest{JobId: 3})
	require.NoError(t, err)
	assert.Contains(t, changes.String(), "Eve Fox")
	changes, err = pb.NewImportServiceClient(s.Admin).ListImportChanges(t.Context(), &pb.ListImportChangesRequest{JobId: 1})
	require.NoError(t, err)
	assert.Contains(t, changes.String(), "Fay Orr")
	assert.NotContains(t, changes.String(), "Dora")
}
