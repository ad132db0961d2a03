package sheet

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	windowBytes = 32 << 10
	// plainBytes is how much of the window is kept ahead, so that few tokens run over its end.
	plainBytes = 1 << 10
)

var errLongToken = refuse(TooLarge, "the workbook holds a single value of more than %s", size(maxToken))

type tokenKind uint8

const (
	otherToken tokenKind = iota
	startToken
	endToken
	textToken
)

// xmlTokens gives the tokens that xml.Decoder.RawToken does, and bounds their length.
//
// Nearly all of a workbook is plain tags and text, on which that decoder spends most of an import's first pass.
// Those are cut straight from a window on the input. Anything else, and so every verdict of malformed, is the decoder's.
type xmlTokens struct {
	// element is that of the last start or end token. The next start token overwrites its attributes.
	element xml.StartElement
	// chars is the last text token.
	chars string

	source io.Reader
	buffer []byte
	window string // read and not yet used
	err    error  // what follows the window

	// closing is set between the two tokens of an empty element.
	closing bool

	decoder *xml.Decoder
	// decoding is set while the decoder may hold a byte or a token back, which it does not after an end tag.
	decoding bool
	decoded  int // bytes of the current token
}

func newXMLTokens(r io.Reader) *xmlTokens {
	t := &xmlTokens{source: r, buffer: make([]byte, windowBytes)}
	t.decoder = xml.NewDecoder(t)
	return t
}

func (t *xmlTokens) next() (tokenKind, error) {
	if t.closing {
		t.closing = false
		return endToken, nil
	}
	if !t.decoding {
		if len(t.window) < plainBytes {
			t.fill()
		}
		if kind, rest := t.cutPlain(t.window); kind != otherToken {
			t.window = rest
			return kind, nil
		}
	}
	return t.decode()
}

func (t *xmlTokens) fill() {
	if t.err == nil {
		var n int
		n, t.err = t.source.Read(t.buffer)
		t.window += string(t.buffer[:n])
	}
}

func (t *xmlTokens) decode() (tokenKind, error) {
	t.decoding, t.decoded = true, 0
	token, err := t.decoder.RawToken()
	switch token := token.(type) {
	case xml.StartElement:
		t.element = token
		return startToken, nil
	case xml.EndElement:
		t.element.Name, t.decoding = token.Name, false
		return endToken, nil
	case xml.CharData:
		t.chars = string(token)
		return textToken, nil
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = damaged("its XML is malformed: %.100s", syntax.Msg) // The decoder has not seen every line, so its count is wrong.
	}
	return otherToken, err
}

// ReadByte keeps the decoder from reading ahead into a buffer of its own.
func (t *xmlTokens) ReadByte() (byte, error) {
	if t.decoded++; t.decoded > maxToken {
		return 0, errLongToken
	}
	for t.window == "" {
		if t.err != nil {
			return 0, t.err
		}
		t.fill()
	}
	b := t.window[0]
	t.window = t.window[1:]
	return b, nil
}

// Read is never called on a reader that has ReadByte.
func (*xmlTokens) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

// cutPlain takes a whole plain token from the start of s, or returns otherToken.
func (t *xmlTokens) cutPlain(s string) (_ tokenKind, rest string) {
	var ok bool
	switch {
	case strings.HasPrefix(s, "</"):
		if t.element.Name, rest, ok = cutName(s[2:]); ok && strings.HasPrefix(rest, ">") {
			return endToken, rest[1:]
		}
	case strings.HasPrefix(s, "<"):
		if rest, ok = t.cutStartTag(s[1:]); ok {
			return startToken, rest
		}
	default:
		if t.chars, rest = cutChars(s); strings.HasPrefix(rest, "<") {
			return textToken, rest
		}
	}
	return otherToken, s
}

// cutStartTag takes what follows the < of a tag whose attributes each come after one space, in double quotes.
func (t *xmlTokens) cutStartTag(s string) (rest string, ok bool) {
	t.element.Name, s, ok = cutName(s)
	t.element.Attr = t.element.Attr[:0]
	for ok && strings.HasPrefix(s, " ") {
		var a xml.Attr
		if a.Name, s, ok = cutName(s[1:]); !ok || !strings.HasPrefix(s, `="`) {
			return "", false
		}
		a.Value, s = cutChars(s[2:])
		s, ok = strings.CutPrefix(s, `"`)
		t.element.Attr = append(t.element.Attr, a)
	}
	if !ok {
		return "", false
	}
	if rest, t.closing = strings.CutPrefix(s, "/>"); t.closing {
		return rest, true
	}
	return strings.CutPrefix(s, ">")
}

// cutName takes a name of ASCII letters and digits, with or without a prefix.
func cutName(s string) (name xml.Name, rest string, ok bool) {
	if name.Local, rest = cutWord(s); name.Local != "" && strings.HasPrefix(rest, ":") {
		name.Space = name.Local
		name.Local, rest = cutWord(rest[1:])
	}
	return name, rest, name.Local != ""
}

func cutWord(s string) (word, rest string) {
	i := 0
	for i < len(s) && ('a' <= s[i]|0x20 && s[i]|0x20 <= 'z' || i > 0 && '0' <= s[i] && s[i] <= '9') {
		i++
	}
	return s[:i], s[i:]
}

// cutChars takes the characters that stand for themselves both in text and in an attribute's value.
func cutChars(s string) (chars, rest string) {
	for i, r := range s {
		switch {
		case r == '<', r == '>', r == '&', r == '"', r < ' ' && r != '\n' && r != '\t', utf8.RuneError <= r && r <= 0xffff:
			return s[:i], s[i:]
		}
	}
	return s, ""
}
