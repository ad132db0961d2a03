package export

import (
	"context"
	"io"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/students/graduation"
)

// labelWidth is the width of a card's first column, in characters.
const labelWidth = 20

// WriteRegistrationCards writes a workbook that prints one card on each page, with a sheet for each class. The selection
// must have one school. items has every standard's items, because earlier years may have had another standard.
func WriteRegistrationCards(
	ctx context.Context, w io.Writer, selected *graduation.Selection, items map[fitness.ItemID]*fitness.Item, language intake.Language,
) error {
	book := cardBook{sheet.NewXLSXWriter(w), newGraduationWords(selected.Standard, language), selected.Standard, items}
	var class []graduation.Record
	for record, err := range selected.All(ctx) {
		if err != nil {
			return err
		}
		if len(class) == sheet.MaxFormPages || (len(class) > 0 && !sameClass(class[0].Card, record.Card)) {
			if err := book.writeClass(class); err != nil {
				return err
			}
			class = class[:0]
		}
		class = append(class, record)
	}
	if len(class) > 0 {
		if err := book.writeClass(class); err != nil {
			return err
		}
	}
	return book.out.Close()
}

func sameClass(a, b *fitness.Scorecard) bool { return a.Grade == b.Grade && a.Class == b.Class }

type cardBook struct {
	out *sheet.XLSXWriter
	graduationWords
	std   *fitness.Standard
	items map[fitness.ItemID]*fitness.Item
}

// writeClass writes a sheet. Its columns are those of the card that has the most years.
func (b cardBook) writeClass(class []graduation.Record) error {
	cards, mostYears := make([]registrationCard, len(class)), 0
	for i, record := range class {
		cards[i] = registrationCard{cardBook: b, Record: record, years: cardYears(record)}
		mostYears = max(mostYears, len(cards[i].years))
	}
	columns := []sheet.Column{{Width: labelWidth}}
	for range 2 * mostYears {
		columns = append(columns, sheet.Column{Width: float64(sheet.FormWidth-labelWidth) / float64(2*mostYears)})
	}
	if err := b.out.AddForm(b.grade(class[0].Card.Grade)+" "+class[0].Card.Class, columns...); err != nil {
		return err
	}
	for i, card := range cards {
		if i > 0 {
			b.out.EndPage()
		}
		card.years = append(card.years, make([]fitness.StageYear, mostYears-len(card.years))...)
		for _, row := range card.rows() {
			if err := b.out.WriteFormRow(max(row.minHeight, heightOf(row.cells, columns)), row.cells...); err != nil {
				return err
			}
		}
	}
	return nil
}

// cardYears returns a card's columns: the years so far, and then a blank year for each grade that is still to come.
func cardYears(record graduation.Record) []fitness.StageYear {
	if record.Stage == nil {
		card := record.Card
		return []fitness.StageYear{{AcademicYear: card.Date.AcademicYear(), Grade: card.Grade, Card: card, SchoolName: record.School.Name}}
	}
	years := record.Stage.Years
	for grade := years[len(years)-1].Grade + 1; grade <= record.Stage.LastGrade; grade++ {
		years = append(years, fitness.StageYear{Grade: grade})
	}
	return years
}

// heightOf estimates the points that a row's wrapped text needs. Spreadsheet programs do not fit a row to a merged cell.
func heightOf(cells []sheet.FormCell, columns []sheet.Column) float64 {
	const lineHeight, padding, firstWideRune = 12, 4, 0x2E80
	lines := 1
	for _, cell := range cells {
		var width, length float64
		for range max(cell.Span, 1) {
			width, columns = width+columns[0].Width, columns[1:]
		}
		for _, r := range cell.Text {
			if length += 0.85; r >= firstWideRune {
				length += 0.95
			}
		}
		lines = max(lines, int(length/width)+1)
	}
	return float64(lines*lineHeight + padding)
}
