package server

import (
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// errNotOneFile is also returned for extra form fields. Ignoring a dry_run field would run a real import.
var errNotOneFile = malformed(`the body must be multipart/form-data with one part, named "file"; options go in the query string`)

// formFile reads the one file of a form. The last read fails if another part follows it.
type formFile struct {
	form  *multipart.Reader
	part  *multipart.Part
	ended bool
}

func openFormFile(r *http.Request) (*formFile, error) {
	form, err := r.MultipartReader()
	if err != nil {
		return nil, errNotOneFile
	}
	part, err := form.NextPart()
	if refusal, ok := errors.AsType[*apperr.Error](err); ok {
		return nil, refusal
	}
	if err != nil || part.FormName() != "file" {
		return nil, errNotOneFile
	}
	return &formFile{form: form, part: part}, nil
}

// name returns the file's name as valid UTF-8, whatever encoding the client used.
func (f *formFile) name() string { return strings.ToValidUTF8(f.part.FileName(), "?") }

func (f *formFile) Read(p []byte) (int, error) {
	if f.ended {
		return 0, io.EOF
	}
	n, err := f.part.Read(p)
	if f.ended = errors.Is(err, io.EOF); f.ended {
		// Compare with !=, because the error of a truncated form also wraps io.EOF.
		if _, err := f.form.NextPart(); err != io.EOF {
			return n, errNotOneFile
		}
	}
	return n, err
}
