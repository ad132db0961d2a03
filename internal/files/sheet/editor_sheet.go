package sheet

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/xml"
	"io"
	"slices"
	"strconv"
	"strings"
)

// maxEditedRowBytes limits the XML of one row, which is held in memory.
const maxEditedRowBytes = 4 << 20

// sheetEditor copies a worksheet's XML from top to bottom, and stops at each row that is to be changed. It places rows and
// cells as xlsxRowReader does, and gives each an explicit position.
type sheetEditor struct {
	source io.Closer
	part   *xmlPart
	out    *bufio.Writer
	// columnStyles has the style that a new cell takes, by column, unless its row has one.
	columnStyles map[int]string
	// row is being changed. next has been read ahead, because several elements may make up one row. It is nil at the end.
	row, next *editedRow
}

type editedRow struct {
	number int
	start  xml.StartElement
	cells  []editedCell
	// rest is the XML of the children that are not cells.
	rest []byte
	size int
}

type editedCell struct {
	column     int
	attributes []xml.Attr
	content    []byte
	// hasDependents is set if the cell's formula is that of a range of cells.
	hasDependents bool
}

// editSheet copies a worksheet up to its first row.
func editSheet(file *zip.File, packed *zip.Writer) (*sheetEditor, error) {
	w, err := packed.Create(file.Name)
	if err != nil {
		return nil, err
	}
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	s := &sheetEditor{source: r, part: &xmlPart{tokens: newXMLTokenizer(r)}, out: bufio.NewWriterSize(w, 32<<10), columnStyles: map[int]string{}}
	_, _ = s.out.WriteString(xml.Header)
	for {
		kind, err := s.copyToken()
		if err != nil {
			return nil, err
		}
		switch element := s.part.tokens.element; {
		case kind == startToken && element.Name.Local == "col":
			s.addColumnStyle(element)
		case kind == startToken && element.Name.Local == "sheetData":
			s.next, err = s.readRow(0)
			return s, err
		}
	}
}

// copyToken drops comments, and whatever is outside the root element.
func (s *sheetEditor) copyToken() (tokenKind, error) {
	kind, err := s.part.next()
	if err == nil && (kind != textToken || len(s.part.openElements) > 0) {
		_, err = s.out.Write(s.part.appendToken(s.out.AvailableBuffer(), kind))
	}
	return kind, err
}

func (s *sheetEditor) addColumnStyle(e xml.StartElement) {
	first, _ := strconv.Atoi(attribute(e, "min"))
	last, _ := strconv.Atoi(attribute(e, "max"))
	// Ranges are in order and do not overlap. Starting after those seen bounds the work on a file where they do.
	for column := max(first-1, len(s.columnStyles)); column < min(last, maxSheetColumns); column++ {
		s.columnStyles[column] = attribute(e, "style")
	}
}

// readRow reads the next row element. It returns nil after the end of sheetData.
func (s *sheetEditor) readRow(previous int) (*editedRow, error) {
	for {
		switch kind, err := s.part.next(); {
		case err != nil, kind == endToken:
			return nil, err
		case kind != startToken:
			continue
		}
		start := s.part.tokens.element
		if start.Name.Local != "row" {
			return nil, errNotEditable
		}
		// spans is only a hint of which columns have cells, and may no longer be true.
		row := &editedRow{start: xml.StartElement{Name: start.Name, Attr: attributesExcept(start.Attr, "r", "spans")}}
		row.number, _ = strconv.Atoi(attribute(start, "r"))
		err := s.part.children(func(e xml.StartElement) error { return s.readRowChild(row, e) })
		row.number = cmp.Or(row.number, previous+1)
		return row, err
	}
}

func (s *sheetEditor) readRowChild(row *editedRow, e xml.StartElement) (err error) {
	if e.Name.Local != "c" {
		row.rest, _, err = s.appendContent(s.part.appendToken(row.rest, startToken))
		row.rest = s.part.appendToken(row.rest, endToken)
		return err
	}
	cell := editedCell{attributes: attributesExcept(e.Attr, "r")}
	if number, column, ok := parseReference(attribute(e, "r")); ok {
		row.number, cell.column = number, column
	} else if len(row.cells) > 0 {
		cell.column = row.cells[len(row.cells)-1].column + 1
	}
	cell.content, cell.hasDependents, err = s.appendContent(nil)
	return cmp.Or(err, row.add(cell))
}

func (r *editedRow) add(cell editedCell) error {
	r.size += len(cell.content)
	for _, a := range cell.attributes {
		r.size += len(a.Name.Local) + len(a.Value)
	}
	if r.cells = append(r.cells, cell); len(r.cells) > maxSheetColumns || r.size > maxEditedRowBytes {
		return errNotEditable
	}
	return nil
}

// appendContent appends the XML within the current element, and reads its end tag.
func (s *sheetEditor) appendContent(content []byte) (_ []byte, hasRangeFormula bool, _ error) {
	for depth := len(s.part.openElements); len(content) <= maxEditedRowBytes; {
		kind, err := s.part.next()
		if err != nil || len(s.part.openElements) < depth {
			return content, hasRangeFormula, err
		}
		if e := s.part.tokens.element; kind == startToken && e.Name.Local == "f" && strings.Contains(attribute(e, "ref"), ":") {
			hasRangeFormula = true
		}
		content = s.part.appendToken(content, kind)
	}
	return nil, false, errNotEditable
}

// advance writes the current row, and makes the next one current.
func (s *sheetEditor) advance() (err error) {
	if s.row != nil {
		if _, err := s.out.Write(s.row.appendXML(s.out.AvailableBuffer())); err != nil {
			return err
		}
	}
	for s.row = s.next; s.row != nil; {
		if s.next, err = s.readRow(s.row.number); err != nil || s.next == nil || s.next.number != s.row.number {
			break
		}
		for _, cell := range s.next.cells {
			if err := s.row.add(cell); err != nil {
				return err
			}
		}
	}
	return err
}

func (s *sheetEditor) set(number, column int, value Cell) error {
	for s.next != nil && s.next.number <= number {
		if err := s.advance(); err != nil {
			return err
		}
	}
	if s.row == nil || s.row.number != number {
		return errNotEditable
	}
	style := s.columnStyles[column]
	if isTrue(attribute(s.row.start, "customFormat")) {
		style = attribute(s.row.start, "s")
	}
	isOld := func(c editedCell) bool { return c.column == column }
	if i := slices.IndexFunc(s.row.cells, isOld); i >= 0 {
		if s.row.cells[i].hasDependents {
			return ErrSharedCell
		}
		style = attribute(xml.StartElement{Attr: s.row.cells[i].attributes}, "s")
	}
	s.row.cells = append(slices.DeleteFunc(s.row.cells, isOld), s.row.newCell(column, style, value))
	return nil
}

// name returns an element's name with the row's namespace prefix.
func (r *editedRow) name(local string) xml.Name {
	return xml.Name{Space: r.start.Name.Space, Local: local}
}

func (r *editedRow) newCell(column int, style string, value Cell) editedCell {
	cell := editedCell{column: column}
	if style != "" {
		cell.attributes = append(cell.attributes, newAttribute("s", style))
	}
	switch value.Kind {
	case Number:
		cell.content = appendEndTag(append(appendStartTag(nil, r.name("v")), escapeText(value.Text)...), r.name("v"))
	case Text:
		cell.attributes = append(cell.attributes, newAttribute("t", "inlineStr"))
		cell.content = append(appendStartTag(appendStartTag(nil, r.name("is")), r.name("t")), escapeText(value.Text)...)
		cell.content = appendEndTag(appendEndTag(cell.content, r.name("t")), r.name("is"))
	}
	return cell
}

func (r *editedRow) appendXML(out []byte) []byte {
	number := strconv.Itoa(r.number)
	out = appendStartTag(out, r.start.Name, slices.Insert(r.start.Attr, 0, newAttribute("r", number))...)
	slices.SortStableFunc(r.cells, func(a, b editedCell) int { return cmp.Compare(a.column, b.column) })
	for _, cell := range r.cells {
		out = appendStartTag(out, r.name("c"), slices.Insert(cell.attributes, 0, newAttribute("r", ColumnName(cell.column)+number))...)
		out = appendEndTag(append(out, cell.content...), r.name("c"))
	}
	return appendEndTag(append(out, r.rest...), r.start.Name)
}

// finish copies the rest of the worksheet.
func (s *sheetEditor) finish() error {
	defer s.source.Close()
	for s.row != nil || s.next != nil {
		if err := s.advance(); err != nil {
			return err
		}
	}
	_, _ = s.out.Write(s.part.appendToken(nil, endToken)) // that of sheetData, which readRow has read
	for len(s.part.openElements) > 0 {
		if _, err := s.copyToken(); err != nil {
			return err
		}
	}
	return s.out.Flush()
}

// appendToken appends the XML of the most recent token.
func (p *xmlPart) appendToken(out []byte, kind tokenKind) []byte {
	switch kind {
	case startToken:
		return appendStartTag(out, p.tokens.element.Name, p.tokens.element.Attr...)
	case endToken:
		return appendEndTag(out, p.tokens.element.Name)
	case textToken:
		return append(out, textEscaper.Replace(p.tokens.chars)...)
	}
	return out
}

// The escapers undo only XML's own decoding. Unlike escapeText, they leave _xHHHH_ escapes as they are.
var (
	textEscaper      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	attributeEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;", "\n", "&#10;", "\t", "&#9;", `"`, "&quot;")
)

func appendStartTag(out []byte, name xml.Name, attributes ...xml.Attr) []byte {
	out = appendName(append(out, '<'), name)
	for _, a := range attributes {
		out = append(appendName(append(out, ' '), a.Name), `="`...)
		out = append(append(out, attributeEscaper.Replace(a.Value)...), '"')
	}
	return append(out, '>')
}

func appendEndTag(out []byte, name xml.Name) []byte {
	return append(appendName(append(out, "</"...), name), '>')
}

func appendName(out []byte, name xml.Name) []byte {
	if name.Space != "" {
		out = append(append(out, name.Space...), ':')
	}
	return append(out, name.Local...)
}

func newAttribute(name, value string) xml.Attr {
	return xml.Attr{Name: xml.Name{Local: name}, Value: value}
}

// attributesExcept returns a copy, because the tokenizer reuses its slice.
func attributesExcept(attributes []xml.Attr, names ...string) []xml.Attr {
	return slices.DeleteFunc(slices.Clone(attributes), func(a xml.Attr) bool { return a.Name.Space == "" && slices.Contains(names, a.Name.Local) })
}
