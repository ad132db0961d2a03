package importer

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const maxPicks = 1000

// rowPlace names a row in a pick. It has the sheet's position and not its name, which could be a student's and would
// stay in the job's details for ever.
type rowPlace struct{ sheet, line int }

func placeOf(row *intake.Row) rowPlace { return rowPlace{row.SheetPosition(), row.Line} }

func formatPick(place rowPlace, student fitness.StudentID) string {
	return fmt.Sprintf("%d:%d:%d", place.sheet, place.line, student)
}

// parsePicks parses ImportOptions.picks.
func parsePicks(picks []string) (map[rowPlace]fitness.StudentID, error) {
	if len(picks) > maxPicks {
		return nil, apperr.InvalidField("picks", "may have at most %d picks", maxPicks)
	}
	parsed := make(map[rowPlace]fitness.StudentID, len(picks))
	for _, pick := range picks {
		var numbers [3]int
		for i, part := range strings.SplitN(pick, ":", len(numbers)) {
			if n, err := strconv.ParseInt(part, 10, 32); err == nil {
				numbers[i] = int(n)
			}
		}
		place, student := rowPlace{numbers[0], numbers[1]}, fitness.StudentID(numbers[2])
		if min(numbers[0], numbers[1], numbers[2]) < 1 || pick != formatPick(place, student) {
			return nil, apperr.InvalidField("picks", "must each be SHEET:ROW:STUDENT_ID, such as 1:13:4711")
		}
		if other := parsed[place]; other != 0 && other != student {
			return nil, apperr.InvalidField("picks", "has two students for row %d of sheet %d", place.line, place.sheet)
		}
		parsed[place] = student
	}
	return parsed, nil
}
