package sheet

import (
	"errors"
	"regexp"

	"golang.org/x/net/html/charset"
)

// This file tells apart the kinds of markup that school systems export under the name .xls.

var (
	markupStart = regexp.MustCompile(`^(?i)\s*(<(\?xml|!doctype|!--|html|head|meta|style|body|div|table|(ss:)?workbook|` +
		`(title|link|script|center|form|font|span|h[1-6]|p|br)[\s/>])|mime-version:)`)
	mimeStart       = regexp.MustCompile(`^(?i)\s*mime-version:`)
	framesetMark    = regexp.MustCompile(`(?i)<frameset|<meta name="?Excel Workbook Frameset`)
	spreadsheetRoot = regexp.MustCompile(`<(\w+:)?Workbook[\s>]`)
	pageTag         = regexp.MustCompile(`(?i)<(html|body|div|table)[\s>]`)
	xmlStart        = regexp.MustCompile(`^\s*<\?xml`)
	metaCharset     = regexp.MustCompile(`(?i)<meta[^>]*charset[^>]*>`)
	xmlEncoding     = regexp.MustCompile(`^\s*<\?xml[^>]*encoding=["']([\w-]+)`)
)

// openMarkup opens a file whose first bytes, sample, match markupStart. encodingOption is Options.Encoding.
func openMarkup(text *delimited, sample []byte, encodingOption string) (source, error) {
	root, page := spreadsheetRoot.FindIndex(sample), pageTag.FindIndex(sample)
	isSpreadsheet := root != nil && (page == nil || root[0] < page[0])
	switch {
	case mimeStart.Match(sample):
		return nil, unsupported("a single-file web page (MHTML), whatever its name says")
	case framesetMark.Match(sample):
		return nil, refuse(Unsupported, "the file is the frame of a workbook that was saved as a web page, and its data is in a folder beside it: "+
			"on the computer that has the folder, %s", saveAsXLSXAdvice)
	case !isSpreadsheet && page == nil && xmlStart.Match(sample):
		return nil, unsupported("an XML document that is not a spreadsheet, whatever its name says")
	}
	if err := text.chooseEncoding(declaredEncoding(sample), encodingOption); err != nil {
		return nil, err
	}
	if isSpreadsheet {
		return openSpreadsheetML(text)
	}
	return openHTML(text)
}

// declaredEncoding returns the name of the encoding that a document declares, or an empty string.
func declaredEncoding(sample []byte) (name string) {
	if meta := metaCharset.Find(sample); meta != nil {
		// The library reads only the first 1,024 bytes, so it is given the tag alone.
		_, name, _ = charset.DetermineEncoding(meta, "")
	} else if m := xmlEncoding.FindSubmatch(sample); m != nil {
		_, name = charset.Lookup(string(m[1]))
	}
	if name == "gbk" {
		return "gb18030" // Browsers read GBK as this superset, which has the rare characters of some names.
	}
	return name
}

// chooseEncoding sets the first encoding in which the whole file is valid. UTF-8 comes first, because exporters often
// declare another encoding than they write, and other text is almost never valid UTF-8. Any bytes are valid
// windows-1252, so the option outranks it.
func (d *delimited) chooseEncoding(declared, option string) error {
	names := []string{declared, option}
	if declared == "windows-1252" {
		names = []string{option, declared}
	}
	var refusal error
	for i, name := range append([]string{""}, names...) {
		if i > 0 && name == "" {
			continue
		}
		var err error
		if d.encoding, err = lookUpEncoding(name); err == nil {
			err = d.validateText(name)
		}
		if _, isRefusal := errors.AsType[*RefusalError](err); !isRefusal {
			return err
		}
		refusal = err
	}
	return refusal
}
