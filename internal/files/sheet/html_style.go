package sheet

import (
	"regexp"
	"strings"
)

// htmlStyle is the part of an element's CSS that changes how its text is read.
type htmlStyle struct {
	hidden, struck bool
	// padWidth is the number of zeros in a number format such as 000000.
	padWidth uint8
}

func (s htmlStyle) with(other htmlStyle) htmlStyle {
	return htmlStyle{s.hidden || other.hidden, s.struck || other.struck, max(s.padWidth, other.padWidth)}
}

var (
	hiddenDeclaration = regexp.MustCompile(`(?i)(^|[\s;])(display\s*:\s*none|visibility\s*:\s*(hidden|collapse))`)
	padDeclaration    = regexp.MustCompile(`(?i)(?:mso-number-format|vnd\.ms-excel\.numberformat)\s*:\s*["']?(0{2,40})["']?\s*(;|$)`)
	cssComment        = regexp.MustCompile(`(?s)/\*.*?\*/|<!--|-->`)
	// cssAtRule matches a block such as @media print, whose rules do not apply on the screen.
	cssAtRule     = regexp.MustCompile(`@[^{};]*\{(?:[^{}]|\{[^{}]*\})*\}`)
	cssRule       = regexp.MustCompile(`([^{}]+)\{([^{}]*)\}`)
	classSelector = regexp.MustCompile(`^\s*(\w*\.[\w-]+)\s*$`)
)

func parseDeclarations(css string) htmlStyle {
	s := htmlStyle{hidden: hiddenDeclaration.MatchString(css), struck: strings.Contains(strings.ToLower(css), "line-through")}
	if m := padDeclaration.FindStringSubmatch(css); m != nil {
		s.padWidth = uint8(len(m[1]))
	}
	return s
}

// htmlStyles has a page's style rules. It knows only the selectors .class and tag.class, which are what exporters write.
type htmlStyles struct {
	bySelector map[string]htmlStyle
	// inline caches style attributes, because an exporter repeats the same few on every cell.
	inline map[string]htmlStyle
}

func (s *htmlStyles) addRules(css string) error {
	for _, rule := range cssRule.FindAllStringSubmatch(cssAtRule.ReplaceAllString(cssComment.ReplaceAllString(css, ""), ""), -1) {
		style := parseDeclarations(rule[2])
		for selector := range strings.SplitSeq(rule[1], ",") {
			if m := classSelector.FindStringSubmatch(selector); m != nil && style != (htmlStyle{}) {
				s.bySelector[strings.Clone(m[1])] = s.bySelector[m[1]].with(style)
			}
		}
	}
	if len(s.bySelector) > maxStyles {
		return refuse(TooLarge, "the page has more than the limit of %d style rules: %s", maxStyles, saveAsXLSXAdvice)
	}
	return nil
}

func (s *htmlStyles) ofClasses(tag string, classes []byte) (style htmlStyle) {
	if len(s.bySelector) > 0 {
		for class := range strings.FieldsSeq(string(classes)) {
			style = style.with(s.bySelector["."+class]).with(s.bySelector[tag+"."+class])
		}
	}
	return style
}

func (s *htmlStyles) ofAttribute(css []byte) htmlStyle {
	const maxCached, maxCachedBytes = 1000, 1000
	style, known := s.inline[string(css)]
	if !known {
		if style = parseDeclarations(string(css)); len(s.inline) < maxCached && len(css) <= maxCachedBytes {
			s.inline[string(css)] = style
		}
	}
	return style
}
