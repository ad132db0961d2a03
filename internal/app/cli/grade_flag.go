package cli

import (
	"strconv"

	"github.com/fitledger/fitledger/internal/files/intake"
)

// gradeFlag is a flag that takes a grade as people type it, such as 7 or 初一. A number is left for the server to check.
type gradeFlag int32

func (g *gradeFlag) Set(text string) error {
	if n, err := strconv.ParseInt(text, 0, 32); err == nil {
		*g = gradeFlag(n)
		return nil
	}
	grade, err := intake.ParseGrade(text)
	*g = gradeFlag(grade)
	return err
}

func (g *gradeFlag) String() string { return strconv.Itoa(int(*g)) }

func (g *gradeFlag) Type() string { return "grade" }
