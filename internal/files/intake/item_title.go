package intake

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

var (
	titleUnit = regexp.MustCompile(`(?i)(?:(?:单位|unit)\s*:\s*|\()([^\s():,;]{1,12})(?:[\s),;]|$)`)
	// titleMeasure matches a distance or a duration that is left over in a title, as in 1500米长跑 or 30秒跳绳.
	titleMeasure = regexp.MustCompile(`(?i)(\d|半|两) ?(米|秒|分 钟|(m|s|km|sec|seconds?|min|minutes?|met(er|re)s?)\b)`)
)

// titledSection is a run of lines whose item is named by a title. It lasts until the next section.
type titledSection struct {
	firstRow int
	item     string
}

func itemAtRow(sections []titledSection, row int) string {
	i, _ := slices.BinarySearchFunc(sections, row+1, func(s titledSection, row int) int { return s.firstRow - row })
	return sections[i-1].item
}

// itemTitles follows the item that a sheet's name and titles name, for tables with a plain 成绩 (result) column. An item
// is kept as the text of a header, such as "standing_long_jump(m)".
type itemTitles struct {
	// item applies to the current lines.
	item string
	// pending has the last few skipped rows since the last student.
	pending []string
	started bool
}

// maxTitleRows is how many rows above a table are searched for its item.
const maxTitleRows = 6

func (t *itemTitles) addRow(row sheet.Row) {
	var texts []string
	for _, cell := range row.Cells {
		if cell.Text != "" {
			texts = append(texts, cell.Text)
		}
	}
	if text := strings.Join(texts, " "); text != "" && len(text) <= maxHeaderBytes {
		t.pending = append(t.pending[max(0, len(t.pending)-maxTitleRows+1):], text)
	}
}

// next returns the item of the lines that follow the pending titles. It is empty if the item is not clear.
func (t *itemTitles) next(v *vocabulary, sheetName string) string {
	if t.started && t.pending == nil {
		return t.item
	}
	inName, inTitle, hasOtherTitle := v.itemInTitle(sheetName), "", false
	for _, title := range t.pending {
		if title = normalize(title); !remarkRow.MatchString(title) && !aliases.Summaries.occursIn(title) {
			inTitle = cmp.Or(v.itemInTitle(title), inTitle)
			hasOtherTitle = hasOtherTitle || parseCaption(title) == caption{}
		}
	}
	switch {
	// People copy a sheet, and forget to update its name or its title.
	case !t.started && inTitle != "" && inName != "" && !containsAll(v.parseHeader(inName).items, v.parseHeader(inTitle).items):
		return ""
	case inTitle != "":
		return inTitle
	// A later title that names no class, grade or sex may name an unknown item.
	case t.started && hasOtherTitle && inName == "":
		return ""
	}
	return cmp.Or(t.item, inName)
}

// namesItem reports whether the sheet's name, or any title so far, names an item.
func (t *itemTitles) namesItem(v *vocabulary, sheetName string) bool {
	return t.item != "" || t.next(v, sheetName) != "" || v.itemInTitle(sheetName) != ""
}

// startLine applies the pending titles to a student's line. Only a table whose titles name its items needs the item.
func (t *itemTitles) startLine(v *vocabulary, current *table) {
	if lines := current.resultLines; lines != nil && lines.item == nil {
		t.item = t.next(v, current.sheet)
	}
	t.pending, t.started = nil, true
}

// itemInTitle returns the items and the unit that a title names among other words, as the text of a header. It returns
// an empty string if the title names none, or may be about scores or another event.
func (v *vocabulary) itemInTitle(title string) string {
	title = normalize(title)
	var h parsedHeader
	var rest []string
	parts := tokenize(title)
	for isWhole := true; len(parts) > 0; isWhole = false {
		n := min(maxPhraseTokens, len(parts))
		for ; n > 0; n-- {
			word := strings.Join(parts[:n], "")
			// The 800 of "class 800" is no run.
			if w, known := v.words[word]; known && (!allDigits(word) || (isWhole && n == len(parts))) {
				if h.addWord(wordMeaning{items: w.items}); w.saysScore {
					return ""
				}
				break
			}
		}
		switch {
		case n == 0:
			rest, n = append(rest, parts[0]), 1
		case allDigits(parts[0]):
			rest = append(rest, "-") // The measure in 50米 or 60秒 belongs to a known word.
		case v.words[strings.Join(parts[:n], "")].items == nil:
			rest = append(rest, parts[:n]...)
		}
		parts = parts[n:]
	}
	if h.items == nil || h.saysScore || titleMeasure.MatchString(strings.Join(rest, " ")) || aliases.Devices.OtherEvents.occursIn(title) {
		return ""
	}
	header := []string{strings.ReplaceAll(itemCodes(h.items), ", ", "/")}
	for _, match := range titleUnit.FindAllStringSubmatch(title, -1) {
		if unit := v.parseHeader(match[1]); unit.known && unit.items == nil && (unit.units != nil || isScale(match[1])) {
			header = append(header, "("+match[1]+")")
		}
	}
	return strings.Join(header, "")
}

// isItemTitle reports whether the row above a header is a title that names the item of its value columns. Such a row
// is not a row of group titles.
func (v *vocabulary) isItemTitle(above, header sheet.Row) bool {
	if above.Cell(0).Text == "" || slices.ContainsFunc(above.Cells[1:], func(cell sheet.Cell) bool { return cell.Text != "" }) {
		return false
	}
	hasValues := false
	for _, cell := range header.Cells {
		h := v.parseHeader(cell.Text)
		if h.known && h.items != nil {
			return false
		}
		hasValues = hasValues || h.namesValue(cell.Text)
	}
	return hasValues && v.itemInTitle(above.Cell(0).Text) != ""
}
