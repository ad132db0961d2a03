package intake

import (
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Options supply information that is missing from a file, or override how it is read.
type Options struct {
	// The embedded Options have the limits and the encoding of text files.
	sheet.Options
	// Columns lists the column headers in order, and replaces the headers of every sheet. "-" skips a column.
	Columns []string
	// Mapping gives columns their meanings, whatever their headers say. Each entry is [TABLE:]COLUMN=MEANING[:FORM],
	// where TABLE is a Table.HeaderKey. See Meanings.
	Mapping []string
	// SavedMapping has the school's entries from earlier files. Mapping takes precedence, and so does Columns.
	SavedMapping []string
	// Grade and Sex are used if the column is missing or the cell is blank.
	Grade fitness.Grade
	Sex   fitness.Sex
	// RaceTimeFormat says what a plain number in a run column means. It overrides the header.
	RaceTimeFormat RaceTimeFormat
	// Sheet names the only sheet to read.
	Sheet string
	// School has the code and the name of the school that is being imported. If the file names several schools, the
	// rows of the other schools are rejected.
	School []string
	// AllSchools gives each row the one of Schools that its school columns name, and rejects a row that names none. The
	// rows then come school by school, and local numbers need only be unique within a school.
	AllSchools bool
	Schools    []School
	// Roster completes the rows that lack a number, a sex or a grade. Without it, they are rejected.
	Roster Roster
	// ReadStatus reads who has left or repeats a year. A leaver's row then has no results, and may lack a placement.
	ReadStatus bool
	// IsRoster says that the file lists the school's students, so that Roster may complete a table without results.
	IsRoster bool
	// TempDir is where rows are spooled. Empty means the system's directory.
	TempDir string
	// CheckDisk, if set, is called before size more bytes are spooled to disk. Its error ends the reading.
	CheckDisk func(size int64) error
	// KeepDisputed leaves a row unrejected if an earlier row has its number but another name. One of the two numbers is
	// probably mistyped, and a caller who has the roster can tell which.
	KeepDisputed bool
}

// Check validates the options, without reading a file.
func (o Options) Check() error {
	switch {
	case o.RaceTimeFormat != "" && o.RaceTimeFormat != Seconds && o.RaceTimeFormat != MMSS:
		return apperr.InvalidField("run_time", "must be seconds or mmss")
	case o.Grade > fitness.MaxGrade:
		return apperr.InvalidField("grade", "must be from 1 to %d", fitness.MaxGrade)
	case o.Sex > fitness.Female:
		return apperr.InvalidField("sex", "must be male or female")
	case len(o.Columns) > sheet.DefaultLimits.Columns:
		return apperr.InvalidField("columns", "may name at most %d columns", sheet.DefaultLimits.Columns)
	}
	if err := sheet.CheckEncoding(o.Encoding); err != nil {
		return apperr.InvalidField("encoding", "%s", err)
	}
	return nil
}
