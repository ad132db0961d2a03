package sheet

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

const maxDepth = 64

// xmlPart walks one XML part of a workbook, and limits the nesting depth. Elements are matched by local name, so
// namespaces and prefixes are ignored. An element's attributes are valid only until its content is read.
type xmlPart struct {
	tokens       *xmlTokenizer
	openElements []xml.Name
	text         []byte
	runs         runFonts // of the most recent rich text
}

// walkXML calls visit for each child of the root element, and fails unless the whole document is well formed.
func walkXML(r io.Reader, visit func(*xmlPart, xml.StartElement) error) error {
	p := &xmlPart{tokens: newXMLTokenizer(r)}
	roots := 0
	for {
		kind, err := p.next()
		switch {
		case errors.Is(err, io.EOF) && roots == 1:
			return nil
		case errors.Is(err, io.EOF):
			return damaged("a part is not one XML document")
		case err != nil:
			return err
		}
		if kind == startToken {
			roots++
			if err := p.children(func(e xml.StartElement) error { return visit(p, e) }); err != nil {
				return err
			}
		}
	}
}

func (p *xmlPart) next() (tokenKind, error) {
	kind, err := p.tokens.next()
	switch {
	case kind == startToken:
		if p.openElements = append(p.openElements, p.tokens.element.Name); len(p.openElements) > maxDepth {
			err = damaged("its XML is nested more than %d deep", maxDepth)
		}
	case kind == endToken:
		if len(p.openElements) == 0 || p.openElements[len(p.openElements)-1] != p.tokens.element.Name {
			return kind, damaged("its XML tags do not match")
		}
		p.openElements = p.openElements[:len(p.openElements)-1]
	case errors.Is(err, io.EOF) && len(p.openElements) > 0:
		err = damaged("its XML ends early")
	}
	return kind, err
}

// children calls visit for each child of the current element. It skips any content that visit does not read.
func (p *xmlPart) children(visit func(xml.StartElement) error) error {
	for depth := len(p.openElements); len(p.openElements) >= depth; {
		kind, err := p.next()
		if err != nil {
			return err
		}
		if kind == startToken && len(p.openElements) == depth+1 {
			if p.tokens.element.Name.Local == "AlternateContent" {
				err = p.alternateContent(visit)
			} else {
				err = visit(p.tokens.element)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// excelExtensions matches a list of the prefixes that Excel gives to its own extensions, such as x14 and xr2.
var excelExtensions = regexp.MustCompile(`^\s*(x(1\d|r)\w*\s*)+$`)

// alternateContent visits the children of the one branch that Excel would use, as if they stood in place of the
// <mc:AlternateContent> element. Cells refer to styles and fonts by position, so none may be skipped or read twice.
func (p *xmlPart) alternateContent(visit func(xml.StartElement) error) error {
	chosen := false
	return p.children(func(branch xml.StartElement) error {
		if chosen || branch.Name.Local != "Fallback" && !excelExtensions.MatchString(attribute(branch, "Requires")) {
			return nil
		}
		chosen = true
		return p.children(visit)
	})
}

// appendText reads to the end of the current element, adding its character data to p.text.
func (p *xmlPart) appendText() error {
	for depth := len(p.openElements); len(p.openElements) >= depth; {
		kind, err := p.next()
		if err != nil {
			return err
		}
		if kind == textToken {
			if p.text = append(p.text, p.tokens.chars...); len(p.text) > maxTokenBytes {
				return errLongToken
			}
		}
	}
	return nil
}

// plainText returns the character data of the current element.
func (p *xmlPart) plainText() (string, error) {
	p.text = p.text[:0]
	err := p.appendText()
	return string(p.text), err
}

// richText returns the text of the current <si> or <is> element. It joins the runs and omits phonetic guides.
func (p *xmlPart) richText() (string, error) {
	p.text, p.runs = p.text[:0], 0
	err := p.appendRun()
	return decodeEscapes(string(p.text)), err
}

func (p *xmlPart) appendRun() error {
	font := cellFontRun
	return p.children(func(e xml.StartElement) error {
		switch e.Name.Local {
		case "rPr":
			struck, err := p.fontIsStruck()
			font = ownFontRun(struck)
			return err
		case "t":
			start := len(p.text)
			err := p.appendText()
			if len(bytes.TrimSpace(p.text[start:])) > 0 {
				p.runs |= font
			}
			return err
		case "r":
			return p.appendRun()
		}
		return nil
	})
}

// fontIsStruck reads the current <font> or <rPr> element.
func (p *xmlPart) fontIsStruck() (struck bool, _ error) {
	err := p.children(func(e xml.StartElement) error {
		struck = struck || e.Name.Local == "strike" && !isFalse(attribute(e, "val"))
		return nil
	})
	return struck, err
}

// isTrue reports whether an attribute's value is one of XML Schema's two forms of true.
func isTrue(value string) bool { return value == "1" || value == "true" }

func isFalse(value string) bool { return value == "0" || value == "false" }

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name && a.Name.Space != "xmlns" {
			return a.Value
		}
	}
	return ""
}

// escapedUnits matches a sequence of _xHHHH_ escapes. Workbooks use them for UTF-16 code units that XML forbids.
var escapedUnits = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

func decodeEscapes(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedUnits.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_xHHHH_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
