package intake

import (
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func parseSexWord(text string) (fitness.Sex, bool) {
	if n, ok := parseWholeNumber(normalize(text)); ok {
		return fitness.Sex(n), n == 1 || n == 2
	}
	switch k := lookupKey(text); {
	case aliases.Male[k]:
		return fitness.Male, true
	case aliases.Female[k]:
		return fitness.Female, true
	}
	return 0, false
}

// ParseSex parses the sex option: 1, 男 or M for male, and 2, 女 or F for female.
func ParseSex(text string) (fitness.Sex, error) {
	if sex, ok := parseSexWord(text); ok {
		return sex, nil
	}
	return 0, apperr.InvalidField("sex", "must be M or F")
}

// parseSexCodes parses a legend in a header, such as 性别(0女1男), "sex (0 female, 1 male)". It pairs the numbers with
// the words in order.
func parseSexCodes(title string) map[int]fitness.Sex {
	var codes []int
	var sexes []fitness.Sex
	for _, token := range tokenize(normalize(title)) {
		if n, ok := parseWholeNumber(token); ok {
			codes = append(codes, n)
		} else if sex, ok := parseSexWord(token); ok {
			sexes = append(sexes, sex)
		}
	}
	if len(codes) != 2 || len(sexes) != 2 || sexes[0] == sexes[1] {
		return nil
	}
	return map[int]fitness.Sex{codes[0]: sexes[0], codes[1]: sexes[1]}
}

// parseSex parses a cell of a sex column. It returns 0 and no problem for a blank cell.
func (c *column) parseSex(text string) (fitness.Sex, *Problem) {
	n, isNumber := parseWholeNumber(text)
	sex, ok := parseSexWord(text)
	switch {
	case text == "":
		return 0, nil
	case isNumber && c.sexCodes != nil:
		sex, ok = c.sexCodes[n]
	case isNumber && n <= 1 && c.stats.sexZeros > c.stats.sexTwos:
		return 0, newProblem("AMBIGUOUS_SEX")
	}
	if !ok {
		return 0, newProblem("BAD_SEX")
	}
	return sex, nil
}
