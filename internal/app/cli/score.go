package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/files/export"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// maxWarningsShown is for each kind of warning. Every reason for a rejection is shown.
const maxWarningsShown = 10

func (in *invocation) scoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "score FILE", Short: "Score a file with no server, and print the result CSV", Args: cobra.ExactArgs(1)}
	reading := addReadFlags(cmd)
	standardPath := cmd.Flags().String("standard", "", "score by the standard in this file (default cn-2014)")
	errorsPath := cmd.Flags().String("errors", "", "write rejected rows, with their reasons, to this .xlsx file")
	explain := cmd.Flags().Bool("explain", false, "say how every column was read")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := reading.options()
		s := &scoring{in: in, std: fitness.DefaultStandard(), errorsPath: *errorsPath, warnings: map[string]int{}}
		if err == nil && *standardPath != "" && *standardPath != s.std.Name {
			s.std, err = readStandard(*standardPath)
		}
		if err := apperr.First(err, checkFileName(*errorsPath, true)); err != nil {
			return err
		}
		if s.file, err = intake.Open(cmd.Context(), args[0], s.std, opts); err != nil {
			return err
		}
		defer s.file.Close()
		for _, sheet := range s.file.Sheets {
			in.explainSheet(sheet, *explain)
		}
		return s.run(cmd.Context())
	}
	return cmd
}

// explainSheet says what was left out of a sheet or, with all, how each of its columns was read.
func (in *invocation) explainSheet(sheet intake.Sheet, all bool) {
	where := ""
	if sheet.Name != "" {
		where = fmt.Sprintf("sheet %q: ", sheet.Name)
	}
	if sheet.State == intake.SheetNoStudents && where != "" {
		in.say("%signored, as it lists no students", where)
	}
	if sheet.State == intake.SheetRoster {
		in.say("%sa roster of %d students, without results", where, sheet.Rows)
	}
	if sheet.Rows > 0 && sheet.Skipped > 0 {
		in.say("%signored %d titles, notes or summary rows: %v", where, sheet.Skipped, sheet.SkippedRows)
	}
	for _, table := range sheet.Tables {
		var ignored []string
		for _, c := range table.Columns {
			name := strings.TrimSuffix(fmt.Sprintf("%s (%s)", c.Name, c.Header), " ()")
			if c.Ignored != "" {
				ignored = append(ignored, name)
			} else if all {
				in.say("%scolumn %s is %s", where, name, strings.TrimSuffix(fmt.Sprintf("%s (%s)", cmp.Or(c.Field, strings.Join(c.Items, " or ")), c.Form), " ()"))
			}
		}
		if ignored != nil {
			in.say("%signored columns %s", where, strings.Join(ignored, ", "))
		}
	}
}

// scoring is one run of the score command.
type scoring struct {
	in   *invocation
	std  *fitness.Standard
	file *intake.File

	errorsPath string
	errorsFile *os.File
	errors     *intake.ErrorWorkbook

	rows, rejected int
	warnings       map[string]int
}

func (s *scoring) run(ctx context.Context) error {
	s.show(s.file.Problems)
	if s.file.Refused() {
		return errors.New("nothing in the file could be read")
	}
	err := s.scoreRows(ctx)
	if s.errors != nil {
		err = errors.Join(err, s.errors.Close(), s.errorsFile.Close())
	}
	for _, code := range slices.Sorted(maps.Keys(s.warnings)) {
		if more := s.warnings[code] - maxWarningsShown; more > 0 {
			s.in.say("warning: %d more of the kind %s", more, code)
		}
	}
	switch {
	case err != nil:
		return err
	case s.rejected > 0:
		return fmt.Errorf("rejected %d of %d rows", s.rejected, s.rows)
	case s.file.Rejections() > 0:
		return errors.New("part of the file could not be read")
	}
	return nil
}

func (s *scoring) scoreRows(ctx context.Context) error {
	out, err := export.NewScores(s.in.Stdout, s.std)
	if err != nil {
		return err
	}
	for row, err := range s.file.Rows() {
		if err = apperr.First(err, ctx.Err()); err == nil {
			err = s.scoreRow(out, row)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

func (s *scoring) scoreRow(out export.Writer, row *intake.Row) error {
	s.rows++
	s.show(row.Problems)
	if row.Rejected() {
		s.rejected++
		return s.keepRejected(row)
	}
	var card fitness.Scorecard
	if _, err := card.Merge(row.Enrolment, s.std, false); err != nil {
		return err
	}
	s.std.Score(&card)
	return out.Write(&card, "")
}

// keepRejected creates the error workbook only once there is a row for it.
func (s *scoring) keepRejected(row *intake.Row) (err error) {
	if s.errorsPath == "" {
		return nil
	}
	if s.errors == nil {
		if s.errorsFile, err = os.OpenFile(s.errorsPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
			return err
		}
		s.errors = s.file.NewErrorWorkbook(s.errorsFile)
	}
	return s.errors.Add(row)
}

func (s *scoring) show(problems []intake.Problem) {
	for _, p := range problems {
		if !p.Warning {
			s.in.say("%s", p)
		} else if s.warnings[p.Code]++; s.warnings[p.Code] <= maxWarningsShown {
			s.in.say("warning: %s", p)
		}
	}
}
