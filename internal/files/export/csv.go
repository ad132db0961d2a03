// Package export writes scorecards as the result CSV, as a scored workbook, or as a blank template.
// Everything is streamed, and no cell of users' text can run as a formula.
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
	// Write adds a live scorecard, which belongs to the school with that code.
	Write(card *fitness.Scorecard, school string) error
	// Close ends the file. It does not close the underlying writer.
	Close() error
}

// resultCSV has a line for each live result.
type resultCSV struct {
	out    *sheet.CSVWriter
	std    *fitness.Standard
	stored bool
	cells  []sheet.Cell
}

var (
	resultColumns = []string{"student_no", "item", "value", "score", "bonus", "band", "status"}
	// With these, the file is also a source for backfill.
	storedColumns = []string{"data_id", "version", "school", "grade", "class", "sex", "national_no", "local_no", "name"}
)

// NewScores returns a Writer of the result CSV for scorecards that are stored nowhere.
func NewScores(w io.Writer, std *fitness.Standard) (Writer, error) {
	out := sheet.NewCSVWriter(w)
	return &resultCSV{out: out, std: std}, out.WriteHeader(resultColumns...)
}

// NewResults returns a Writer of the result CSV with each result's id and version, and its student.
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
		w.cells = append(w.cells[:0],
			sheet.TextCell(card.Number()), sheet.TextCell(item.Code), number(r.Value, r.Status == fitness.Measured),
			number(r.Score, r.Scored()), number(r.Bonus, r.Scored()), sheet.TextCell(r.Band), sheet.TextCell(r.Status.String()),
		)
		if w.stored {
			w.cells = append(w.cells,
				integer(int64(card.ID.Result(r.Item))), integer(r.Version),
				sheet.TextCell(school), integer(int64(card.Grade)), sheet.TextCell(card.Class), sheet.TextCell(card.Sex.String()),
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

func number(value fitness.Hundredths, present bool) sheet.Cell {
	if !present {
		return sheet.Cell{}
	}
	return sheet.NumberCell(value.Float())
}

func integer(n int64) sheet.Cell { return sheet.TextCell(strconv.FormatInt(n, 10)) }
