package sheet

import "fmt"

// Reason is the category of a RefusalError.
type Reason uint8

// The reasons to refuse a file or a sheet.
const (
	Unsupported Reason = iota + 1 // another format, or an encrypted workbook
	Encoding                      // text that is not in the expected encoding
	Damaged                       // truncated or malformed
	TooLarge                      // over one of the Limits
	Empty                         // no bytes at all
)

// RefusalError explains to the user why a file or a sheet cannot be read. Any other error from reading is an I/O error.
type RefusalError struct {
	Reason  Reason
	Message string
}

func (r *RefusalError) Error() string { return r.Message }

func refuse(reason Reason, format string, args ...any) error {
	return &RefusalError{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

const saveAsXLSXAdvice = "open it in a spreadsheet program and save it as an Excel workbook (.xlsx)"

func unsupported(what string) error {
	return refuse(Unsupported, "the file is %s: %s", what, saveAsXLSXAdvice)
}

func damaged(format string, args ...any) error {
	return refuse(Damaged, "the workbook is damaged or cut short (%s): send it again, or %s", fmt.Sprintf(format, args...), saveAsXLSXAdvice)
}
