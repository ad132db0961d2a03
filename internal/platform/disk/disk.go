// Package disk measures the room on a file system, and recognizes a write that found none.
package disk

import (
	"errors"
	"io/fs"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ReasonFull is the reason of a write that failed for lack of space.
const ReasonFull = "DISK_FULL"

// Space is the size of a file system, in bytes.
type Space struct {
	// Free leaves out the blocks that only root may use.
	Free, Total int64
}

// SpaceOf measures the file system that contains a directory.
func SpaceOf(dir string) (Space, error) {
	space, err := measure(dir)
	if err != nil {
		return Space{}, &fs.PathError{Op: "measure free space", Path: dir, Err: err}
	}
	return space, nil
}

// TranslateFull turns the error of a temporary file that found no room into an Unavailable one. It returns any other error
// unchanged.
func TranslateFull(err error) error {
	for _, full := range fullErrors {
		if errors.Is(err, full) {
			return &apperr.Error{Kind: apperr.Unavailable, Reason: ReasonFull, Message: "the disk for temporary files is full", Cause: err}
		}
	}
	return err
}
