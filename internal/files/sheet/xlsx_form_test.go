package sheet

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func TestAFormIsOnePageWideAndKeepsItsText(t *testing.T) {
	var file bytes.Buffer
	w := NewXLSXWriter(&file)
	require.NoError(t, w.AddForm("Cards", Column{Width: 20}))
	require.NoError(t, w.WriteFormRow(20, FormCell{Text: "=1+1", Look: Box, Span: 2}, FormCell{Text: "<b>"}))
	w.EndPage()
	require.NoError(t, w.WriteFormRow(20, FormCell{Text: "next", Look: Title}))
	require.NoError(t, w.Close())

	book, err := excelize.OpenReader(bytes.NewReader(file.Bytes()))
	require.NoError(t, err)
	defer book.Close()
	rows, err := book.GetRows("Cards")
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"=1+1", "", "<b>"}, {"next"}}, rows)

	archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	require.NoError(t, err)
	part, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	require.NoError(t, err)
	assert.Regexp(t, `fitToPage="1".*<mergeCell ref="A1:B1"/>.*paperSize="9".*fitToHeight="0".*<brk id="1" `, string(part))
}
