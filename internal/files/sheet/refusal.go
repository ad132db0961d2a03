package sheet

import "fmt"

// Reason classes a RefusalError.
type Reason uint8

// The reasons to refuse a file or a sheet.
const (
	Unsupported Reason = iota + 1 // another format, or an encrypted workbook
	Encoding                      // text that is not in the expected encoding
	Damaged                       // cut short or malformed
	TooLarge                      // beyond one of the Limits
)

// RefusalError says why a file or a sheet cannot be read, in words meant for whoever saved it.
// Any other error from this package is a failure to read the disk.
type RefusalError struct {
	Reason  Reason
	Message string
}

func (r *RefusalError) Error() string { return r.Message }

func refuse(reason Reason, format string, args ...any) error {
	return &RefusalError{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

const saveAgain = "open it in a spreadsheet program and save it as an Excel workbook (.xlsx)"

func unsupported(what string) error {
	return refuse(Unsupported, "the file is %s: %s", what, saveAgain)
}

func damaged(format string, args ...any) error {
	return refuse(Damaged, "the workbook is damaged or cut short (%s): send it again, or %s", fmt.Sprintf(format, args...), saveAgain)
}
