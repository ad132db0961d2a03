// Package sampletest provides sample spreadsheets, and the results that reading them must give.
package sampletest

import (
	"bytes"
	"embed"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

//go:embed testdata
var files embed.FS

// These are the possible values of [Case.Outcome].
const (
	Same             = "same"                    // the command succeeds, and gives the Expected results
	SameWithRejected = "same-with-rejected-rows" // the command gives the Expected results, but fails because it rejects other rows
	Refused          = "refused"                 // the command fails, and gives no results
)

// Case is a file of twelve made-up students, in one of the many layouts that schools use.
type Case struct {
	Name string
	// Path is a copy of the file in a temporary directory.
	Path string
	// Args are the command-line flags that the file needs. Options has the same flags by name, without the dashes.
	Args    []string
	Options map[string]string
	Outcome string
	// MessageWords must all appear in the command's error output.
	MessageWords []string
}

// Cases returns every case that testdata/cases.csv lists.
func Cases(t testing.TB) []Case {
	t.Helper()
	var cases []Case
	for _, line := range Lines(t, Bytes(t, "cases.csv")) {
		c := Case{
			Name: line["file"] + " " + line["outcome"], Path: Path(t, line["file"]), Args: strings.Fields(line["options"]),
			Options: map[string]string{}, Outcome: line["outcome"], MessageWords: strings.Fields(line["message_holds"]),
		}
		for pair := range slices.Chunk(c.Args, 2) {
			c.Options[strings.TrimPrefix(pair[0], "--")] = pair[1]
		}
		cases = append(cases, c)
	}
	return cases
}

// Bytes returns the contents of a file in testdata.
func Bytes(t testing.TB, name string) []byte {
	t.Helper()
	data, err := files.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return data
}

// Path copies a file from testdata to a temporary directory, and returns the copy's path.
func Path(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(name))
	require.NoError(t, os.WriteFile(path, Bytes(t, name), 0o600))
	return path
}

// Answer is the result CSV that a file must give. Blank cells are not checked, and numbers are compared by value.
type Answer struct {
	csv []byte
	// omittedItem is an item that the answer has no lines for, and that Check ignores.
	omittedItem string
}

// Expected returns the answer for every Case that is not refused.
func Expected(t testing.TB) Answer {
	t.Helper()
	return Answer{csv: Bytes(t, "expected.csv")}
}

// Sample is a file of real measurements, with the scores that the source's own software calculated.
type Sample struct {
	Name   string
	Path   string
	Answer Answer
}

// Real returns the workbooks in the folder that FITLEDGER_SAMPLES names. It skips the test if the variable is not set.
func Real(t testing.TB) []Sample {
	t.Helper()
	dir := os.Getenv("FITLEDGER_SAMPLES")
	if dir == "" {
		t.Skip("FITLEDGER_SAMPLES names no folder of real samples")
	}
	if _, err := os.Stat(filepath.Join(dir, "real")); err == nil {
		dir = filepath.Join(dir, "real")
	}
	// The university's software rounds BMI differently.
	samples := []Sample{{Name: "schools"}, {Name: "university", Answer: Answer{omittedItem: "bmi"}}}
	for i := range samples {
		sample := &samples[i]
		var err error
		sample.Path = filepath.Join(dir, sample.Name+".xlsx")
		sample.Answer.csv, err = os.ReadFile(filepath.Join(dir, sample.Name+".expected.csv"))
		require.NoError(t, err)
	}
	return samples
}

// Check fails the test unless a result CSV has the answer's lines, in any order, and no others.
func (a Answer) Check(t testing.TB, got []byte) {
	t.Helper()
	keyOf := func(line map[string]string) string { return line["student_no"] + " " + line["item"] }
	unmatched := map[string]map[string]string{}
	for _, line := range Lines(t, got) {
		require.Nil(t, unmatched[keyOf(line)], "%s has two lines", keyOf(line))
		if line["item"] != a.omittedItem {
			unmatched[keyOf(line)] = line
		}
	}
	for _, want := range Lines(t, a.csv) {
		line := unmatched[keyOf(want)]
		require.NotNil(t, line, "%s has no line", keyOf(want))
		delete(unmatched, keyOf(want))
		for column, value := range want {
			if value != "" && normalizeNumber(value) != normalizeNumber(line[column]) {
				require.Equal(t, value, line[column], "%s of %s", column, keyOf(want))
			}
		}
	}
	for name := range unmatched {
		require.Failf(t, "unexpected lines", "%s and %d more", name, len(unmatched)-1)
	}
}

func normalizeNumber(value string) string {
	if n, err := strconv.ParseFloat(value, 64); err == nil {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return value
}

// Lines parses a CSV file, and returns each line as a map from column name to value.
func Lines(t testing.TB, data []byte) []map[string]string {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	require.NoError(t, err)
	var lines []map[string]string
	for _, record := range records[min(1, len(records)):] {
		line := map[string]string{}
		for i, name := range records[0] {
			line[name] = record[i]
		}
		lines = append(lines, line)
	}
	return lines
}
