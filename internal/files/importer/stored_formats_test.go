package importer

import (
	"encoding/hex"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/fitness"
)

func TestRowNotesOfFormat1AreRead(t *testing.T) {
	for stored, merge := range map[string]fitness.Merge{
		"00010203" + "010000" + "040506":          {Enrolled: true, Created: 4, Changed: 5, Unchanged: 6},
		"00010203" + "000100" + "000000":          {KeptPlacement: true},
		"00010203" + "000001" + "000000" + "0709": {KeptRemoval: true, Kept: []fitness.ItemID{7, 9}},
	} {
		note, err := hex.DecodeString(stored)
		require.NoError(t, err)
		position, decoded, err := decodeRowNote(note)
		require.NoError(t, err)
		assert.Equal(t, 0x010203, position)
		assert.Equal(t, rowEffect{Merge: merge, countsOnly: true}, decoded)
	}
}

func TestStoredRowNoteBytes(t *testing.T) {
	effect := rowEffect{
		Merge:    fitness.Merge{Changed: 1, Unchanged: 6, Kept: []fitness.ItemID{7}},
		keptName: true, keptSchool: true,
		changes: []change{{gradeChanged, 0, "8", "7"}, {resultChanged, 3, "165", ""}},
	}
	note := encodeRowNote(0x010203, &effect)
	assert.Equal(t, "820502"+"0a0001380137"+"02030331363500"+"00010203"+"000000"+"000106"+"07", hex.EncodeToString(note))

	position, decoded, err := decodeRowNote(note)
	require.NoError(t, err)
	assert.Equal(t, 0x010203, position)
	assert.Equal(t, effect, decoded)
	for length := range len(note) - 1 {
		_, _, err := decodeRowNote(note[:length])
		require.ErrorIs(t, err, fitness.ErrCorrupt)
	}
}

func TestStoredRowNoteBytesForABetterResult(t *testing.T) {
	note := encodeRowNote(1, &rowEffect{changes: []change{{betterKept, 3, "165", ""}}})
	assert.Equal(t, "820001"+"10030331363500"+"00000001"+"000000"+"000000", hex.EncodeToString(note))
}

func TestStoredClassListBytes(t *testing.T) {
	assertStoredAs(t, `[{"grade":7,"name":"1班"}]`, []class{{7, "1班"}})
}

func TestStoredBytesOfAnImportForAllSchools(t *testing.T) {
	assert.Equal(t, []string{"schools", "named_schools"}, []string{SchoolList, namedSchoolList})
	assertStoredAs(t, `[{"id":1,"code":"S1","name":"One","region":"north","out_of_scope":true}]`, []namedSchool{{1, "S1", "One", "north", true}})
	assertStoredAs(t, `{"described":false,"rows":0,"problems":0,"refusals":0,"written":false,"school":3,"counts_before":"GAc="}`,
		checkpoint{School: 3, CountsBefore: []byte{0x18, 7}})
	assertStoredAs(t, `{"name":"Ann","school":3}`, heldStudent{Name: "Ann", School: 3})
}

func TestStoredCheckpointBytes(t *testing.T) {
	assertStoredAs(t, `{"described":true,"rows":2000,"problems":7,"refusals":1,"written":false}`,
		checkpoint{SheetsSaved: true, Rows: 2000, Problems: 7, Refusals: 1})
	assertStoredAs(t, `{"described":false,"rows":0,"problems":0,"refusals":0,"written":false,"changes":1,"classes":2,"grades_dropped":3}`,
		checkpoint{Changes: 1, Classes: 2, GradesDropped: 3})
	assertStoredAs(t, `{"entry":1,"line":2}`, ChangePosition{Entry: 1, Line: 2})
}

func TestStoredRosterListBytes(t *testing.T) {
	assert.Equal(t, "rosters", rosterList)
	student := roster.Student{
		ID: 5, NationalNo: "G5", LocalNo: "12", Name: "张伟", Grade: 7, Class: "1班", Sex: fitness.Female,
		Earlier: 3, NewStage: true, Removed: true, OtherSchool: true,
	}
	assertStoredAs(t, `{"school":2,"date":20261001,"students":[{"id":5,"national_no":"G5","local_no":"12","name":"张伟","grade":7,"class":"1班",`+
		`"sex":2,"earlier":3,"new_stage":true,"removed":true,"other_school":true},{"id":6}]}`,
		rosterPage{2, 20261001, []rosterStudent{encodeRosterStudent(student), {ID: 6}}})
	assert.Equal(t, student, encodeRosterStudent(student).decode())
	assertStoredAs(t, `{"described":false,"rows":0,"problems":0,"refusals":0,"written":false,"has_roster":true,"rosters":2}`, checkpoint{HasRoster: true, Rosters: 2})
}

func TestStoredRefusalListBytes(t *testing.T) {
	assert.Equal(t, "refusals", refusalList)
	assertStoredAs(t, `[{"row":3,"reason":"STUDENT_LISTED_TWICE","message":"why"}]`,
		[]refusal{{Row: 3, Reason: "STUDENT_LISTED_TWICE", Message: "why"}})
}

func assertStoredAs[T any](t *testing.T, stored string, value T) {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	assert.Equal(t, stored, string(encoded))

	var decoded T
	require.NoError(t, json.Unmarshal([]byte(stored), &decoded))
	assert.Equal(t, value, decoded)
}
