package sheet

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// delimited is the source for text whose fields are separated by commas, semicolons or tabs.
type delimited struct {
	file         *io.SectionReader
	encoding     encoding.Encoding
	limits       Limits
	separator    byte
	sepLineBytes int // the length of a leading "sep=" line, if there is one
}

// sampleBytes is how much of a file is examined to detect markup and to guess the separator.
const sampleBytes = 64 << 10

var separatorLine = regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?(\r\n|\r|\n)`)

// CheckEncoding returns an error if name is not a valid Options.Encoding.
func CheckEncoding(name string) error {
	_, err := lookUpEncoding(name)
	return err
}

func lookUpEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return encoding.Nop, nil
	}
	enc, err := htmlindex.Get(name)
	if err != nil {
		return nil, refuse(Encoding, "unknown encoding %q: try utf-8, gb18030, big5 or windows-1252", name)
	}
	return enc, nil
}

func openDelimited(file *io.SectionReader, opts Options) (source, error) {
	enc, err := lookUpEncoding(opts.Encoding)
	if err != nil {
		return nil, err
	}
	d := &delimited{file: file, encoding: enc, limits: opts.Limits}
	sample, err := io.ReadAll(io.LimitReader(d.text(), sampleBytes))
	if err != nil {
		return nil, err
	}
	if markupStart.Match(sample) {
		return openMarkup(d, sample, opts.Encoding)
	}
	if err := d.validateText(opts.Encoding); err != nil {
		return nil, err
	}
	if line := separatorLine.FindSubmatch(sample); line != nil {
		d.separator, d.sepLineBytes = line[1][0], len(line[0])
	} else {
		d.separator = guessSeparator(string(sample))
	}
	return d, nil
}

func (d *delimited) text() *bufio.Reader {
	return bufio.NewReaderSize(transform.NewReader(io.NewSectionReader(d.file, 0, d.file.Size()), unicode.BOMOverride(d.encoding.NewDecoder())), sampleBytes)
}

// validateText decodes the whole file, so that a wrong encoding is refused before the caller uses any row.
func (d *delimited) validateText(name string) error {
	text := d.text()
	for {
		r, width, err := text.ReadRune()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case r == 0:
			return refuse(Unsupported, "the file is neither a workbook nor text in a known encoding: %s", saveAsXLSXAdvice)
		case r == utf8.RuneError && name != "": // A decoder replaces invalid bytes with RuneError.
			return refuse(Encoding, "the file is not %s text: name its encoding, such as --encoding utf-8 or --encoding gb18030", name)
		case r == utf8.RuneError && width == 1:
			return refuse(Encoding, "the file is not UTF-8 text: name its encoding, such as --encoding gb18030 for a file saved by Chinese Windows")
		}
	}
}

// tabPaddingRemover removes the tabs that some systems put next to each value to make Excel treat it as text.
var tabPaddingRemover = strings.NewReplacer("\t,\t", ",", "\t,", ",", ",\t", ",", "\t\",", "\",", ",\"\t", ",\"")

// guessSeparator picks the separator that gives the most lines the same number of fields, weighted by that number. A
// line whose field count is unique, such as a title, counts only as a tie-breaker. If there is still a tie, the comma
// loses, because it may be a decimal comma.
func guessSeparator(sample string) byte {
	sample = tabPaddingRemover.Replace(sample)
	best, bestWeight, bestWidth := byte(','), 0, 0
	for _, separator := range []byte{'\t', ';', ','} {
		for width, lines := range countLinesByWidth(sample, separator) {
			if weight := (lines - 1) * width; cmp.Or(weight-bestWeight, width-bestWidth) > 0 {
				best, bestWeight, bestWidth = separator, weight, width
			}
		}
	}
	return best
}

// countLinesByWidth maps a number of separators to the number of lines in sample that have that many.
func countLinesByWidth(sample string, separator byte) map[int]int {
	fields := fieldReader{text: bufio.NewReader(strings.NewReader(sample)), separator: separator}
	lines := map[int]int{}
	for width := 0; ; width++ {
		_, last, err := fields.next()
		if err != nil {
			return lines
		}
		if last {
			lines[width]++
			width = -1
		}
	}
}

func (d *delimited) sheets() []Info { return []Info{{}} }

func (d *delimited) scan(_ int, emit func(Row) error) error {
	fields := fieldReader{text: d.text(), separator: d.separator}
	if _, err := fields.text.Discard(d.sepLineBytes); err != nil {
		return err
	}
	row, column := Row{Number: 1}, 0
	for {
		field, last, err := fields.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errOpenQuote):
			return refuse(Damaged, "row %d, column %s opens a quotation mark that is not closed where the cell ends", row.Number, ColumnName(column))
		case errors.Is(err, errLongField):
			return refuse(TooLarge, "row %d, column %s runs on for more than %s: look for a quotation mark that is not closed", row.Number, ColumnName(column), formatBytes(maxTokenBytes))
		case err != nil:
			return err
		}
		if err := d.limits.addCell(&row, column, TextCell(unescapeFormula(string(field)))); err != nil {
			return err
		}
		if column++; !last {
			continue
		}
		if len(row.Cells) == 0 {
			row.Number, column = row.Number+1, 0
			continue
		}
		row.Fields = column
		if err := emit(row); err != nil {
			return err
		}
		row, column = Row{Number: row.Number + 1, Cells: make([]Cell, 0, len(row.Cells))}, 0
	}
}
