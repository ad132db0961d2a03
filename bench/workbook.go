package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"fmt"
	"strconv"
)

const spreadsheetML = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`

// workbook returns the roster as an .xlsx file in the national layout. It stores text as shared strings, as Excel
// does.
func (r roster) workbook() ([]byte, error) {
	const (
		relationships = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
		relation      = `Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships`
		content       = `ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml`
	)
	fixed := func(text string) func(*bufio.Writer) { return func(w *bufio.Writer) { _, _ = w.WriteString(text) } }
	sheet := sheetWriter{index: map[string]int{}}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range []struct {
		name  string
		write func(*bufio.Writer)
	}{
		{"[Content_Types].xml", fixed(`<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ` + content + `.sheet.main+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ` + content + `.worksheet+xml"/>` +
			`<Override PartName="/xl/sharedStrings.xml" ` + content + `.sharedStrings+xml"/></Types>`)},
		{"_rels/.rels", fixed(relationships + `<Relationship Id="rId1" ` + relation + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`)},
		{"xl/workbook.xml", fixed(`<workbook ` + spreadsheetML + ` xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">` +
			`<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`)},
		{"xl/_rels/workbook.xml.rels", fixed(relationships + `<Relationship Id="rId1" ` + relation + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" ` + relation + `/sharedStrings" Target="sharedStrings.xml"/></Relationships>`)},
		{"xl/worksheets/sheet1.xml", func(w *bufio.Writer) { sheet.writeRows(w, r) }},
		{"xl/sharedStrings.xml", sheet.writeStrings},
	} {
		entry, err := archive.Create(part.name)
		if err != nil {
			return nil, err
		}
		w := bufio.NewWriter(entry)
		_, _ = w.WriteString(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\r\n")
		part.write(w)
		if err := w.Flush(); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return file.Bytes(), err
}

type sheetWriter struct {
	index   map[string]int
	strings []string
}

func (s *sheetWriter) writeRows(w *bufio.Writer, r roster) {
	_, _ = w.WriteString(`<worksheet ` + spreadsheetML + `><sheetData>`)
	s.writeRow(w, 1, []any{
		"年级编号", "班级名称", "学籍号", "姓名", "性别", "身高", "体重", "肺活量", "50米跑", "坐位体前屈", "立定跳远", "一分钟仰卧起坐", "800米跑", "引体向上", "1000米跑",
	})
	for n := range r.count {
		st := studentOf(r.first + n)
		cells := []any{float64(14 + st.grade), fmt.Sprint(st.class, "班"), fmt.Sprintf("G%018d", st.number), fmt.Sprint("学生", st.number), 2.0}
		for _, value := range st.values[:jumpColumn+1] {
			cells = append(cells, float64(value)/100)
		}
		if !st.girl {
			cells[4], cells = 1.0, append(cells, nil, nil)
		}
		seconds := st.values[7] / 100
		s.writeRow(w, n+2, append(cells, float64(st.values[6]/100), fmt.Sprintf("%d'%02d", seconds/60, seconds%60)))
	}
	_, _ = w.WriteString(`</sheetData></worksheet>`)
}

func (s *sheetWriter) writeRow(w *bufio.Writer, row int, cells []any) {
	line := strconv.Itoa(row)
	_, _ = w.WriteString(`<row r="` + line + `" spans="1:15">`)
	for column, cell := range cells {
		start := `<c r="` + string(rune('A'+column)) + line
		switch cell := cell.(type) {
		case float64:
			_, _ = w.WriteString(start + `"><v>` + strconv.FormatFloat(cell, 'f', -1, 64) + `</v></c>`)
		case string:
			if _, known := s.index[cell]; !known {
				s.index[cell], s.strings = len(s.strings), append(s.strings, cell)
			}
			_, _ = w.WriteString(start + `" t="s"><v>` + strconv.Itoa(s.index[cell]) + `</v></c>`)
		}
	}
	_, _ = w.WriteString(`</row>`)
}

func (s *sheetWriter) writeStrings(w *bufio.Writer) {
	_, _ = fmt.Fprintf(w, `<sst %s uniqueCount="%d">`, spreadsheetML, len(s.strings))
	for _, text := range s.strings {
		_, _ = w.WriteString(`<si><t>` + text + `</t></si>`)
	}
	_, _ = w.WriteString(`</sst>`)
}
