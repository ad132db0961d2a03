package intake

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
)

func TestATruncatedSheetDoesNotRejectOtherSheets(t *testing.T) {
	whole := workbookOf(t, testSheet{name: "one", text: "学号|性别\nA1|男\nA2|男"}, testSheet{name: "two", text: "学号|性别\nA1|女"})
	archive, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	require.NoError(t, err)
	var cut bytes.Buffer
	out := zip.NewWriter(&cut)
	for _, part := range archive.File {
		in, err := part.Open()
		require.NoError(t, err)
		body, err := io.ReadAll(in)
		require.NoError(t, err)
		if strings.HasSuffix(part.Name, "/sheet1.xml") {
			body = body[:bytes.LastIndex(body, []byte("<row"))]
		}
		w, err := out.Create(part.Name)
		require.NoError(t, err)
		_, err = w.Write(body)
		require.NoError(t, err)
	}
	require.NoError(t, out.Close())
	assert.Equal(t, []string{"!FILE_DAMAGED", "A1 8F"}, readBytes(t, cut.Bytes(), fitness.DefaultStandard(), Options{Grade: 8}).summaryLines())
}

func TestTooManyTablesAreRefused(t *testing.T) {
	const width = 250
	gap := strings.Repeat("|", width)
	pair := "学号|性别" + gap + "身高\nA1|男\n性别|学号" + gap + "体重\n男|A2\n"
	assert.Equal(t, []string{"!TOO_MANY_TABLES"}, readText(t, strings.Repeat(pair, maxColumns/width/2+1), Options{Grade: 8}).summaryLines())
}

func TestOpenStopsWhenCancelledAndLeavesNoFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	_, err := Open(ctx, sampletest.Path(t, "clean.xlsx"), fitness.DefaultStandard(), Options{TempDir: dir})
	require.ErrorIs(t, err, context.Canceled)
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestRowsAreTheSameEachTime(t *testing.T) {
	parsed := readBytes(t, sampletest.Bytes(t, "bad-rows.xlsx"), fitness.DefaultStandard(), Options{})
	var again []*Row
	for row, err := range parsed.Rows() {
		require.NoError(t, err)
		again = append(again, row)
	}
	require.Len(t, again, parsed.Total)
	assert.Equal(t, parsed.rows, again)
}
