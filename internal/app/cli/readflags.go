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
}

func addReadFlags(cmd *cobra.Command) *readFlags {
	f, flags := &readFlags{}, cmd.Flags()
	flags.StringVar(&f.encoding, "encoding", "", "the encoding of a text file without a byte-order mark, such as gb18030 (default UTF-8)")
	flags.StringVar(&f.columns, "columns", "", "the columns' headers in order, separated by commas, in place of the file's own; - skips a column")
	flags.StringVar(&f.grade, "grade", "", "the grade of students who have none in the file: 1-16, or words such as 初二")
	flags.StringVar(&f.sex, "sex", "", "the sex of students who have none in the file: M or F")
	flags.StringVar(&f.runTime, "run-time", "", "what a run of 345 means: seconds, or mmss for 3:45, which also settles 3.45")
	flags.StringVar(&f.sheet, "sheet", "", "the name of the only sheet to read")
	return f
}

func (f *readFlags) options() (intake.Options, error) {
	opts := intake.Options{RunTime: intake.RunTime(strings.ToLower(f.runTime)), Sheet: f.sheet}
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
