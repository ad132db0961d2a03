package intake

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// visionWords are the words that name vision items. An item's code is its measure and its eye, as in sphere_left.
type visionWords struct {
	Eyes, Measures map[string]wordSet
	AnyAcuity      wordSet `yaml:"any_acuity"`
	Fillers        wordSet
}

func hasVisionItems(std *fitness.Standard) bool {
	return slices.ContainsFunc(std.Items, func(item fitness.Item) bool {
		measure, eye, _ := strings.Cut(item.Code, "_")
		return aliases.VisionItems.Measures[measure] != nil && aliases.VisionItems.Eyes[eye] != nil
	})
}

// visionHeader collects what the cells of a column's header say. Schools put the eye and the measure in either order,
// in one cell or in two rows.
type visionHeader struct {
	eye, measure string
	anyAcuity    bool
	// hasVisionRemark is set if a long remark is about eyesight. It may say that the acuity is with glasses.
	hasVisionRemark bool
}

// addTitle adds the words of one simplified header. It returns false if the header is about anything else.
func (h *visionHeader) addTitle(title string) bool {
	title = numbering.ReplaceAllString(title, "$1")
	if !h.addWords(bracketed.ReplaceAllString(title, " ")) {
		return false
	}
	for _, remark := range bracketed.FindAllString(title, -1) {
		withRemark, isAboutEyes := *h, aliases.Vision.occursIn(remark)
		switch {
		case withRemark.addWords(remark):
			*h = withRemark
		case describesOtherMeasurement(remark), len(tokenize(remark)) <= 4 && (isAboutEyes || aliases.Scores.occursIn(remark)):
			return false
		case isAboutEyes:
			h.hasVisionRemark = true
		}
	}
	return true
}

// addWords takes the longest known word first. It returns false at an unknown word, or at a second eye or measure.
func (h *visionHeader) addWords(text string) bool {
	words := &aliases.VisionItems
	set := func(field *string, value string) bool {
		agrees := value == "" || *field == "" || *field == value
		if value != "" {
			*field = value
		}
		return agrees
	}
	for parts := tokenize(text); len(parts) > 0; {
		var word, eye, measure string
		n := min(maxPhraseTokens, len(parts))
		for ; n > 0; n-- {
			word = strings.Join(parts[:n], "")
			if eye, measure = keyOfWord(words.Eyes, word), keyOfWord(words.Measures, word); eye != "" || measure != "" || words.AnyAcuity[word] || words.Fillers[word] {
				break
			}
		}
		if n == 0 || !set(&h.eye, eye) || !set(&h.measure, measure) {
			return false
		}
		h.anyAcuity, parts = h.anyAcuity || words.AnyAcuity[word], parts[n:]
	}
	return true
}

func keyOfWord(sets map[string]wordSet, word string) string {
	for key, set := range sets {
		if set[word] {
			return key
		}
	}
	return ""
}

// item returns the item that the header names, or nil.
func (h *visionHeader) item(std *fitness.Standard) *fitness.Item {
	measure := h.measure
	if measure == "" && h.anyAcuity && !h.hasVisionRemark {
		measure = "acuity"
	}
	if measure == "" || h.eye == "" {
		return nil
	}
	return std.ItemByCode(measure + "_" + h.eye)
}

// visionItem returns the vision item that one simplified header names, or nil.
func (v *vocabulary) visionItem(title string) *fitness.Item {
	var h visionHeader
	if !v.readsVision || !h.addTitle(title) {
		return nil
	}
	return h.item(v.std)
}

// readVisionColumn finds the vision item of a column from all the rows of its header. Any other column about eyesight
// becomes unknown, so that the teacher is told that it was not read.
func (v *vocabulary) readVisionColumn(c *column, header []sheet.Row) {
	var h visionHeader
	var titles []string
	isOther := false
	for _, row := range slices.Backward(header) {
		text := row.Cell(c.index).Text
		if normalize(text) == "" && titles != nil {
			text, _ = spanningHeader(row, c.index)
		}
		title := normalize(text)
		if title = simplify(title[:min(len(title), maxHeaderBytes)]); title == "" || (h.eye != "" && h.measure != "") {
			continue
		}
		withTitle := h
		if withTitle.addTitle(title) {
			h, titles = withTitle, slices.Insert(titles, 0, text)
			continue
		}
		if titles == nil {
			break // The lowest cell is no vision item, whatever is above it.
		}
		if aliases.Vision.occursIn(title) && len(tokenize(title)) <= maxPhraseTokens {
			isOther = true // As in 矫正 (corrected) or 串镜 above 左眼视力.
			break
		}
	}
	switch item := h.item(v.std); {
	case item != nil && !isOther && !c.saysScore:
		if !slices.Equal(c.items, []*fitness.Item{item}) {
			c.parsedHeader, c.title = parsedHeader{known: true, items: []*fitness.Item{item}}, excerpt(strings.Join(titles, " "))
		}
	case c.isVision, isOther && item != nil:
		c.parsedHeader = parsedHeader{}
	}
}

var belowValue = regexp.MustCompile(`^(?:(?:<|小于|低于|不足|不到|below|under)\s*([\d.,]+)|([\d.,]+)\s*以下)$`)

// saysBelowMin reports whether a cell, such as <3.0, says in words what 0 stands for in the item.
func saysBelowMin(cell sheet.Cell, item *fitness.Item) bool {
	if !item.ZeroBelowMin {
		return false
	}
	m := belowValue.FindStringSubmatch(strings.ToLower(valueText(cell)))
	return m != nil && slices.Contains(parseNumbers(m[1]+m[2]), item.Min.Float())
}
