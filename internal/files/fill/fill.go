// Package fill writes a school's results into the national platform's own template.
//
// The template has birth dates, ethnicity and addresses, which Fitledger must not store. So a fill is not a job: it runs
// within its call, keeps the file only in memory, and takes nothing from it but numbers, names, sexes, grades and results.
package fill

import (
	"bytes"
	"context"
	"errors"
	"io"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/export"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/quota"
	"github.com/fitledger/fitledger/internal/platform/upload"
)

// MaxFileBytes limits the size of a template.
const MaxFileBytes = 8 << 20

// Limits on one server. docs/teachers/national-template.md states them.
const (
	maxRows = 60_000
	// maxEditing fills hold a school's scorecards at once. The other calls are uploading or waiting, with only their file.
	maxEditing        = 1
	maxCalls          = 8
	maxCallsPerSchool = 4
)

var limits = sheet.Limits{FileBytes: MaxFileBytes, UnpackedBytes: 64 << 20, SharedStringBytes: 16 << 20, Sheets: 200, Rows: maxRows}

// Filler fills templates, and limits how many it holds at once.
type Filler struct {
	editing chan struct{}
	calls   *quota.Limiter
}

// New returns a Filler.
func New() *Filler {
	return &Filler{editing: make(chan struct{}, maxEditing), calls: quota.New(maxCallsPerSchool, maxCalls)}
}

// Fill returns the template with the selected students' results in it. encoding is that of a text file, or empty.
func (f *Filler) Fill(ctx context.Context, caller scope.Scope, selected *export.Selection, template io.Reader, encoding string) (*pb.FilledTemplate, error) {
	if selected.School() == 0 {
		return nil, apperr.InvalidField("school_id", "is required, because a template is one school's")
	}
	if err := sheet.CheckEncoding(encoding); err != nil {
		return nil, apperr.InvalidField("encoding", "%s", err)
	}
	done, err := f.admit(caller)
	if err != nil {
		return nil, err
	}
	defer done()
	// The file is read first, so that a slow upload does not keep others from editing.
	content, err := io.ReadAll(upload.Limit(template, MaxFileBytes))
	if err != nil {
		return nil, err
	}
	select {
	case f.editing <- struct{}{}:
		defer func() { <-f.editing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	students := newRoster()
	for page, err := range selected.Scorecards(ctx) {
		if err := apperr.First(err, students.add(page)); err != nil {
			return nil, err
		}
	}
	filled, err := fillFile(ctx, content, encoding, selected.Standard(), students)
	if refusal, ok := errors.AsType[*sheet.RefusalError](err); ok && refusal.Reason == sheet.Encoding && encoding == "" {
		filled, err = fillFile(ctx, content, "gb18030", selected.Standard(), students) // this is how Excel saves CSV on Chinese Windows
	}
	if problem := intake.FileProblem(err); problem != nil {
		return nil, apperr.Errorf(apperr.Invalid, problem.Code, "%s", problem.Message)
	}
	return filled, err
}

// admit counts a call until done is called, or refuses it.
func (f *Filler) admit(caller scope.Scope) (done func(), err error) {
	group := caller.Group()
	if f.calls.Acquire(group, 1) != nil {
		return nil, apperr.Errorf(apperr.Exhausted, "TOO_MANY_FILLS", "too many templates are being filled at once; try again shortly")
	}
	return func() { f.calls.Release(group, 1) }, nil
}

func fillFile(ctx context.Context, content []byte, encoding string, std *fitness.Standard, students *roster) (*pb.FilledTemplate, error) {
	book, err := sheet.Read(bytes.NewReader(content), int64(len(content)), sheet.Options{Encoding: encoding, Limits: limits})
	if err != nil {
		return nil, err
	}
	editor, err := book.Edit()
	if err != nil {
		return nil, err
	}
	f := newForm(book, editor, std, students)
	for row, err := range intake.TemplateRows(book, std) {
		if err = apperr.First(err, ctx.Err()); err == nil {
			err = f.fillRow(row)
		}
		if err != nil {
			return nil, err
		}
	}
	return f.finish()
}
