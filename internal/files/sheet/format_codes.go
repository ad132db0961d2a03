package sheet

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xuri/nfp"
)

// builtInFormats maps the ids of Excel's built-in number formats to equivalent format codes. It lists only the formats
// that change a number's meaning. Ids 27-36 and 50-58 depend on the locale, and follow Simplified Chinese here.
var builtInFormats = func() map[int]string {
	const accounting = `0;(0);"-"`
	codes := map[int]string{
		9: "0%", 10: "0.00%",
		18: "h:mm", 20: "h:mm", 32: "h:mm", 34: "h:mm", 55: "h:mm",
		19: "h:mm:ss", 21: "h:mm:ss", 33: "h:mm:ss", 35: "h:mm:ss", 46: "[h]:mm:ss", 56: "h:mm:ss",
		41: accounting, 42: accounting, 43: accounting, 44: accounting,
		45: "mm:ss", 47: "mm:ss.0",
	}
	for _, id := range []int{14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58} {
		codes[id] = "yyyy-mm-dd"
	}
	return codes
}()

// maxFormatCodeBytes has room for the 255 characters that Excel allows in a format code.
const maxFormatCodeBytes = 1 << 10

// parseNumberFormat parses a format code, such as 0.0"kg";[Red]-0.0;;@.
func parseNumberFormat(code string) *numberFormat {
	if len(code) > maxFormatCodeBytes {
		return unknownFormat(code)
	}
	masked, literals := maskLiterals(code)
	if masked == "" {
		return generalFormat
	}
	parser := nfp.NumberFormatParser()
	parsed := parser.Parse(masked)
	if len(parsed) == 0 {
		return unknownFormat(code)
	}
	f := &numberFormat{}
	for i, tokens := range parsed {
		s, ok := parseSection(tokens.Items, literals)
		switch {
		case !ok:
			return unknownFormat(code)
		case i == 3 || tokens.Type == nfp.TokenSectionText && i == len(parsed)-1:
			if !s.hasDigits() || s.prefix+s.suffix != "" {
				f.text = s
			}
			if i > 0 {
				continue
			}
		}
		f.numbers = append(f.numbers, s)
	}
	f.setDefaultConditions()
	return f
}

// formatPiece matches one piece of a format code: quoted text, an escaped or padding character, a bracket, a keyword,
// a fraction, or a single character.
var formatPiece = regexp.MustCompile(`(?is)"[^"]*"?|[\\!_*].|\[[^\]]*\]|general|g/通用格式|am/pm|a/p|上午/下午|e[+-]|[?#0]+/[?#\d]+|.`)

var whiteInFormat = regexp.MustCompile(`(?i)^\[?(white|白色|(color|颜色)2)\]?$`)

// firstMask starts a range of private-use characters. Each stands for one literal of a format code.
const firstMask = 0xE000

// maskLiterals replaces each literal of a format code with an escaped private-use character, and drops the padding.
// nfp needs this: it takes a digit, a point or a semicolon inside quotes for syntax, and loses some unquoted literals.
func maskLiterals(code string) (masked string, literals []string) {
	mask := func(literal string) string {
		literals = append(literals, literal)
		return `\` + string(rune(firstMask+len(literals)-1))
	}
	masked = formatPiece.ReplaceAllStringFunc(code, func(piece string) string {
		switch lower := strings.ToLower(piece); {
		case piece[0] == '"':
			return mask(strings.Trim(piece, `"`))
		case piece == "?":
			return "#"
		case len(piece) == 1 && strings.ContainsAny(lower, "0#.,%@;ymdhs"):
			return lower
		case utf8.RuneCountInString(piece) == 1:
			return mask(piece)
		case piece[0] == '\\', piece[0] == '!':
			return mask(piece[1:])
		case strings.HasPrefix(piece, "[$"): // A currency's name, which may be a unit, and a locale.
			name, _, _ := strings.Cut(piece[2:len(piece)-1], "-")
			return mask(name)
		case piece[0] == '[':
			return strings.ReplaceAll(lower, " ", "")
		case lower[0] == 'g':
			return "General"
		case lower[0] == 'e':
			return "E+"
		case strings.ContainsAny(piece[:1], "?#0"):
			return "?/?"
		}
		return ""
	})
	return masked, literals
}

// parseSection interprets the tokens of one section. It fails if it does not understand the section's condition.
func parseSection(tokens []nfp.Token, literals []string) (_ *section, ok bool) {
	s := &section{cell: Cell{Kind: Number}}
	var parts []formatPart
	var timeLetters []byte
	var seenDigit, isFreeForm bool
	for _, token := range tokens {
		switch first, _ := utf8.DecodeRuneInString(token.TValue); {
		case firstMask <= first && int(first) < firstMask+len(literals):
			parts = append(parts, formatPart{literal: literals[first-firstMask]})
		case token.TType == nfp.TokenTypeCondition && len(token.Parts) == 2:
			limit, err := strconv.ParseFloat(token.Parts[1].Token.TValue, 64)
			if err != nil {
				return nil, false
			}
			s.condition = condition{token.Parts[0].Token.TValue, limit}
		case token.TType == nfp.TokenTypeUnknown && strings.ContainsAny(token.TValue, "<=>"):
			return nil, false
		case token.TType == nfp.TokenTypeColor, token.TType == nfp.TokenTypeUnknown:
			s.isColoured, s.isWhite = true, whiteInFormat.MatchString(token.TValue)
		case token.TType == nfp.TokenTypeSwitchArgument:
			s.hasChineseNumerals = strings.EqualFold(token.TValue, "[DBNum1]")
		case token.TType == nfp.TokenTypeDateTimes, token.TType == nfp.TokenTypeElapsedDateTimes:
			if !seenDigit { // After a digit, letters are a unit, as in 0.00m.
				timeLetters = append(timeLetters, token.TValue...)
			}
			s.isElapsed = s.isElapsed || token.TType == nfp.TokenTypeElapsedDateTimes
			parts = append(parts, formatPart{literal: token.TValue})
		case token.TType == nfp.TokenTypePercent:
			s.cell.Format = Percent
		case token.TType == nfp.TokenTypeGeneral, token.TType == nfp.TokenTypeTextPlaceHolder,
			token.TType == nfp.TokenTypeExponential, token.TType == nfp.TokenTypeFraction, token.TType == nfp.TokenTypeDigitalPlaceHolder:
			seenDigit, isFreeForm = true, true
			parts = append(parts, formatPart{symbol: '0'})
		default:
			for _, symbol := range []byte(token.TValue) {
				if strings.IndexByte("0#.,", symbol) >= 0 {
					seenDigit = seenDigit || symbol == '0' || symbol == '#'
					parts = append(parts, formatPart{symbol: symbol})
				}
			}
		}
	}
	if timeLetters != nil {
		s.cell = Cell{Kind: Time, Format: timeFormat(string(timeLetters), s.isElapsed)}
	} else {
		s.setParts(parts, isFreeForm)
	}
	return s, true
}

func timeFormat(letters string, isElapsed bool) Format {
	has := func(wanted string) bool { return strings.ContainsAny(letters, wanted) }
	switch {
	case has("yd"), !has("hs") && !isElapsed:
		return Date
	case has("h") && has("s"):
		return HourMinuteSecond
	case has("h"):
		return HourMinute
	}
	return MinuteSecond
}

// formatPart is literal text, or one of the symbols 0, #, point and comma.
type formatPart struct {
	symbol  byte
	literal string
}

func (p formatPart) isDigit() bool { return p.symbol == '0' || p.symbol == '#' }

// setParts splits a section into its digits and the text around them. A free-form section, such as General or a
// fraction, shows any number in some way, so only the text around it matters.
func (s *section) setParts(parts []formatPart, isFreeForm bool) {
	var pending string // the literals since the last symbol
	commas, isGrouped := 0, false
	for _, part := range parts {
		switch {
		case part.symbol == 0:
			pending += part.literal
		case part.symbol == ',' && s.digits != nil:
			commas++
		case part.symbol == ',':
			pending += ","
		default:
			if s.digits == nil {
				s.prefix = pending
			} else if strings.TrimSpace(pending) != "" && !isFreeForm {
				s.digits, s.isExact = append(s.digits, formatPart{literal: pending}), true
			}
			if part.isDigit() && commas > 0 {
				commas, isGrouped = 0, true
			}
			s.digits, pending = append(s.digits, part), ""
		}
	}
	s.suffix, s.thousands = pending, commas
	if isFreeForm {
		s.digits = []formatPart{{symbol: '0'}}
	}
	// An affix with digits continues the number, so the number must have just the digits that are shown.
	s.isExact = s.isExact || !isFreeForm && strings.ContainsAny(s.prefix+s.suffix, "0123456789")
	if whole, fraction := s.countSymbols("0"); whole > 1 && whole <= 255 && fraction == 0 && !isGrouped {
		s.cell.PadWidth = uint8(whole)
	}
	if s.hasDigits() {
		s.cutSigns()
	}
}

// cutSigns removes currency symbols and the number's sign from the text around the digits, and notes the sign.
func (s *section) cutSigns() {
	isCurrency := func(r rune) bool { return unicode.Is(unicode.Sc, r) }
	prefix := strings.TrimSpace(strings.Join(strings.FieldsFunc(s.prefix, isCurrency), ""))
	suffix := strings.TrimSpace(strings.Join(strings.FieldsFunc(s.suffix, isCurrency), ""))
	switch {
	case prefix == "-", prefix == "−", prefix == "－", prefix == "负":
		s.hasMinus, prefix = true, ""
	case prefix == "+":
		prefix = ""
	case prefix == "" && suffix == "-":
		s.hasMinus, suffix = true, ""
	case prefix == "(" && strings.HasSuffix(suffix, ")"):
		s.hasBrackets, prefix, suffix = true, "", strings.TrimSuffix(suffix, ")")
	}
	s.prefix, s.suffix = prefix, suffix
}
