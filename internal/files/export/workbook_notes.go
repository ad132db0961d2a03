package export

import (
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// addNoteColumns adds the details of a student's excuse, which an import reads, and the results before retakes, which it
// does not.
func (book *workbook) addNoteColumns(std *fitness.Standard) {
	titles := book.formatter.ExcuseTitles()
	for i, title := range titles {
		book.columns = append(book.columns, column{title: title, isText: true, cell: func(card *fitness.Scorecard, _ string) sheet.Cell {
			details := sharedDetails(card)
			return sheet.TextCell([]string{details.Reason, details.Certificate, details.ApprovedBy}[i])
		}})
	}
	book.columns = append(book.columns, column{
		title: book.formatter.Localize("补测前成绩", "Before retakes"), isText: true,
		cell: func(card *fitness.Scorecard, _ string) sheet.Cell {
			return sheet.TextCell(book.firstResults(std, card))
		},
	})
}

// sharedDetails returns the details that all of a scorecard's exemptions and deferrals have. An import would give any
// other detail to the wrong results.
func sharedDetails(card *fitness.Scorecard) (shared fitness.ExcuseDetails) {
	ifEqual := func(a, b string) string {
		if a != b {
			return ""
		}
		return a
	}
	seen := false
	for _, r := range card.Results {
		if !r.Status.Excused() {
			continue
		}
		d := r.Excuse.Details()
		if seen {
			d.Reason, d.Certificate, d.ApprovedBy = ifEqual(d.Reason, shared.Reason), ifEqual(d.Certificate, shared.Certificate), ifEqual(d.ApprovedBy, shared.ApprovedBy)
		}
		shared, seen = d, true
	}
	return shared
}

// resultCell returns an item's cell. It has the reason too, if the student's reasons differ.
func (book *workbook) resultCell(card *fitness.Scorecard, item *fitness.Item) sheet.Cell {
	r := card.Result(item.ID).Reading()
	if reason := r.Excuse.Details().Reason; reason != "" && reason != sharedDetails(card).Reason {
		return book.formatter.MarkWithReason(r)
	}
	return book.formatter.ResultCell(item, r)
}

func (book *workbook) firstResults(std *fitness.Standard, card *fitness.Scorecard) string {
	var texts []string
	for _, r := range card.Results {
		if item := std.Item(r.Item); item != nil && r.Reading().Retaken() {
			texts = append(texts, book.formatter.ItemName(item)+book.formatter.Localize("：", ": ")+book.formatter.ResultCell(item, r.Reading().First()).Text)
		}
	}
	return strings.Join(texts, book.formatter.Localize("；", "; "))
}
