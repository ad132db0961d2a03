package intake

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// scale is a header's claim that the column counts in steps other than a whole unit, as in 50米跑(0.1秒). The same words
// often give only the precision, so the column's values decide whether the scale applies.
type scale struct {
	// step is the value of 1 in the item's unit. It is 0 if the header has no scale.
	step float64
	// stated is set if the header's words cannot mean a precision.
	stated  bool
	applies bool
	// These count the column's numbers by which reading puts them in the item's range.
	onlyScaled, onlyPlain, either int
}

const (
	scaleUnit = `(?:秒钟?|厘米|公分|千克|公斤|毫升|[米升斤]|(?:seconds?|secs?|s|cm|kg|ml|m|l)\b)`
	quantity  = `\d+(?:(?:[.'":分秒米]|\s*min\s*)\d+){0,2}(?:\s*(?:` + scaleUnit + `|"))?`
)

var (
	// scaleNotation matches a scale. Its groups are the character before it, a fraction, the fraction's unit, a multiple
	// of a small unit, that unit, a word for milliseconds, and the number that the values were multiplied by.
	scaleNotation = regexp.MustCompile(`(?i)(^|[^\d.])(?:` +
		`(0\.0{0,2}1|1/10{1,3}(?:ths?)?|[十百千]分之一|百分(?:之1)?|tenths?|hundredths?|thousandths?)\s*(?:of\s+)?(?:a\s+)?(?:(` + scaleUnit + `)|(?:\)|$))` +
		`|[x*]?\s*(10{1,2}|[十百])\s*(毫升|毫秒|克|(?:ml|cc|ms|g)\b)` +
		`|(毫秒|\bms\b|\bmillisec(?:ond)?s?\b)` +
		`|\(\s*(?:秒|厘米|千克|公斤|cm|kg|s)?\s*(?:[x*]|乘以?|放大|扩大)\s*(10{1,3})\s*倍?\s*\))`)
	// scaleExample matches an example such as 7.5秒填75, "enter 7.5 s as 75".
	scaleExample = regexp.MustCompile(`(?i)(` + quantity + `)\s*,?\s*[请则应就]?(?:[填记写录输][写录入]?[为成作]?|表示|代表|即为?|=|->|→|as|means|for|is)\s*:?\s*(` + quantity + `)`)
	// precisionWords mark a step that is only a precision, as in 精确到0.1秒, "to the nearest 0.1 s".
	precisionWords = regexp.MustCompile(`(?i)精确|精度|保留|nearest|precision|accura`)
	statedWords    = regexp.MustCompile(`(?i)单位|\bunits?\b|\bin\s`)
)

// withoutScale returns a normalized header without its scale, and whether it had one.
func withoutScale(title string) (string, bool) {
	// Every name and number in a roster is tried as a header, and this spares them the regular expression.
	if !strings.ContainsAny(title, "./( _分毫克") && !strings.HasSuffix(title, "ml") {
		return title, false
	}
	m := scaleNotation.FindStringSubmatchIndex(title)
	if m == nil {
		return title, false
	}
	removed, rest := title[m[3]:m[1]], title[m[1]:]
	if strings.Count(removed, ")") > strings.Count(removed, "(") {
		rest = ")" + rest
	}
	return title[:m[3]] + " " + rest, true
}

// readScale finds the scale in a result column's header.
func (c *column) readScale() {
	item, title := c.items[0], simplify(normalize(c.title))
	if item.Unit == "count" {
		return
	}
	if m := scaleExample.FindStringSubmatch(title); m != nil {
		if !c.readExample(m[1], m[2]) {
			c.readExample(m[2], m[1])
		}
	} else if m := scaleNotation.FindStringSubmatch(title); m != nil && !precisionWords.MatchString(title) {
		size := func(unit string) float64 {
			if unit == "" {
				return c.unitSize(item)
			} else if unit == "毫秒" || strings.EqualFold(unit, "ms") {
				return unitSize("s", item.Unit) / 1000
			}
			return unitSize(lookupKey(unit), item.Unit)
		}
		switch {
		case m[2] != "":
			c.scale = scale{step: size(m[3]) / powerOfTen(m[2]), stated: statedWords.MatchString(title)}
		case m[4] != "":
			c.scale = scale{step: size(m[5]) * powerOfTen(m[4]), stated: true}
		case m[6] != "":
			c.scale = scale{step: size("ms"), stated: true}
		default:
			c.scale = scale{step: size("") / powerOfTen(m[7]), stated: true}
		}
	}
	if math.Abs(c.scale.step/c.unitSize(item)-1) < 1e-9 {
		c.scale = scale{}
	}
}

// powerOfTen returns the 10, 100 or 1000 that a fraction or a multiple names.
func powerOfTen(text string) float64 {
	for i, words := range [][2]string{{"十", "ten"}, {"百", "hundred"}, {"千", "thousand"}} {
		if strings.HasPrefix(text, words[0]) || strings.HasPrefix(strings.ToLower(text), words[1]) {
			return math.Pow10(i + 1)
		}
	}
	return math.Pow10(strings.Count(text, "0"))
}

// readExample works out how the column is written from one value and the number that stands for it. It returns false
// if no rule connects the two.
func (c *column) readExample(meant, typed string) bool {
	n, err := strconv.ParseFloat(typed, 64)
	value, p := (&column{}).parseValue(sheet.TextCell(meant), c.items[0])
	if err != nil || n <= 0 || (p != nil && !p.Warning) {
		return false
	}
	equals := func(other float64, ok bool) bool { return ok && math.Abs(other-value.Float()) < 1e-6 }
	step := math.Pow10(int(math.Round(math.Log10(value.Float() / n))))
	switch {
	case IsRun(c.items[0]) && equals(n, true):
		c.units = []string{"s"}
	case IsRun(c.items[0]) && (equals(fromMMSS(n)) || equals(fromDotted(n))):
		c.units = []string{"mmss"}
	case value > 0 && equals(n*step, true):
		c.scale = scale{step: step, stated: true}
	default:
		return false
	}
	return true
}

// observeScale counts one number of a column that has a scale. fits reports whether a value is in the item's range.
func (c *column) observeScale(n float64, fits func(float64) bool) {
	s := &c.scale
	scaled, plain := fits(n*s.step) && !s.isTooFine(n), fits(n*c.unitSize(c.items[0]))
	if c.isRunColumn() {
		plain = plain || n < 60
	}
	countIf(&s.onlyScaled, scaled && !plain)
	countIf(&s.onlyPlain, plain && !scaled)
	countIf(&s.either, scaled && plain && n != 0)
}

// isTooFine reports whether n has decimals although the scale exists to avoid them.
func (s scale) isTooFine(n float64) bool { return s.step < 1 && n != math.Trunc(n) }

// decideScale chooses whether the column's scale applies. It returns a problem if both readings are plausible.
func (t *table) decideScale(c *column, opts Options) *Problem {
	s := &c.scale
	switch {
	case s.stated && (s.onlyPlain == 0 || t.isErrorWorkbook()),
		// A few numbers that are too large may be typing errors, and do not decide for the others.
		s.onlyScaled > s.onlyPlain && (s.stated || s.onlyScaled*4 >= c.stats.numbers):
		s.applies, c.units = true, []string{lookupKey(c.items[0].Unit)}
		c.stats.metreLike = 0
		if c.isRunColumn() {
			c.raceTimeFormat = Seconds
		}
	case s.either > 0 && (s.onlyPlain <= s.onlyScaled || (s.stated && s.onlyPlain <= s.either)):
		return c.locate(newProblem("SCALE_UNCLEAR", "step", c.scaleName(), "unit", c.items[0].Unit), "")
	default:
		*s = scale{}
		return t.decideColumn(c, opts)
	}
	return nil
}

// scaleName returns the column's step with its unit, such as "0.1 s".
func (c *column) scaleName() string {
	return strconv.FormatFloat(c.scale.step, 'g', 6, 64) + " " + c.items[0].Unit
}

// scaleTitle returns a remark that states the column's scale, for an error workbook's header.
func (c *column) scaleTitle() string {
	item := c.items[0]
	// The example is the largest round number of steps in the item's range.
	steps := math.Pow10(int(math.Log10(item.Max.Float() / c.scale.step)))
	steps *= math.Floor(item.Max.Float()/c.scale.step/steps + 1e-9)
	return "(" + strconv.FormatFloat(steps*c.scale.step, 'g', 6, 64) + item.Unit + "=" + strconv.FormatFloat(steps, 'f', -1, 64) + ")"
}

// applyScale converts a plain number to the item's unit. A cell with a unit of its own is left as it is.
func (c *column) applyScale(cell sheet.Cell, item *fitness.Item) (sheet.Cell, *Problem) {
	n, isPlain := plainNumber(cell)
	switch {
	case !isPlain || cell.Format != sheet.General:
		return cell, nil
	case c.scale.isTooFine(n):
		return cell, newProblem("NOT_IN_SCALE", "step", c.scaleName())
	}
	value, ok := inItemRange(n*c.scale.step, item)
	if !ok {
		return cell, newProblem("OUT_OF_SCALED_RANGE", "step", c.scaleName(), "item", item.Code, "min", item.Min, "max", item.Max, "unit", item.Unit)
	}
	return sheet.NumberCell(value.Float()), nil
}
