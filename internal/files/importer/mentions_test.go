package importer_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/apptest"
)

func TestErasureReachesARejectedRowThatOnlyNamesTheStudent(t *testing.T) {
	t.Parallel()
	s := apptest.New(t) // an erasure waits for ClickHouse
	f := &mistakeFixture{s, t, s.School(t, "S06", "north"), s.School(t, "S07", "north"), s.Campaign(t, "2100-10-01")}
	f.uploadForAll(districtHeader + "S06,101,Ann,F,8,1班,160\nS06,102,Bo,F,8,1班,160\n")
	require.Equal(t, "Ann", f.student(1).Name)
	rejected := map[string]imported{
		"a mistyped school": f.uploadForAll(districtHeader + "SO6,101,Ann,F,8,1班,161\nS07,103,Cy,M,8,1班,165\n"),
		"a later line":      f.upload("学号,姓名,性别,年级编号,项目,成绩\n102,Bo,女,22,身高,160\n102,Ann,女,22,体重,50\n"),
	}
	hasErrorWorkbook := func(job imported) bool {
		_, _, exit := f.Command(t, f.Config.AdminToken, "job", "errors", fmt.Sprint(job.id), "-o", filepath.Join(t.TempDir(), "errors.xlsx"))
		return exit == 0
	}
	for name, job := range rejected {
		require.True(t, hasErrorWorkbook(job), name)
	}
	f.MustRun(t, "student", "erase", "--student", "1", "--yes")
	for name, job := range rejected {
		assert.False(t, hasErrorWorkbook(job), name)
	}
}
