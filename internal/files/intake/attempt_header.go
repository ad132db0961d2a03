package intake

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// attempt is what a header says about attempts. It is an attempt's number, one of the constants below, or 0 if the
// header says nothing.
type attempt int8

const (
	// bestAttempt marks a column that repeats the best of the attempts.
	bestAttempt attempt = -1
	// retakeAttempt marks a column of retakes. It is above every attempt's number.
	retakeAttempt attempt = 10
)

var (
	attemptWords = regexp.MustCompile(`(?i)第\s*[1-9一二三四五六]\s*(次试跳|次|轮|遍|回|跳)|试跳\s*[1-9一二三]|^[1-6一二三]\s*[次跳]$|[①-⑥]|初测|补测|复测|重测|` +
		`(\b|_)((trial|attempt|try|round)[\s_#]*[1-9]|([1-6](st|nd|rd|th)|first|second|third)[\s_]*(trial|attempt|try|round)|retake|retest)\b|` +
		`\b(1st|2nd|3rd)\b|^t[1-6]$|最好|最佳|最优|最终|(\b|_)best\b`)
	// attemptDigit matches the 2 of 立定跳远2 or 立定跳远(2)(cm), but not the last digit of a distance, a decimal or 10米x4.
	attemptDigit = regexp.MustCompile(`(?:^|[^\d.*xX:/])([1-6一二三])\s*(?:\)|\(|$)`)

	// attemptSpellings has the ways to write attempts 1 to 3. Digits cover the later ones.
	attemptSpellings = [][]string{{"一", "①", "初测", "first"}, {"二", "②", "复测", "重测", "second", "retest"}, {"三", "③", "third"}}
)

// parseAttemptHeader parses a normalized header that names an attempt, such as 立定跳远2, 第一次 or "Trial 1 (cm)".
func (v *vocabulary) parseAttemptHeader(title string) (parsedHeader, bool) {
	if !mayNameAttempt(title) {
		return parsedHeader{}, false
	}
	at := attemptWords.FindStringIndex(title)
	if at == nil {
		if at = attemptDigit.FindStringSubmatchIndex(title); at == nil {
			return parsedHeader{}, false
		}
		at = at[2:]
	}
	h := parsedHeader{known: true}
	if rest := strings.TrimSpace(strings.ReplaceAll(title[:at[0]]+title[at[1]:], "()", "")); lookupKey(rest) != "" {
		h = v.parseHeader(rest)
	}
	// The 成绩 of 最好成绩 (best result) cannot mean a score. That of 最终成绩 (final result) can.
	mark := title[at[0]:at[1]]
	h.attempt, h.saysResult = attemptOfMark(mark), h.saysResult && mark == "最终"
	return h, h.known && h.field == ""
}

// mayNameAttempt spares most text the regular expressions. Every name in a roster is tried as a header.
func mayNameAttempt(title string) bool {
	if strings.ContainsAny(title, "123456第最初补复重一二三①②③④⑤⑥") {
		return len(title) < maxExcerpt && !looksLikeLongNumber(title)
	}
	lower := strings.ToLower(title)
	return len(title) < maxExcerpt && slices.ContainsFunc([]string{"best", "first", "second", "third", "reta", "rete", "tr", "attempt"},
		func(word string) bool { return strings.Contains(lower, word) })
}

// looksLikeLongNumber reports whether text ends in two digits, as a student number does and no attempt's header does.
func looksLikeLongNumber(text string) bool { return len(text) >= 2 && allDigits(text[len(text)-2:]) }

func attemptOfMark(mark string) attempt {
	mark = strings.ToLower(mark)
	if strings.Contains(mark, "最") || strings.Contains(mark, "best") {
		return bestAttempt
	}
	if strings.Contains(mark, "补测") || strings.Contains(mark, "retake") {
		return retakeAttempt
	}
	if i := strings.IndexFunc(mark, isDigit); i >= 0 {
		return attempt(mark[i] - '0')
	}
	for i, spellings := range attemptSpellings {
		if slices.ContainsFunc(spellings, func(word string) bool { return strings.Contains(mark, word) }) {
			return attempt(i + 1)
		}
	}
	return attempt(len(attemptSpellings) + 1)
}

// numbersAttempts reports whether a row under a header has 1, 2 and so on under an item's group title, and nothing
// under the columns that describe a student.
func numbersAttempts(columns []*column, row sheet.Row) bool {
	found := false
	for i, cell := range row.Cells {
		nextIsUntitled := i+1 >= len(columns) || columns[i+1].title == ""
		found = found || (cell.Text == "1" && row.Cell(i+1).Text == "2" && i < len(columns) && columns[i].known && nextIsUntitled)
	}
	return found && isBlankUnder(columns, row, nationalNoField, localNoField, nameField, sexField)
}

// isBlankUnder reports whether a row is blank in all the columns of the given fields.
func isBlankUnder(columns []*column, row sheet.Row, fields ...field) bool {
	return !slices.ContainsFunc(columns, func(c *column) bool { return c.isField(fields...) && row.Cell(c.index).Text != "" })
}

// attemptSuffix returns the end of a header for an error workbook, which says what attempt the column has.
func (f Formatter) attemptSuffix(c *column) string {
	switch {
	case c.attempt == 0 || c.items == nil:
		return ""
	case c.attempt == bestAttempt:
		return f.Localize("(最好)", "(best)")
	case c.attempt == retakeAttempt:
		return f.Localize("(补测)", "(retake)")
	}
	n := strconv.Itoa(int(c.attempt))
	return f.Localize("(第"+n+"次)", "(attempt "+n+")")
}
