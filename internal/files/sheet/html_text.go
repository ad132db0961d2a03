package sheet

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// htmlText collects text as a browser shows it, with each run of white space as one space.
type htmlText struct {
	bytes []byte
	runs  runFonts
}

func (t *htmlText) add(text []byte, struck bool) {
	for _, b := range text {
		switch {
		case len(t.bytes) >= maxTokenBytes:
			return
		case b == 0:
		case b != ' ' && b != '\n' && b != '\t' && b != '\r' && b != '\f':
			t.bytes = append(t.bytes, b)
		case len(t.bytes) > 0 && t.bytes[len(t.bytes)-1] > ' ':
			t.bytes = append(t.bytes, ' ')
		}
	}
	if len(bytes.TrimSpace(text)) > 0 {
		t.runs |= ownFontRun(struck)
	}
}

func (t *htmlText) breakLine() {
	if t.bytes = bytes.TrimRight(t.bytes, " \n"); len(t.bytes) > 0 {
		t.bytes = append(t.bytes, '\n')
	}
}

// take returns the trimmed text, and empties t.
func (t *htmlText) take() (text string, runs runFonts) {
	text, runs = strings.TrimSpace(string(t.bytes)), t.runs
	*t = htmlText{bytes: t.bytes[:0]}
	return text, runs
}

// htmlValue returns the cell for the text that a table cell shows. stored is the number in Excel's x:num attribute. It
// is used only if the text is that number, rounded or cut short, because a format may give the text another meaning.
func htmlValue(text, stored string, padWidth uint8) Cell {
	if stored != "" && isDecimal(stored) && isDecimal(text) {
		shown, _ := strconv.ParseFloat(text, 64)
		exact, _ := strconv.ParseFloat(stored, 64)
		if (shown != exact && math.Abs(shown-exact) <= 0.5) || strings.ContainsAny(text, "eE") {
			return Cell{Kind: Number, Text: stored}
		}
	}
	switch {
	case text == "":
		return Cell{}
	case strings.Trim(text, "#") == "" && len(text) > 1:
		return Cell{Kind: Error, Text: text}
	case len(text) < int(padWidth) && strings.Trim(text, "0123456789") == "":
		return Cell{Kind: Number, PadWidth: padWidth, Text: text}
	}
	return TextCell(unescapeFormula(text))
}
