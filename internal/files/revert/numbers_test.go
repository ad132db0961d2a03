package revert_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestAWithdrawnStudentGivesBackALocalNumber(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	upload := func(row string) int64 {
		return f.await(f.submit(f.thisYear, "A", "national_no,local_no,name,sex,grade\n"+row)).GetId()
	}
	upload("G1,2401,Ann,M,8\n")
	renumbering, newcomer := upload("G1,2499,Ann,M,8\n"), upload("G2,2401,Bob,M,8\n")
	f.revert(newcomer)
	require.Empty(t, f.lines(f.revert(renumbering), true))
	require.Equal(t, []string{"2401", "2401"}, []string{f.student("G1").LocalNo, f.card("G1").LocalNo})
	f.requireCleanReconciliation()
}
