package jobs

import (
	"encoding/json"
	"errors"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// storedFailure is the stored format of Job.Failure: JSON with the parts of an error that a client may see. Every field
// is empty for an internal error.
type storedFailure struct {
	Kind    apperr.Kind `json:"kind,omitempty"`
	Reason  string      `json:"reason,omitempty"`
	Message string      `json:"message,omitempty"`
}

func encodeFailure(err error) []byte {
	if err == nil {
		return nil
	}
	var stored storedFailure
	if e, ok := errors.AsType[*apperr.Error](err); ok {
		stored = storedFailure{e.Kind, e.Reason, e.Message}
	}
	encoded, _ := json.Marshal(stored) //nolint:errchkjson // numbers and strings always encode
	return encoded
}

// decodeFailure returns the zero value if there is no failure, or if it cannot be read.
func decodeFailure(encoded []byte) (stored storedFailure) {
	if json.Unmarshal(encoded, &stored) != nil {
		return storedFailure{}
	}
	return stored
}

var errInternal = errors.New("the job failed; the log of the server that ran it has the cause")

// Failure returns the error that failed a job or made it wait for a retry. It returns nil if there is none.
func Failure(job Job) error {
	if len(job.Failure) == 0 {
		return nil
	}
	stored := decodeFailure(job.Failure)
	if stored.Kind == 0 {
		return errInternal
	}
	return &apperr.Error{Kind: stored.Kind, Reason: stored.Reason, Message: stored.Message}
}
