package sheet

import (
	"regexp"
	"strings"
)

// builtInFormats maps the ids of Excel's built-in number formats to equivalent format codes. It lists only the formats
// that change a number's meaning. Ids 27-36 and 50-58 depend on the locale, and follow Simplified Chinese here.
var builtInFormats = func() map[int]string {
	codes := map[int]string{
		9: "0%", 10: "0.00%",
		18: "h:mm", 20: "h:mm", 32: "h:mm", 34: "h:mm", 55: "h:mm",
		19: "h:mm:ss", 21: "h:mm:ss", 33: "h:mm:ss", 35: "h:mm:ss", 46: "h:mm:ss", 56: "h:mm:ss",
		45: "mm:ss", 47: "mm:ss.0",
	}
	for _, id := range []int{14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58} {
		codes[id] = "yyyy-mm-dd"
	}
	return codes
}()

// formatDecoration matches the parts of a format code that do not affect the number's meaning: literal text, colours,
// conditions and the locale. It does not match elapsed time such as [h].
var formatDecoration = regexp.MustCompile(`"[^"]*"|[\\_*!].|\[[^hms\]][^\]]*\]|\[magenta\]|general|g/通用格式|am/pm|a/p|e[+-]`)

// cellForFormat returns the Kind, Format and PadWidth of a number with the given format code, as a Cell without Text.
func cellForFormat(code string) Cell {
	code = strings.ToLower(code)
	tokens, _, _ := strings.Cut(formatDecoration.ReplaceAllString(code, ""), ";")
	has := func(letters string) bool { return strings.ContainsAny(tokens, letters) }
	switch {
	case has("#?") && !has("%"):
		return Cell{Kind: Number}
	case has("yd"), has("m") && !has("hs0#["):
		return Cell{Kind: Time, Format: Date}
	case has("h") && has("s"):
		return Cell{Kind: Time, Format: HourMinuteSecond}
	case has("h"):
		return Cell{Kind: Time, Format: HourMinute}
	case has("s"), has("m") && has("["):
		return Cell{Kind: Time, Format: MinuteSecond}
	case has("%"):
		return Cell{Kind: Number, Format: Percent}
	case len(tokens) > 1 && len(tokens) <= 255 && strings.Trim(tokens, "0") == "" && strings.Contains(code, tokens):
		return Cell{Kind: Number, PadWidth: uint8(len(tokens))}
	}
	return Cell{Kind: Number}
}
