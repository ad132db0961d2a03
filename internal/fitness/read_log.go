package fitness

import "time"

// ReadEntry records that someone read one student's data, or exported names.
type ReadEntry struct {
	ID    ReadID
	Actor string
	// ByGuardian is set if the actor's name may contain a child's, as in "Li Lei's mother".
	ByGuardian bool
	Subject    Subject
	// Student is 0 for an export. School is 0 for an export from several schools.
	Student  StudentID
	School   SchoolID
	Campaign CampaignID

	// Grade and Class are an export's filters, and Job is the import of an error workbook.
	Grade Grade
	Class string
	Job   JobRef
	// Parts has the JSON of the schools and classes that an export was limited to. It is empty if School says it all.
	Parts []byte
}

// What can be read or exported, besides SubjectStudent. The text is stored.
const (
	SubjectHistory       Subject = "history"
	SubjectScorecard     Subject = "scorecard"
	SubjectResult        Subject = "result"
	SubjectResults       Subject = "results"
	SubjectTemplate      Subject = "template"
	SubjectErrorWorkbook Subject = "error_workbook"
	SubjectExcuses       Subject = "excuses"
	SubjectFailures      Subject = "failures"
	SubjectSlips         Subject = "slips"

	SubjectGraduation        Subject = "graduation"
	SubjectRegistrationCards Subject = "registration_cards"
)

// SubjectFilledTemplate is an export of results in the national platform's template.
const SubjectFilledTemplate Subject = "filled_template"

// ReadID orders reads by time without a shared counter. It is the time in microseconds, followed by readIDRandomBits bits
// that keep apart the reads that two servers record in the same microsecond.
type ReadID int64

const readIDRandomBits = 10

// NewReadID uses the low bits of random.
func NewReadID(at time.Time, random uint32) ReadID {
	return ReadID(at.UnixMicro()<<readIDRandomBits | int64(random%(1<<readIDRandomBits)))
}

// Time returns when the read happened.
func (id ReadID) Time() time.Time { return time.UnixMicro(int64(id >> readIDRandomBits)) }
