package sheet

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// htmlPage is the source for a web page. As in Excel, its tables form one sheet, one below another, and the text
// between them forms rows of one cell.
type htmlPage struct {
	text *delimited
	name string
	// fromExcel is set if Excel saved the page. Excel hides the part of a text that overflows its cell.
	fromExcel bool
}

var (
	excelSheetName = regexp.MustCompile(`<x:ExcelWorksheet>\s*<x:Name>([^<{]*)</x:Name>`)
	excelGenerator = regexp.MustCompile(`(?i)<meta[^>]*content=["']?(Excel\.Sheet|Microsoft Excel)`)
)

func openHTML(text *delimited) (source, error) {
	sample, err := io.ReadAll(io.LimitReader(text.text(), sampleBytes))
	page := &htmlPage{text: text, fromExcel: excelGenerator.Match(sample)}
	if names := excelSheetName.FindAllSubmatch(sample, 2); len(names) == 1 {
		page.name = truncateSheetName(html.UnescapeString(string(names[0][1])))
	}
	return page, err
}

func (p *htmlPage) sheets() []Info { return []Info{{Name: p.name}} }

func (p *htmlPage) scan(_ int, emit func(Row) error) error {
	s := &htmlScanner{
		tokens: html.NewTokenizer(p.text.text()), fromExcel: p.fromExcel,
		styles: htmlStyles{bySelector: map[string]htmlStyle{}, inline: map[string]htmlStyle{}},
		layout: htmlLayout{limits: p.text.limits, emit: emit},
	}
	s.tokens.SetMaxBuf(maxTokenBytes)
	for {
		var err error
		switch s.tokens.Next() {
		case html.ErrorToken:
			return s.finish()
		case html.StartTagToken, html.SelfClosingTagToken:
			err = s.startTag()
		case html.EndTagToken:
			err = s.endTag()
		case html.TextToken:
			err = s.addText(s.tokens.Text())
		default:
		}
		if err != nil {
			return err
		}
	}
}

// htmlScanner turns a page's tokens into calls of an htmlLayout.
type htmlScanner struct {
	tokens    *html.Tokenizer
	fromExcel bool
	styles    htmlStyles
	layout    htmlLayout
	hasTable  bool
	// styled has the open elements, other than a table's parts, that hide or strike their text.
	styled []styledElement
}

type styledElement struct {
	tag   string
	style htmlStyle
	// nested counts the open elements of the same tag inside this one, whose end tags come first.
	nested int
	// tables is how many tables were open at the start tag.
	tables int
}

// htmlElement is what a start tag's attributes say.
type htmlElement struct {
	style         htmlStyle
	width, height int
	// number is the x:num attribute, and value is an input's text.
	number, value string
}

func (s *htmlScanner) readAttributes(tag string, more bool) htmlElement {
	const maxSpan = 1 << 20
	e := htmlElement{width: 1, height: 1}
	isText := true
	for more {
		var key, value []byte
		key, value, more = s.tokens.TagAttr()
		switch string(key) {
		case "style":
			e.style = e.style.with(s.styles.ofAttribute(value))
		case "class":
			e.style = e.style.with(s.styles.ofClasses(tag, value))
		case "hidden":
			e.style.hidden = true
		case "colspan", "span":
			n, _ := strconv.Atoi(string(bytes.TrimSpace(value)))
			e.width = min(max(n, 1), maxSpan)
		case "rowspan":
			n, _ := strconv.Atoi(string(bytes.TrimSpace(value)))
			e.height = min(max(n, 1), maxSpan)
		case "x:num":
			e.number = string(value)
		case "value":
			e.value = string(value)
		case "type":
			isText = bytes.EqualFold(value, []byte("text")) || bytes.EqualFold(value, []byte("number"))
		}
	}
	if !isText {
		e.value = ""
	}
	return e
}

// tagName returns the current tag's name. Known names are not allocated.
func (s *htmlScanner) tagName() (tag atom.Atom, name string, hasAttributes bool) {
	raw, hasAttributes := s.tokens.TagName()
	return atom.Lookup(raw), atom.String(raw), hasAttributes
}

func (s *htmlScanner) startTag() error {
	tag, name, hasAttributes := s.tagName()
	e := s.readAttributes(name, hasAttributes)
	if isTablePart(tag) && len(s.layout.tables) > 0 {
		s.closeStyled()
		return s.layout.startPart(tag, e)
	}
	switch tag {
	case atom.Table:
		s.hasTable = true
		return s.layout.startTable(e.style.with(s.inheritedStyle()))
	case atom.Input:
		if e.style.hidden {
			return nil
		}
		return s.addText([]byte(e.value))
	case atom.Br, atom.Hr:
		return s.layout.breakLine()
	case atom.Img, atom.Meta, atom.Link:
		return nil
	case atom.S, atom.Strike, atom.Del:
		e.style.struck = true
	case atom.Span, atom.Font:
		e.style.hidden = e.style.hidden && !s.fromExcel
	case atom.Script, atom.Style, atom.Title, atom.Rt, atom.Select, atom.Noscript, atom.Button:
		e.style.hidden = true
	default:
		e.style.hidden = e.style.hidden || name == "xml"
	}
	if e.style.hidden || e.style.struck {
		if s.styled = append(s.styled, styledElement{tag: name, style: e.style, tables: len(s.layout.tables)}); len(s.styled) > maxDepth {
			return errDeepPage
		}
	} else if open := s.lastStyled(name); open >= 0 {
		s.styled[open].nested++
	}
	if isBlock(tag) {
		return s.layout.breakLine()
	}
	return nil
}

func (s *htmlScanner) endTag() error {
	tag, name, _ := s.tagName()
	switch {
	case len(s.layout.tables) == 0:
	case tag == atom.Table:
		s.closeStyled()
		return s.layout.endTable()
	case isTablePart(tag):
		s.closeStyled()
		return s.layout.endPart(tag)
	case tag == atom.Body || tag == atom.Html:
		return s.layout.endTables()
	}
	if open := s.lastStyled(name); open >= 0 {
		if s.styled[open].nested--; s.styled[open].nested < 0 {
			s.styled = s.styled[:open]
		}
	}
	if isBlock(tag) || tag == atom.Br {
		return s.layout.breakLine()
	}
	return nil
}

func (s *htmlScanner) addText(text []byte) error {
	if n := len(s.styled); n > 0 && s.styled[n-1].tag == "style" {
		return s.styles.addRules(string(text))
	}
	if style := s.inheritedStyle(); !style.hidden {
		s.layout.addText(text, style.struck)
	}
	return nil
}

// inheritedStyle combines the open elements inside the innermost table. That table has the style of those outside it.
func (s *htmlScanner) inheritedStyle() (style htmlStyle) {
	for _, e := range s.styled {
		if e.tables == len(s.layout.tables) {
			style = style.with(e.style)
		}
	}
	return style
}

func (s *htmlScanner) lastStyled(name string) int {
	for i := len(s.styled) - 1; i >= 0 && s.styled[i].tables == len(s.layout.tables); i-- {
		if s.styled[i].tag == name {
			return i
		}
	}
	return -1
}

// closeStyled ends the elements that a cell left open.
func (s *htmlScanner) closeStyled() {
	for n := len(s.styled); n > 0 && s.styled[n-1].tables >= len(s.layout.tables); n-- {
		s.styled = s.styled[:n-1]
	}
}

func (s *htmlScanner) finish() error {
	switch err := s.tokens.Err(); {
	case errors.Is(err, html.ErrBufferExceeded):
		return errLongToken
	case !errors.Is(err, io.EOF):
		return err
	case len(s.layout.tables) > 0:
		return damaged("its web page ends inside a table")
	case !s.hasTable:
		return refuse(Unsupported, "the file is a web page without a table, such as a login or error page: export it again")
	}
	return s.layout.breakLine()
}

func isTablePart(tag atom.Atom) bool {
	switch tag {
	case atom.Td, atom.Th, atom.Tr, atom.Thead, atom.Tbody, atom.Tfoot, atom.Col, atom.Caption:
		return true
	default:
		return false
	}
}

func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.P, atom.Div, atom.Center, atom.Li, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	default:
		return false
	}
}
