// Package export writes scorecards as a result CSV, a scored workbook or a blank template. All output is streamed, and
// text from users is never written as a formula.
package export

import (
	"io"
	"slices"
	"strconv"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Writer writes scorecards to one file.
type Writer interface {
	// Write adds a live scorecard. school is the code of the scorecard's school.
	Write(card *fitness.Scorecard, school string) error
	// Close finishes the file. It does not close the underlying writer.
	Close() error
}

// resultCSV writes one line for each live result.
type resultCSV struct {
	out    *sheet.CSVWriter
	std    *fitness.Standard
	stored bool
	cells  []sheet.Cell
}

var (
	resultColumns = []string{"student_no", "item", "value", "score", "bonus", "band", "status"}
	// storedColumns follow resultColumns in an export of stored results. Backfill needs them to load the file.
	storedColumns = []string{"data_id", "version", "school", "grade", "class", "sex", "national_no", "local_no", "name"}
)

// NewScores returns a Writer of the result CSV for scorecards that were scored but not stored, and so have no ids.
func NewScores(w io.Writer, std *fitness.Standard) (Writer, error) {
	out := sheet.NewCSVWriter(w)
	return &resultCSV{out: out, std: std}, out.WriteHeader(resultColumns...)
}

// NewResults returns a Writer of the result CSV for stored scorecards. Each line also has the result's id and version,
// and the student's details.
func NewResults(w io.Writer, std *fitness.Standard) (Writer, error) {
	out := sheet.NewCSVWriter(w)
	return &resultCSV{out: out, std: std, stored: true}, out.WriteHeader(slices.Concat(resultColumns, storedColumns)...)
}

func (w *resultCSV) Write(card *fitness.Scorecard, school string) error {
	for _, r := range card.Results {
		item := w.std.Item(r.Item)
		if !r.Live() || item == nil {
			continue
		}
		if w.stored && w.std.NotApplicable(card, r) {
			r.Band = fitness.BandNotApplicable
		}
		w.cells = append(w.cells[:0],
			sheet.TextCell(card.Number()), sheet.TextCell(item.Code), optionalNumber(r.Value, r.Status == fitness.Measured),
			optionalNumber(r.Score, r.Scored()), optionalNumber(r.Bonus, r.Scored()), sheet.TextCell(r.Band), sheet.TextCell(r.Status.String()),
		)
		if w.stored {
			w.cells = append(w.cells,
				integerText(int64(card.ID.Result(r.Item))), integerText(r.Version),
				sheet.TextCell(school), integerText(int64(card.Grade)), sheet.TextCell(card.Class), sheet.TextCell(card.Sex.String()),
				sheet.TextCell(card.NationalNo), sheet.TextCell(card.LocalNo), sheet.TextCell(card.Name),
			)
		}
		if err := w.out.WriteRow(w.cells...); err != nil {
			return err
		}
	}
	return nil
}

func (w *resultCSV) Close() error { return w.out.Close() }

func optionalNumber(value fitness.Hundredths, present bool) sheet.Cell {
	if !present {
		return sheet.Cell{}
	}
	return sheet.NumberCell(value.Float())
}

func integerText(n int64) sheet.Cell { return sheet.TextCell(strconv.FormatInt(n, 10)) }
