//go:build unix

package year_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// The headers that the schools' files use, besides the items' names.
const (
	gradeColumn      = "年级"
	classColumn      = "班级名称"
	nationalNoColumn = "学籍号"
	localNoColumn    = "学号"
	nameColumn       = "姓名"
	sexColumn        = "性别"
	statusColumn     = "学籍状态"
)

var rosterColumns = []string{gradeColumn, classColumn, nationalNoColumn, localNoColumn, nameColumn, sexColumn}

// rowOf returns a card as a school writes it.
func (m *model) rowOf(c *card) row {
	grades := []string{"一年级", "二年级", "三年级", "四年级", "五年级", "六年级", "初一", "初二", "初三", "高一", "高二", "高三"}
	r := row{
		gradeColumn: grades[c.grade-1], classColumn: c.className(), nationalNoColumn: c.nationalNo, localNoColumn: c.localNo,
		nameColumn: c.name, sexColumn: map[string]string{"M": "男", "F": "女"}[c.sex],
	}
	for item, result := range c.results {
		r[m.headers[item]] = cellOf(item, result)
	}
	return r
}

func (m *model) rowsOf(cards []*card) (rows []row) {
	for _, c := range cards {
		rows = append(rows, m.rowOf(c))
	}
	return rows
}

func cellOf(item string, r result) string {
	switch {
	case r.status != measured:
		return map[string]string{absent: "缺考", deferred: "缓测", exempt: "免测"}[r.status]
	case item == "run_800m" || item == "run_1000m" || item == "shuttle_50x8":
		return fmt.Sprintf("%d'%02d", r.value/100/60, r.value/100%60)
	}
	return r.value.String()
}

func (h hundredths) String() string { return strconv.FormatFloat(h.float(), 'f', -1, 64) }

// withItems returns some columns, followed by a column for every item.
func (m *model) withItems(columns ...string) []string {
	all := append([]string{}, columns...)
	for _, item := range m.items {
		all = append(all, m.headers[item])
	}
	return all
}

// writeWorkbook saves the rows' cells under some columns, and returns the file's path.
func writeWorkbook(t *testing.T, columns []string, rows []row) string {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &columns))
	for i, r := range rows {
		cells := make([]string, len(columns))
		for j, column := range columns {
			cells[j] = r[column]
		}
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &cells))
	}
	path := filepath.Join(t.TempDir(), "upload.xlsx")
	require.NoError(t, book.SaveAs(path))
	return path
}

// readWorkbook returns the cells of a workbook's first sheet.
func readWorkbook(t *testing.T, path string) [][]string {
	t.Helper()
	book, err := excelize.OpenFile(path)
	require.NoError(t, err)
	defer book.Close()
	records, err := book.GetRows(book.GetSheetName(0))
	require.NoError(t, err)
	return records
}
