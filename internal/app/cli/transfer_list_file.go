package cli

import (
	"fmt"
	"strings"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/students/transfers"
)

// transferListColumns maps the headers that a list of students may have to their fields. Other columns are ignored.
var transferListColumns = map[string]string{
	"national_no": "national_no", "student_no": "national_no", "学籍号": "national_no",
	"name": "name", "姓名": "name",
	"class": "class", "class_name": "class", "班级": "class", "班级名称": "class",
}

// readTransferList reads the students from the first sheet of a file, whose first row is the header.
func readTransferList(path string) (students []*pb.RequestedStudent, _ error) {
	book, err := sheet.Open(path, sheet.Options{})
	if err != nil {
		return nil, err
	}
	defer book.Close()
	var columns map[string]int
	for row, err := range book.Rows(0) {
		switch {
		case err != nil:
			return nil, err
		case columns == nil:
			if columns, err = readTransferListHeader(row); err != nil {
				return nil, err
			}
			continue
		case len(students) == transfers.MaxPerCall:
			return nil, fmt.Errorf("a list can have at most %d students", transfers.MaxPerCall)
		}
		number, problem := intake.ReadStudentNumber(row.Cell(columns["national_no"]))
		if problem != nil && !problem.Warning {
			return nil, fmt.Errorf("row %d: %s", row.Number, problem.Message)
		}
		student := &pb.RequestedStudent{NationalNo: number, Name: row.Cell(columns["name"]).Text}
		if column, ok := columns["class"]; ok {
			student.ClassName = row.Cell(column).Text
		}
		students = append(students, student)
	}
	return students, nil
}

func readTransferListHeader(row sheet.Row) (map[string]int, error) {
	columns := map[string]int{}
	for i, cell := range row.Cells {
		columns[transferListColumns[strings.ReplaceAll(strings.ToLower(strings.TrimSpace(cell.Text)), " ", "_")]] = i
	}
	for _, field := range []string{"national_no", "name"} {
		if _, ok := columns[field]; !ok {
			return nil, fmt.Errorf("the list's first row must name the columns national_no (学籍号) and name (姓名); %s is missing", field)
		}
	}
	return columns, nil
}
