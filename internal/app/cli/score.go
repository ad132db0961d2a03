package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/files/export"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// maxWarningsShown limits how many warnings of each kind are printed. Reasons for rejecting a row have no limit.
const maxWarningsShown = 10

func (r *runner) scoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "score FILE", Short: "Score a file without a server, and print the results as CSV", Args: cobra.ExactArgs(1)}
	fileFlags := addReadFlags(cmd)
	standard := cmd.Flags().String("standard", "", "score by cn-2014 (the default), cn-2014-vision, or the standard in this file")
	errorsPath := cmd.Flags().String("errors", "", "write rejected rows, with their reasons, to this .xlsx file")
	explain := cmd.Flags().Bool("explain", false, "show how each column was read")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := fileFlags.options()
		s := &fileScorer{runner: r, errorsPath: *errorsPath, warnings: map[string]int{}}
		if err == nil {
			s.std, err = findStandard(cmp.Or(*standard, fitness.DefaultStandard().Name))
		}
		if err := apperr.First(err, checkFileName(*errorsPath, true)); err != nil {
			return err
		}
		if s.file, err = intake.Open(cmd.Context(), args[0], s.std, opts); err != nil {
			return err
		}
		defer s.file.Close()
		for _, sheet := range s.file.Sheets {
			r.explainSheet(sheet, *explain)
		}
		return s.run(cmd.Context())
	}
	return cmd
}

// findStandard returns the built-in standard with that name, or else the one in that file.
func findStandard(nameOrPath string) (*fitness.Standard, error) {
	if std := fitness.BuiltInStandard(nameOrPath); std != nil {
		return std, nil
	}
	std, err := readStandard(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--standard %q is neither a file nor a built-in standard (%s, %s)", nameOrPath, fitness.DefaultStandard().Name, fitness.VisionStandard().Name)
	}
	return std, err
}

// fileScorer is the state of one run of the score command.
type fileScorer struct {
	runner *runner
	std    *fitness.Standard
	file   *intake.File

	errorsPath    string
	errorsFile    *os.File
	errorWorkbook *intake.ErrorWorkbook

	rows, rejected int
	warnings       map[string]int
}

func (s *fileScorer) run(ctx context.Context) error {
	s.printProblems(s.file.Problems)
	if s.file.Refused() {
		return errors.New("nothing in the file could be read")
	}
	err := s.scoreRows(ctx)
	if s.errorWorkbook != nil {
		err = errors.Join(err, s.errorWorkbook.Close(), s.errorsFile.Close())
	}
	for _, code := range slices.Sorted(maps.Keys(s.warnings)) {
		if more := s.warnings[code] - maxWarningsShown; more > 0 {
			s.runner.printNotice("warning: %d more of the kind %s", more, code)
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

func (s *fileScorer) scoreRows(ctx context.Context) error {
	out, err := export.NewScores(s.runner.Stdout, s.std)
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

func (s *fileScorer) scoreRow(out export.Writer, row *intake.Row) error {
	s.rows++
	s.printProblems(row.Problems)
	if row.Rejected() {
		s.rejected++
		return s.saveRejected(row)
	}
	var card fitness.Scorecard
	if _, err := card.Merge(row.Enrolment, s.std, false); err != nil {
		return err
	}
	s.std.Score(&card)
	return out.Write(&card, "")
}

// saveRejected adds a row to the error workbook. It creates the workbook for the first rejected row.
func (s *fileScorer) saveRejected(row *intake.Row) (err error) {
	if s.errorsPath == "" {
		return nil
	}
	if s.errorWorkbook == nil {
		if s.errorsFile, err = os.OpenFile(s.errorsPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
			return err
		}
		s.errorWorkbook = s.file.NewErrorWorkbook(s.errorsFile)
	}
	return s.errorWorkbook.Add(row)
}

func (s *fileScorer) printProblems(problems []intake.Problem) {
	for _, p := range problems {
		if !p.Warning {
			s.runner.printNotice("%s", p)
		} else if s.warnings[p.Code]++; s.warnings[p.Code] <= maxWarningsShown {
			s.runner.printNotice("warning: %s", p)
		}
	}
}
