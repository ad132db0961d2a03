package cli

import (
	"errors"
	"fmt"
	"strings"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// classesFlag is a flag that takes a class as GRADE:NAME, and may be repeated.
type classesFlag []*pb.GrantedClass

func (c *classesFlag) Set(text string) error {
	at := strings.IndexAny(text, ":：")
	if at < 0 {
		return errors.New("give a grade and a name, as in 7:1班, or 7: for a class with no name")
	}
	var grade gradeFlag
	if err := grade.Set(strings.TrimSpace(text[:at])); err != nil {
		return err
	}
	*c = append(*c, &pb.GrantedClass{Grade: int32(grade), Name: string([]rune(text[at:])[1:])})
	return nil
}

func (c *classesFlag) String() string {
	return strings.Join(lists.Map(*c, func(c *pb.GrantedClass) string { return fmt.Sprintf("%d:%s", c.GetGrade(), c.GetName()) }), ",")
}

func (c *classesFlag) Type() string { return "grade:name" }
