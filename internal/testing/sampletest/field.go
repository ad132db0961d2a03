package sampletest

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// FieldCase is a small made-up file, of a kind that schools or testing devices produce.
type FieldCase struct {
	File string `json:"file"`
	// Args are the command-line flags that the file needs.
	Args []string `json:"options"`
	// Exit is 0 if the command must succeed, and nil if it may succeed or fail.
	Exit *int `json:"exit"`
	// Results has the student number, item and value of every result, apart from BMI and the total.
	Results [][3]any `json:"results"`
	// MessageHas and MessageLacks are words that the command's error output must and must not contain.
	MessageHas   []string `json:"message_holds"`
	MessageLacks []string `json:"message_lacks"`
}

// FieldCases returns every case that testdata/field/cases.json lists.
func FieldCases(t testing.TB) (cases []FieldCase) {
	t.Helper()
	require.NoError(t, json.Unmarshal(Bytes(t, "field/cases.json"), &cases))
	return cases
}

// Path copies the case's file to a temporary directory, and returns the copy's path.
func (c FieldCase) Path(t testing.TB) string {
	t.Helper()
	return Path(t, "field/"+c.File)
}

// Check fails the test unless a result CSV has the case's results, in any order, and no others.
func (c FieldCase) Check(t testing.TB, resultCSV []byte) {
	t.Helper()
	var want, got []string
	for _, result := range c.Results {
		want = append(want, fmt.Sprintf("%s %s %s", result[0], result[1], normalizeNumber(fmt.Sprint(result[2]))))
	}
	if len(resultCSV) > 0 {
		for _, line := range Lines(t, resultCSV) {
			if item := line["item"]; item != "bmi" && item != "total" && line["value"] != "" {
				got = append(got, fmt.Sprintf("%s %s %s", line["student_no"], item, normalizeNumber(line["value"])))
			}
		}
	}
	require.ElementsMatch(t, want, got)
}
