package ledger

import (
	"bytes"
	"strconv"

	"github.com/fitledger/fitledger/internal/fitness"
	fp "github.com/fitledger/fitledger/internal/platform/fingerprint"
)

// A request's fingerprint is stored with its outcome, to tell a retry from a different request that reuses the id. It
// is a stored format: this format byte, then a hash of the fields below. The quoted names must never change.
const fingerprintFormat = 2

// payload is the content of a request for one scorecard, from which the fingerprint is computed.
type payload interface {
	// fields returns the kind of write and its arguments.
	fields() (kind string, arguments []fp.Field)
	// format1 returns the text that format 1 hashed.
	format1() string
}

type (
	resultsPayload    []ResultWrite
	enrolPayload      fitness.Placement
	correctionPayload ScorecardCorrection
	removalPayload    struct{ revision int64 }
)

// fingerprintOf includes the caller's school, if they have only one. That alone does not keep an outcome from other
// callers: a replay is also checked against the scope.
func fingerprintOf(school fitness.SchoolID, request payload) []byte {
	kind, arguments := request.fields()
	sum := fp.Of(kind, append(arguments, fp.Int("caller_school", school))...)
	return append([]byte{fingerprintFormat}, sum[:]...)
}

// isRetry reports whether a stored fingerprint, in either format, matches this request.
func isRetry(stored []byte, school fitness.SchoolID, request payload) bool {
	if len(stored) == fp.Size { // format 1 has no format byte
		return [fp.Size]byte(stored) == format1Fingerprint(school, request)
	}
	return bytes.Equal(stored, fingerprintOf(school, request))
}

func (writes resultsPayload) fields() (string, []fp.Field) {
	var all []fp.Field
	for i, w := range writes {
		writeFields := append(placementFields(w.Enrol),
			fp.Int("item", w.Item), fp.Int("status", w.Status), fp.Int("value", w.Value), fp.Int("version", w.Version),
			fp.Bool("retake", w.MarkRetake), fp.Bool("clear_retake", w.ClearRetake))
		writeFields = append(writeFields, excuseFields(w.Excuse, w.ClearExcuse)...)
		for _, field := range writeFields {
			field.Name = strconv.Itoa(i) + "." + field.Name
			all = append(all, field)
		}
	}
	return "write_results", all
}

func (placement enrolPayload) fields() (string, []fp.Field) {
	return "enrol", placementFields(fitness.Placement(placement))
}

func (c correctionPayload) fields() (string, []fp.Field) {
	return "correct_scorecard", []fp.Field{
		fp.Int("revision", c.Revision),
		fp.Bool("set_school", c.School.Set), fp.Int("school", c.School.Value),
		fp.Bool("set_grade", c.Grade.Set), fp.Int("grade", c.Grade.Value),
		fp.Bool("set_class", c.Class.Set), fp.Text("class", c.Class.Value),
		fp.Bool("set_sex", c.Sex.Set), fp.Int("sex", c.Sex.Value),
		fp.Bool("set_name", c.Name.Set), fp.Text("name", c.Name.Value),
	}
}

func (r removalPayload) fields() (string, []fp.Field) {
	return "remove_scorecard", []fp.Field{fp.Int("revision", r.revision)}
}

func excuseFields(excuse fitness.Excuse, cleared bool) []fp.Field {
	d := excuse.Details()
	return []fp.Field{
		fp.Text("excuse_reason", d.Reason), fp.Text("excuse_certificate", d.Certificate), fp.Text("excuse_approved_by", d.ApprovedBy), fp.Bool("clear_excuse", cleared),
	}
}

func placementFields(p fitness.Placement) []fp.Field {
	return []fp.Field{
		fp.Int("school", p.School), fp.Text("region", p.Region), fp.Int("grade", p.Grade), fp.Text("class", p.Class), fp.Int("sex", p.Sex),
	}
}
