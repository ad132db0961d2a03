package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// readFlags are the flags that say how to read a school's file.
type readFlags struct {
	encoding, columns, grade, sex, runTime, sheet string
	mapping                                       []string
}

func addReadFlags(cmd *cobra.Command) *readFlags {
	f, flags := &readFlags{}, cmd.Flags()
	flags.StringVar(&f.encoding, "encoding", "", "the encoding of a text file without a byte-order mark, such as gb18030 (default UTF-8)")
	flags.StringVar(&f.columns, "columns", "", "comma-separated column headers to use instead of those in the file; - skips a column")
	flags.StringSliceVar(&f.mapping, "map", nil, "give columns a meaning and a unit, whatever their headers say, as in A=name,F=weight:lb,G=ignore")
	flags.StringVar(&f.grade, "grade", "", "the grade to use where the file gives none: 1-16, or words such as 初二")
	flags.StringVar(&f.sex, "sex", "", "the sex to use where the file gives none: M or F")
	flags.StringVar(&f.runTime, "run-time", "", "how to read a run time such as 345: seconds, or mmss to read both 345 and 3.45 as 3:45")
	flags.StringVar(&f.sheet, "sheet", "", "read only the sheet with this name")
	return f
}

func (f *readFlags) options() (intake.Options, error) {
	opts := intake.Options{RaceTimeFormat: intake.RaceTimeFormat(strings.ToLower(f.runTime)), Sheet: f.sheet, Mapping: f.mapping}
	opts.Encoding = f.encoding
	if f.columns != "" {
		opts.Columns = strings.Split(strings.ReplaceAll(f.columns, "，", ","), ",")
	}
	var gradeErr, sexErr error
	if f.grade != "" {
		opts.Grade, gradeErr = intake.ParseGrade(f.grade)
	}
	if f.sex != "" {
		opts.Sex, sexErr = intake.ParseSex(f.sex)
	}
	return opts, apperr.First(gradeErr, sexErr, opts.Check())
}
