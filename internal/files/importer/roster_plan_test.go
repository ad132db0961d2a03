package importer

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheStoredFormatOfARosterPlan(t *testing.T) {
	t.Parallel()
	const stored = `{"school":3,"rows":[{"position":4,"student":7,"grade":8,"class":"1","sex":2,"problem":"RENUMBER_NEEDED"}],` +
		`"moves":[{"id":7,"local_no":"101","to":"102","sheet":"A","line":2}],"missing":[{"id":8}],"staying":[{"id":9}],"partial_classes":1,"need_renumber":2}`
	body, err := json.Marshal(schoolPlan{
		School: 3, Rows: []plannedRow{{4, 7, 8, "1", 2, "RENUMBER_NEEDED"}}, PartialClasses: 1, NeedRenumber: 2,
		Moves:   []plannedStudent{{rosterStudent{ID: 7, LocalNo: "101"}, "102", "A", 2}},
		Missing: []plannedStudent{{rosterStudent: rosterStudent{ID: 8}}}, Staying: []plannedStudent{{rosterStudent: rosterStudent{ID: 9}}},
	})
	require.NoError(t, err)
	require.JSONEq(t, stored, string(body))
}
