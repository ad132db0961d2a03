// Package people invites the people in a spreadsheet, and writes their links to another.
package people

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// MaxFileBytes is the size of the largest file of people.
const MaxFileBytes = 512 << 10

// A file is read within one call, so its limits are far below those of an import.
var limits = sheet.Limits{UnpackedBytes: 16 << 20, SharedStringBytes: 4 << 20, Sheets: 100, Rows: 2 * accounts.MaxBatch}

// Catalog finds the schools and students that rows name.
type Catalog interface {
	Schools(ctx context.Context, filter fitness.School, after fitness.SchoolID, limit int) ([]fitness.School, error)
	StudentsByNumber(ctx context.Context, school fitness.SchoolID, national, local []string) ([]fitness.Student, error)
}

// Inviter invites people from files.
type Inviter struct {
	Catalog  Catalog
	Accounts *accounts.Service
}

// Options say how a file is read and its people are invited.
type Options struct {
	accounts.BatchOptions
	// Role and School are for the rows that name none.
	Role   scope.Role
	School fitness.SchoolID
}

// Row is one person of a file, and what became of them.
type Row struct {
	Sheet  string
	Number int
	// StudentNo is the student's number as the row gives it.
	StudentNo string
	accounts.Outcome
}

// Invite invites the people of a file, except those whose rows have a problem.
func (v *Inviter) Invite(ctx context.Context, caller accounts.Caller, content []byte, opts Options) ([]Row, error) {
	if err := caller.Require(scope.ManagePeople); err != nil {
		return nil, err
	}
	lines, err := readFile(content)
	if err != nil {
		return nil, err
	}
	r, err := newResolver(ctx, v.Catalog, caller.Scope, opts)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(lines))
	var invitees []accounts.Invitee
	var invited []*Row
	for i := range lines {
		invitee, err := r.invitee(ctx, &lines[i])
		if err != nil && !accounts.IsRefusal(err) {
			return nil, err
		}
		rows[i] = Row{Sheet: lines[i].sheet, Number: lines[i].Number, StudentNo: lines[i].text(studentNoField)}
		if rows[i].Login, rows[i].Name, rows[i].Err = invitee.Login, invitee.Name, err; err == nil {
			invitees, invited = append(invitees, invitee), append(invited, &rows[i])
		}
	}
	outcomes, err := v.Accounts.InviteAll(ctx, caller, invitees, opts.BatchOptions)
	if err != nil {
		return nil, err
	}
	for i, outcome := range outcomes {
		invited[i].Outcome = outcome
	}
	return rows, nil
}

// A line is a row below a header.
type line struct {
	sheet.Row
	*layout
	sheet string
	// err is the first problem that reading a cell found.
	err error
}

func readFile(content []byte) ([]line, error) {
	if len(content) > MaxFileBytes {
		return nil, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "a file of people can have at most %d KiB", MaxFileBytes>>10)
	}
	lines, err := readBook(content, "")
	if refusal, ok := errors.AsType[*sheet.RefusalError](err); ok && refusal.Reason == sheet.Encoding {
		lines, err = readBook(content, "gb18030") // this is how Excel saves CSV on Chinese Windows
	}
	if problem := intake.FileProblem(err); problem != nil {
		return nil, apperr.FieldError(problem.Code, "content", "%s", problem.Message)
	}
	if err == nil && len(lines) == 0 {
		err = apperr.FieldError("NO_PEOPLE", "content", "has no people below a header with a column of logins, phone numbers or e-mail addresses")
	}
	return lines, err
}

// readBook returns the lines of every visible sheet that has a header.
func readBook(content []byte, encoding string) (lines []line, err error) {
	book, err := sheet.Read(bytes.NewReader(content), int64(len(content)), sheet.Options{Encoding: encoding, Limits: limits})
	if err != nil {
		return nil, err
	}
	defer book.Close()
	for i, info := range book.Sheets() {
		if info.Hidden {
			continue
		}
		var current *layout
		for row, err := range book.Rows(i) {
			if err != nil {
				return nil, err
			}
			// Below the first header, one title alone could be someone's login.
			if header := layoutOf(row); header != nil && (current == nil || len(header.columns) > 1) {
				current = header
			} else if l := (line{Row: row, layout: current, sheet: info.Name}); current != nil && !l.isBlank() {
				lines = append(lines, l)
			}
			if len(lines) > accounts.MaxBatch {
				return nil, accounts.ErrBatchTooLarge
			}
		}
	}
	return lines, nil
}

// isBlank reports whether the line names nobody, as when a form has only its running numbers or its roles filled in.
func (l *line) isBlank() bool {
	return !slices.ContainsFunc([]field{loginField, nameField, studentNoField}, func(f field) bool { return l.text(f) != "" }) && l.err == nil
}

func (l *line) cell(f field) sheet.Cell {
	column, found := l.columns[f]
	if !found {
		return sheet.Cell{}
	}
	return l.Cell(column).Displayed()
}

// text returns a field as the sheet shows it. If the cell cannot be read, it sets l.err.
func (l *line) text(f field) string {
	cell, read := l.cell(f), intake.ReadText
	// A spreadsheet program rounds a long number, and the rounded one would be someone else's.
	if f == studentNoField || f == loginField && (cell.Kind == sheet.Number || roundedNumber.MatchString(cell.Text)) {
		read = intake.ReadStudentNumber
	}
	if f == classesField && cell.Kind == sheet.Text {
		return cell.Text // a list may be longer than a name, and have several lines
	}
	text, problem := read(cell)
	if problem != nil && !problem.Warning && l.err == nil {
		l.err = apperr.FieldError(problem.Code, sheet.ColumnName(l.columns[f]), "%s", problem.Message)
	}
	return text
}
