package sheet

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

// decoderTokens returns the tokens that encoding/xml finds in a document, and whether it reached the end.
func decoderTokens(document string) (tokens []string, whole bool) {
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.RawToken()
		if err != nil {
			return tokens, errors.Is(err, io.EOF)
		}
		switch token := token.(type) {
		case xml.StartElement:
			tokens = append(tokens, fmt.Sprintf("start %q", token))
		case xml.EndElement:
			tokens = append(tokens, fmt.Sprintf("end %q", token.Name))
		case xml.CharData:
			tokens = append(tokens, "text "+string(token))
		}
	}
}

func tokenizerTokens(r io.Reader) (tokens []string, whole bool) {
	for source := newXMLTokenizer(r); ; {
		switch kind, err := source.next(); {
		case err != nil:
			return tokens, errors.Is(err, io.EOF)
		case kind == startToken:
			tokens = append(tokens, fmt.Sprintf("start %q", source.element))
		case kind == endToken:
			tokens = append(tokens, fmt.Sprintf("end %q", source.element.Name))
		case kind == textToken:
			tokens = append(tokens, "text "+source.chars)
		}
	}
}

func requireSameTokens(t *testing.T, document string) {
	t.Helper()
	want, wantEOF := decoderTokens(document)
	whole := func(r io.Reader) io.Reader { return r }
	for _, wrap := range []func(io.Reader) io.Reader{whole, iotest.OneByteReader, iotest.DataErrReader} {
		got, gotEOF := tokenizerTokens(wrap(strings.NewReader(document)))
		require.Equal(t, want, got, "%.200q", document)
		require.Equal(t, wantEOF, gotEOF, "%.200q", document)
	}
}

const simpleElements = `<x:c r="A1" x:t="s"><v>山 1</v><f/></x:c>`

func TestTokenizerMatchesDecoderWithAnyByteInserted(t *testing.T) {
	for offset := range len(simpleElements) {
		for b := range 256 {
			requireSameTokens(t, simpleElements[:offset]+string([]byte{byte(b)})+simpleElements[offset:])
		}
	}
}

func TestTokensLongerThanTheWindow(t *testing.T) {
	long := strings.Repeat("山", windowBytes)
	requireSameTokens(t, strings.Repeat(simpleElements, windowBytes/8)+`<a b="`+long+`">`+long+"</a>"+simpleElements)
}

func FuzzXMLTokens(f *testing.F) {
	for _, document := range []string{
		positionedSheet, testStrings, testStyles, "<a>\r\n&lt;]]></a>", "<a>\ufffd</a><a>\uffff</a>", `<a:b:c/><a: :b="1"/>`,
		`<a b='"' c = "1"d="2" /><!-- <a> --><![CDATA[<a>]]></a ><b/>`, `<!DOCTYPE a [<!ENTITY b "c">]><a/>&b;`,
	} {
		f.Add(document + simpleElements)
	}
	f.Fuzz(func(t *testing.T, document string) {
		if len(document) >= maxTokenBytes {
			t.Skip("the decoder has no limit")
		}
		requireSameTokens(t, document)
	})
}
