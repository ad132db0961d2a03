package intake

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

// heading is what a column's header says.
type heading struct {
	// known is false when the header has words of unknown meaning, as in 父亲身高.
	known bool
	field field
	weak  bool
	// items has several entries for a column that holds the girls' and the boys' event.
	items         []*fitness.Item
	units         []string
	score, result bool
}

// maxHeader is the length in bytes beyond which a header's text is taken for instructions.
const maxHeader = 400

var (
	numbering = regexp.MustCompile(`^\d{1,2}[.、]\s*([^\d\s])`)
	bracketed = regexp.MustCompile(`\([^()]*(\)|$)`)
	// A remark also begins at a line break or a colon, or at a space in Chinese.
	remarkBreak = regexp.MustCompile(`[()\r\n,;:]|\p{Han}\s|\s-\s`)
	instruction = regexp.MustCompile(strings.Join(aliases.Instructions, "|"))
	// A distance or a duration that is not the item's own, as in 耐力跑(1500米) or 跳绳(30秒).
	otherMeasure = regexp.MustCompile(`(?i)^\s*([次个]/)?([1-9]\d*|半|两|二|三|三十)\s*(米|m|met(er|re)s?|秒钟?|s|sec(ond)?s?|分钟|min(ute)?s?)跑?(/[次个])?\s*$`)
	// The marks that a score is out of, as in 仰卧起坐(满分100).
	fullMarks = regexp.MustCompile(`(?i)^\s*((满分|out of|/)\s*\d+\s*分?|\d\d+\s*分制?)\s*$`)
)

// heading reads one header: a name, then remarks. The name must be known in full; an unknown remark is an instruction.
func (v *vocabulary) heading(title string) heading {
	title = fold(title)
	title = title[:min(len(title), maxHeader)]
	if h, ok := v.itemHeading(title); ok {
		return h
	}
	title = numbering.ReplaceAllString(title, "$1")
	name := bracketed.ReplaceAllString(title, " ")
	if at := instruction.FindStringIndex(name); at != nil && at[0] > 0 {
		name = name[:at[0]]
	}
	remarks := bracketed.FindAllString(title, -1)
	words, known := v.split(name)
	if !known {
		// The name is the longest known text before a break, since a line break may also fall within it.
		for _, at := range slices.Backward(remarkBreak.FindAllStringIndex(name, 8)) {
			if words, known = v.split(name[:at[1]]); known {
				remarks = append(remarks, name[at[1]:])
				break
			}
		}
	}
	h := heading{known: known}
	for _, w := range words {
		h.add(w)
	}
	for _, remark := range remarks {
		v.addRemark(&h, remark)
	}
	if len(words) == 0 && h.units == nil && !h.score && !h.result && h.items == nil {
		h.known = false
	}
	return h
}

// itemHeading matches a header that is exactly an item's code or name, whatever words that is made of, with or without a unit.
func (v *vocabulary) itemHeading(title string) (heading, bool) {
	named := func(name string) []*fitness.Item {
		if item := v.std.ItemByCode(strings.TrimSpace(name)); item != nil {
			return []*fitness.Item{item}
		}
		return v.words[key(name)].items
	}
	var h heading
	if at := strings.LastIndexByte(title, '('); at > 0 && v.words[key(title[at:])].unit != "" && named(title[:at]) != nil {
		h.add(word{items: named(title[:at])})
		h.add(v.words[key(title[at:])])
	} else {
		h.add(word{items: named(title)})
	}
	h.known = h.items != nil
	return h, h.known
}

func (v *vocabulary) addRemark(h *heading, remark string) {
	for part := range strings.FieldsFuncSeq(remark, func(r rune) bool { return strings.ContainsRune("()\r\n,;:、", r) }) {
		words, known := v.split(part)
		switch {
		case !known && (otherMeasure.MatchString(part) || isOthers(part)):
			h.known = false
		case h.field != "":
		case !known && fullMarks.MatchString(part):
			h.score = true
		case len(words) == 1 && words[0].items != nil && containsAll(h.items, words[0].items):
			h.items = words[0].items // 耐力跑(800米)
		default:
			for _, w := range words {
				h.add(w)
			}
		}
	}
}

// isOthers reports whether a short remark says that the column is another time's, another person's or another exercise's.
func isOthers(remark string) bool {
	return len(atoms(remark)) <= 4 && aliases.Others.within(remark) && !instruction.MatchString(remark)
}

func containsAll(items, some []*fitness.Item) bool {
	return !slices.ContainsFunc(some, func(item *fitness.Item) bool { return !slices.Contains(items, item) })
}

func (h *heading) add(w word) {
	switch {
	case w.field == gradeNumber && h.items != nil:
		h.score = true // "50m grade"
	case w.field != "" && (h.items != nil || (h.field != "" && h.field != w.field)), w.items != nil && h.field != "":
		h.known = false
	case w.field != "":
		h.field, h.weak = w.field, w.weak
	case w.items != nil && h.items != nil && containsAll(w.items, h.items): // 800米耐力跑
	case w.score && len(h.items) == 1 && w.unit == key(h.items[0].Unit): // an item that is measured in points
		return
	default:
		for _, item := range w.items {
			h.score = h.score || item.Derived()
			if !slices.Contains(h.items, item) {
				h.items = append(slices.Clip(h.items), item)
			}
		}
	}
	if w.unit != "" && !w.score {
		// In "height in cm" the first word is no unit.
		h.units = append(slices.DeleteFunc(h.units, func(unit string) bool { return unit == "in" }), w.unit)
	}
	h.score, h.result = h.score || w.score, h.result || w.result
}

// names reports whether the header says what its column holds, and does not merely qualify another.
func (h heading) names() bool { return h.known && (h.field != "" || h.items != nil) }

// under combines a header with the one above it.
func (h heading) under(upper heading) heading {
	if !upper.known || (h.field != "" && h.known) {
		return h
	}
	if !h.names() {
		h.field, h.weak, h.items = upper.field, upper.weak, upper.items
	} else if upper.names() {
		return h
	}
	h.known, h.score, h.result = true, h.score || upper.score, h.result || upper.result
	if h.units == nil {
		h.units = upper.units
	}
	return h
}
