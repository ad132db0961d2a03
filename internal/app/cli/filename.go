package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Programs choose how to open a file by its extension, so none of these may hold anything else.
var (
	otherWorkbookExtensions = []string{".xls", ".xlsm", ".xlsb", ".ods", ".et", ".numbers"}
	textExtensions          = []string{".csv", ".tsv", ".txt", ".json"}
)

func namesXLSX(path string) bool { return strings.EqualFold(filepath.Ext(path), ".xlsx") }

// checkFileName refuses a name that promises another kind of file than the workbook or text that it would get.
func checkFileName(path string, workbook bool) error {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case slices.Contains(otherWorkbookExtensions, extension), workbook && slices.Contains(textExtensions, extension):
		return fmt.Errorf("%s: workbooks are written as .xlsx, so change the file's name", path)
	case !workbook && namesXLSX(path):
		return fmt.Errorf("%s: this format is text and no workbook, so change the file's name or the format", path)
	}
	return nil
}
