package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

// A remark marks items that have no cell of their own, and an absence scores 0. So a remark that may be about other
// items than the row's blank ones marks nothing.

// itemsOfRemark returns the student's required items that the table has a column for, because a sheet of one event says
// nothing about the others. A list without any such column is about the whole test. The result is empty if the remark
// may mean something else.
func (r *rowReader) itemsOfRemark(c *column, text, cause string) []*fitness.Item {
	required, inTable := r.file.std.Required(r.row.Sex, r.row.Grade), r.table.items()
	switch {
	case c.hasUnclearItems, r.file.vocabulary.limitsMark(cause):
		return nil
	case inTable != nil:
		return slices.DeleteFunc(required, func(item *fitness.Item) bool { return !slices.Contains(inTable, item) })
	case c.isRemarks && aliases.Excuses.Vague[lookupKey(strings.Replace(oneLine(text), cause, "", 1))]:
		return nil
	}
	return required
}

// limitsMark reports whether the text beside a mark may say which items it is for, as in 免测(引体向上), or that it does
// not hold now.
func (v *vocabulary) limitsMark(cause string) bool {
	return cause != "" && (v.itemInTitle(cause) != "" || aliases.Excuses.Limits.occursIn(cause) || isAboutVision(simplify(normalize(cause))))
}

// decideRemarkItems finds the columns of remarks that may be about only some items, or about items that are not read.
func (t *table) decideRemarkItems() {
	isList := t.items() == nil
	isUnclear := slices.ContainsFunc(t.columns, func(c *column) bool {
		namesItems := c.ignoreReason == ignoredUnknown && c.stats.filled > 0 && aliases.Excuses.Items.occursIn(c.title)
		return (namesItems && (isList || statusesIn(c.title) != nil)) || (isList && c.mayHaveUnreadResults())
	})
	for _, c := range t.keptColumns {
		c.hasUnclearItems = c.isField(remarkField) && (isUnclear || t.isRepeatedPerItem(c))
	}
}

// mayHaveUnreadResults reports whether a column that is not read may be that of a test, such as vision or the shot put.
func (c *column) mayHaveUnreadResults() bool {
	return c.isVision || (c.items != nil && !c.items[0].Derived()) || (c.ignoreReason == ignoredUnknown && c.stats.resultLike > 0)
}

// isRepeatedPerItem reports whether another column has the same title, with results between the two.
func (t *table) isRepeatedPerItem(c *column) bool {
	return slices.ContainsFunc(t.keptColumns, func(other *column) bool {
		between := t.keptColumns[min(c.keptIndex, other.keptIndex):max(c.keptIndex, other.keptIndex)]
		return other.title == c.title && slices.ContainsFunc(between, (*column).isResultColumn)
	})
}
