// Package sampletest gives tests the sample files and their right answers.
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

// The outcomes of a Case.
const (
	Same             = "same"                    // it succeeds, and gives Expected
	SameWithRejected = "same-with-rejected-rows" // it gives Expected, but fails and names the rows in MessageWords
	Refused          = "refused"                 // it gives nothing, and fails with a message that has MessageWords
)

// Case is a file of twelve made-up students, written in one of the ways that schools' files come.
type Case struct {
	Name string
	// Path is a copy of the file in a temporary directory.
	Path string
	// Args are the command-line flags to read it with. Options has the same by name, without dashes.
	Args         []string
	Options      map[string]string
	Outcome      string
	MessageWords []string
}

// Cases returns the messy cases.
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

// Bytes returns one of the messy files.
func Bytes(t testing.TB, name string) []byte {
	t.Helper()
	data, err := files.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return data
}

// Path copies one of the messy files to a temporary directory.
func Path(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, Bytes(t, name), 0o600))
	return path
}

// Answer is the result CSV that a file must give. A blank cell is not checked, and numbers compare as numbers.
type Answer struct {
	CSV []byte
	// OmittedItem is an item whose lines the answer leaves out.
	OmittedItem string
}

// Expected returns the answer to every messy case that is not refused.
func Expected(t testing.TB) Answer {
	t.Helper()
	return Answer{CSV: Bytes(t, "expected.csv")}
}

// Sample is a file of real measurements, with the scores that its own system gave.
type Sample struct {
	Name   string
	Path   string
	Answer Answer
}

// Real returns the workbooks in the folder that FITLEDGER_SAMPLES names, and skips the test without it.
func Real(t testing.TB) []Sample {
	t.Helper()
	dir := os.Getenv("FITLEDGER_SAMPLES")
	if dir == "" {
		t.Skip("FITLEDGER_SAMPLES names no folder of real samples")
	}
	if _, err := os.Stat(filepath.Join(dir, "real")); err == nil {
		dir = filepath.Join(dir, "real")
	}
	// The university's system rounds BMI in another way.
	samples := []Sample{{Name: "schools"}, {Name: "university", Answer: Answer{OmittedItem: "bmi"}}}
	for i := range samples {
		sample := &samples[i]
		var err error
		sample.Path = filepath.Join(dir, sample.Name+".xlsx")
		sample.Answer.CSV, err = os.ReadFile(filepath.Join(dir, sample.Name+".expected.csv"))
		require.NoError(t, err)
	}
	return samples
}

// Check fails the test unless a result CSV has the answer's lines, in any order, and no others.
func (a Answer) Check(t testing.TB, got []byte) {
	t.Helper()
	nameOf := func(line map[string]string) string { return line["student_no"] + " " + line["item"] }
	unmatched := map[string]map[string]string{}
	for _, line := range Lines(t, got) {
		require.Nil(t, unmatched[nameOf(line)], "%s has two lines", nameOf(line))
		if line["item"] != a.OmittedItem {
			unmatched[nameOf(line)] = line
		}
	}
	for _, want := range Lines(t, a.CSV) {
		line := unmatched[nameOf(want)]
		require.NotNil(t, line, "%s has no line", nameOf(want))
		delete(unmatched, nameOf(want))
		for column, value := range want {
			if value != "" && canonical(value) != canonical(line[column]) {
				require.Equal(t, value, line[column], "%s of %s", column, nameOf(want))
			}
		}
	}
	for name := range unmatched {
		require.Failf(t, "unexpected lines", "%s and %d more", name, len(unmatched)-1)
	}
}

func canonical(value string) string {
	if n, err := strconv.ParseFloat(value, 64); err == nil {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return value
}

// Lines returns the lines of a CSV file, each by the names in its header.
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
