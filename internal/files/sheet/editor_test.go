package sheet

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func editorOf(t *testing.T, content []byte) *Editor {
	t.Helper()
	book, err := Read(bytes.NewReader(content), int64(len(content)), Options{})
	require.NoError(t, err)
	for _, err := range book.Rows(0) {
		require.NoError(t, err)
	}
	editor, err := book.Edit()
	require.NoError(t, err)
	return editor
}

func editedParts(t *testing.T, editor *Editor) map[string]string {
	t.Helper()
	content, err := editor.Bytes()
	require.NoError(t, err)
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	require.NoError(t, err)
	parts := map[string]string{}
	for _, file := range archive.File {
		r, err := file.Open()
		require.NoError(t, err)
		text, err := io.ReadAll(r)
		require.NoError(t, err)
		parts[file.Name] = string(text)
	}
	return parts
}

func TestEditorChangesOnlyTheCellsThatAreSet(t *testing.T) {
	const (
		head = `<x:worksheet xmlns:x="urn:a"><x:cols><x:col min="2" max="2" style="7"></x:col></x:cols><x:sheetData>`
		tail = `</x:sheetData><x:footer a="&quot;&#10;">&amp;P</x:footer></x:worksheet>`
		text = `<x:is><x:t xml:space="preserve"> a&lt;_x000D_</x:t></x:is>`
	)
	parts := workbookParts(head +
		`<x:row><x:c t="inlineStr">` + text + `</x:c></x:row><x:row r="1"><x:c r="D1" s="3" t="str"><x:f>A1</x:f><x:v>a</x:v></x:c></x:row>` +
		`<x:row r="3" spans="1:1" s="5" customFormat="1"><x:c r="A3"><x:f t="shared" ref="A3:A4" si="0">1</x:f><x:v>1</x:v></x:c></x:row>` +
		`<x:row><x:c><x:v>2</x:v></x:c></x:row>` + tail)
	parts["picture.png"] = "kept"
	editor := editorOf(t, zipOf(t, parts))
	require.NoError(t, editor.Set(0, 1, 3, NumberCell(1.5)))
	require.NoError(t, editor.Set(0, 1, 1, TextCell("3'45")))
	require.ErrorIs(t, editor.Set(0, 3, 0, NumberCell(9)), ErrSharedCell)
	require.NoError(t, editor.Set(0, 3, 1, NumberCell(9)))

	edited := editedParts(t, editor)
	require.Len(t, edited, len(parts))
	for name, before := range parts {
		if !strings.HasPrefix(before, head) {
			assert.Equal(t, before, edited[name])
			continue
		}
		_, after, _ := strings.Cut(edited[name], "\n")
		assert.Equal(t, head+
			`<x:row r="1"><x:c r="A1" t="inlineStr">`+text+`</x:c><x:c r="B1" s="7" t="inlineStr"><x:is><x:t>3'45</x:t></x:is></x:c>`+
			`<x:c r="D1" s="3"><x:v>1.5</x:v></x:c></x:row>`+
			`<x:row r="3" s="5" customFormat="1"><x:c r="A3"><x:f t="shared" ref="A3:A4" si="0">1</x:f><x:v>1</x:v></x:c>`+
			`<x:c r="B3" s="5"><x:v>9</x:v></x:c></x:row><x:row r="4"><x:c r="A4"><x:v>2</x:v></x:c></x:row>`+tail, after)
	}
}

func TestEditorDropsTheCalculationChain(t *testing.T) {
	parts := workbookParts(worksheetOf(`<row><c><f>1+1</f><v>2</v></c></row>`))
	for name, content := range parts {
		if strings.HasSuffix(name, ".xml.rels") {
			parts[name] = strings.Replace(content, "</Relationships>", `<Relationship Id="c" Type="a/calcChain" Target="/xl/calcChain.xml"/></Relationships>`, 1)
		}
	}
	parts["xl/calcChain.xml"] = `<calcChain><c r="A1" i="1"/></calcChain>`
	parts["[Content_Types].xml"] = `<Types><Override PartName="/a"/><Override PartName="/xl/calcChain.xml" ContentType="b/c"/><Override PartName="/d"/></Types>`
	editor := editorOf(t, zipOf(t, parts))
	require.NoError(t, editor.Set(0, 1, 0, NumberCell(3)))

	edited := editedParts(t, editor)
	assert.Equal(t, `<Types><Override PartName="/a"/><Override PartName="/d"/></Types>`, edited["[Content_Types].xml"])
	for name, content := range edited {
		assert.NotContains(t, name+content, "calcChain")
	}
}

func TestEditorKeepsASheetHiddenInAnotherFormat(t *testing.T) {
	const table = `<Table><Row><Cell><Data ss:Type="String">a</Data></Cell></Row></Table>`
	editor := editorOf(t, []byte(`<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" `+
		`xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="A">`+table+`</Worksheet><Worksheet ss:Name="B">`+table+
		`<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>`))
	content, err := editor.Bytes()
	require.NoError(t, err)
	book, err := Read(bytes.NewReader(content), int64(len(content)), Options{})
	require.NoError(t, err)
	assert.Equal(t, []Info{{Name: "A"}, {Name: "B", Hidden: true}}, book.Sheets())
}
