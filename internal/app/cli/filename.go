package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Programs choose how to open a file by its extension, so a file with one of these extensions must have that format.
var (
	otherWorkbookExtensions = []string{".xls", ".xlsm", ".xlsb", ".ods", ".et", ".numbers"}
	textExtensions          = []string{".csv", ".tsv", ".txt", ".json"}
)

func hasXLSXExtension(path string) bool { return strings.EqualFold(filepath.Ext(path), ".xlsx") }

// checkFileName returns an error if the path's extension does not match what will be written: an .xlsx workbook, or
// text.
func checkFileName(path string, isWorkbook bool) error {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case slices.Contains(otherWorkbookExtensions, extension), isWorkbook && slices.Contains(textExtensions, extension):
		return fmt.Errorf("%s: workbooks are written as .xlsx, so change the file's name", path)
	case !isWorkbook && hasXLSXExtension(path):
		return fmt.Errorf("%s: this format is text and no workbook, so change the file's name or the format", path)
	}
	return nil
}
