package people

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// LinksFile describes the spreadsheet of links. Its columns can be read back as a file of people.
type LinksFile struct {
	// BaseURL is the web app's address.
	BaseURL string
	// Format is xlsx or csv. It is xlsx if empty.
	Format string
	// Language is Chinese if empty.
	Language intake.Language
}

// Check returns an error unless the file can be written. Call it before inviting, because a code cannot be shown again.
func (f LinksFile) Check() error {
	if f.Format != "" && f.Format != "xlsx" && f.Format != "csv" {
		return apperr.InvalidField("links_format", "must be xlsx or csv")
	}
	const maxLength = 500
	base, err := url.Parse(f.BaseURL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" || strings.ContainsAny(f.BaseURL, "?#") || len(f.BaseURL) > maxLength {
		return apperr.InvalidField("base_url", "must be the web app's address, such as https://fitness.example.org")
	}
	return nil
}

// Write returns the file for the rows that have a code.
func (f LinksFile) Write(rows []Row) ([]byte, error) {
	chinese := cmp.Or(f.Language, intake.Chinese) == intake.Chinese
	title, titles := "Invitations", strings.Fields("name login role school_code region classes student_no student_name link expires")
	if chinese {
		title, titles = "邀请", strings.Fields("姓名 账号 角色 学校代码 区域 班级 学籍号 学生姓名 链接 有效期至")
	}
	var file bytes.Buffer
	var out sheet.Writer
	var err error
	if f.Format == "csv" {
		out = sheet.NewCSVWriter(&file)
	} else {
		book := sheet.NewXLSXWriter(&file)
		widths := []float64{14, 24, 14, 14, 14, 18, 22, 14, 70, 12}
		out, err = book, book.AddSheet(title, lists.Map(widths, func(width float64) sheet.Column { return sheet.Column{Width: width, Text: true} })...)
	}
	err = cmp.Or(err, out.WriteHeader(titles...))
	for i := range rows {
		row := &rows[i]
		if row.Code == "" {
			continue
		}
		role, grant := string(row.Grant.Role), row.Grant
		if chinese {
			role = roleNames[grant.Role][0]
		}
		classes := lists.Map(grant.Classes, func(c scope.Class) string { return fmt.Sprintf("%d:%s", c.Grade, c.Name) })
		err = cmp.Or(err, out.WriteRow(lists.Map([]string{
			row.Name, row.Login, role, grant.SchoolCode, grant.Region, strings.Join(classes, "; "), row.StudentNo, grant.StudentName,
			accounts.Link(f.BaseURL, row.Code), row.Expires.Format(time.DateOnly),
		}, sheet.TextCell)...))
	}
	err = errors.Join(err, out.Close())
	return file.Bytes(), err
}
