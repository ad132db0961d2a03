package fitness

import (
	"cmp"
	"strings"
	"unique"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ExcuseDetails say why a result is exempt or deferred. They describe a child's health, so they must never be sent to
// ClickHouse or written to a log.
type ExcuseDetails struct {
	Reason string
	// Certificate refers to the medical certificate, which the school keeps.
	Certificate string
	// ApprovedBy names who at the school approved the excuse.
	ApprovedBy string
}

// Normalized validates the details and returns them in their stored form.
func (d ExcuseDetails) Normalized() (ExcuseDetails, error) {
	d = ExcuseDetails{strings.TrimSpace(d.Reason), strings.TrimSpace(d.Certificate), strings.TrimSpace(d.ApprovedBy)}
	return d, apperr.First(
		CheckText("excuse.reason", d.Reason, MaxNameLength),
		CheckText("excuse.certificate", d.Certificate, MaxNameLength),
		CheckText("excuse.approved_by", d.ApprovedBy, MaxNameLength),
	)
}

// Excuse is ExcuseDetails in the size of a pointer, because few results have any. Excuses with equal details are equal,
// and the zero Excuse has none.
type Excuse struct {
	details unique.Handle[ExcuseDetails]
}

// NewExcuse returns the excuse with these details.
func NewExcuse(details ExcuseDetails) Excuse {
	if details == (ExcuseDetails{}) {
		return Excuse{}
	}
	return Excuse{unique.Make(details)}
}

// Details returns the excuse's details.
func (e Excuse) Details() ExcuseDetails {
	if e == (Excuse{}) {
		return ExcuseDetails{}
	}
	return e.details.Value()
}

// Or returns the excuse, with its blank details taken from another.
func (e Excuse) Or(other Excuse) Excuse {
	if other == (Excuse{}) {
		return e
	}
	a, b := e.Details(), other.Details()
	return NewExcuse(ExcuseDetails{cmp.Or(a.Reason, b.Reason), cmp.Or(a.Certificate, b.Certificate), cmp.Or(a.ApprovedBy, b.ApprovedBy)})
}
