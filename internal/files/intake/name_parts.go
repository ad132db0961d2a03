package intake

import (
	"slices"
	"strings"
	"unicode"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// namePart says which part of a student's name a column has.
type namePart uint8

const (
	familyName namePart = iota + 1
	givenName
)

// splitName is a name in two columns. The left column is read as the whole name, and the right one as blank.
type splitName struct {
	family, given *column
	// givenMayBeWhole is set if the given name's header, such as 名字 or "name", could also mean the whole name.
	givenMayBeWhole bool
}

// parseNamePart returns the part that a header names, or 0. These words are not in the vocabulary, because they mean a
// name only as a pair: "first" alone may be an attempt.
func parseNamePart(title string) namePart {
	title = normalize(title[:min(len(title), maxHeaderBytes)])
	for _, key := range []string{lookupKey(title), lookupKey(bracketed.ReplaceAllString(title, ""))} {
		for _, prefix := range aliases.NameParts.Prefixes {
			key = strings.TrimPrefix(key, prefix)
		}
		switch {
		case aliases.NameParts.Family[key]:
			return familyName
		case aliases.NameParts.Given[key]:
			return givenName
		}
	}
	return 0
}

// hasSplitName reports whether a row has the headers of a family name and a given name.
func hasSplitName(row sheet.Row) bool {
	has := func(part namePart) bool {
		return slices.ContainsFunc(row.Cells, func(cell sheet.Cell) bool { return parseNamePart(cell.Text) == part })
	}
	return has(familyName) && has(givenName)
}

// pairNameColumns makes a column of family names and a column of given names into the name field. If another column has
// the whole name, the two are not needed.
func pairNameColumns(columns []*column) {
	var name splitName
	var whole *column
	for _, c := range slices.Backward(columns) {
		switch part := parseNamePart(c.title); {
		case c.ignoreReason != ignoredUnknown && !c.isField(nameField):
		case c.isMapped() && c.isField(nameField):
			whole = c
		case c.isMapped():
		case part == familyName:
			name.family = c
		case part == givenName:
			name.given = c
		case c.isField(nameField):
			whole = c
		}
	}
	if name.family != nil && name.given == nil && whole != nil && !whole.isMapped() && aliases.NameParts.GivenOrWhole[lookupKey(whole.title)] {
		name.given, name.givenMayBeWhole, whole = whole, true, nil
	}
	if name.family == nil || name.given == nil {
		return
	}
	for _, c := range []*column{name.family, name.given} {
		if whole != nil {
			c.ignoreReason = ignoredUnneeded
		} else {
			c.parsedHeader, c.ignoreReason, c.splitName = parsedHeader{known: true, field: nameField}, "", &name
		}
	}
}

// isRightOfSplitName reports whether the column's part of the name is read with an earlier column.
func (c *column) isRightOfSplitName() bool {
	return c.splitName != nil && c.index == max(c.splitName.family.index, c.splitName.given.index)
}

// join returns a row's whole name. A Chinese, Japanese or Korean name has the family name first, and no space.
func (n *splitName) join(row sheet.Row) sheet.Cell {
	familyCell, givenCell := blankIfEmptyLink(row.Cell(n.family.index)), blankIfEmptyLink(row.Cell(n.given.index))
	for _, cell := range []sheet.Cell{familyCell, givenCell} {
		if cell.Kind == sheet.Error || cell.Kind == sheet.Time {
			return cell
		}
	}
	family, given := displayText(familyCell), displayText(givenCell)
	var name string
	switch isCJK := strings.ContainsFunc(family, isCJKLetter) && strings.ContainsFunc(given, isCJKLetter); {
	case n.givenMayBeWhole && given != family && isCJK && strings.HasPrefix(given, family),
		n.givenMayBeWhole && (strings.HasSuffix(given, " "+family) || strings.HasPrefix(given, family+" ") || strings.HasPrefix(given, family+",")):
		name = given
	case isCJK:
		name = family + given
	default:
		name = strings.TrimSpace(given + " " + family)
	}
	cell := sheet.TextCell(name)
	cell.Struck = familyCell.Struck || givenCell.Struck
	return cell
}

func isCJKLetter(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
