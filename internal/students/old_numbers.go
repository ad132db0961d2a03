package students

import (
	"context"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// RunNumberNormalizer normalizes the numbers that format 1 stored, such as "Ｇ１". It returns when it has checked every
// student, or when ctx ends. After the first complete run, it costs two queries.
func (s *Service) RunNumberNormalizer(ctx context.Context) {
	const retryDelay = 10 * time.Second
	for {
		err := s.normalizeOldNumbers(fitness.WithReason(ctx, "normalized after an upgrade"))
		if err == nil || ctx.Err() != nil {
			return
		}
		slog.WarnContext(ctx, "cannot normalize old student numbers, and will try again", "error", err)
		if wait.Sleep(ctx, retryDelay) != nil {
			return
		}
	}
}

func (s *Service) normalizeOldNumbers(ctx context.Context) error {
	const pageSize = 5000
	for {
		page, err := s.catalog.UncheckedStudents(ctx, pageSize)
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			if err := s.normalizeNumbersOf(ctx, &page[i]); err != nil {
				return err
			}
		}
		through := page[len(page)-1].ID
		if len(page) < pageSize {
			through = fitness.MaxStudentID // every student who is added later has normalized numbers
		}
		if err := s.catalog.MarkStudentsChecked(ctx, through); err != nil {
			return err
		}
	}
}

// normalizeNumbersOf normalizes each of a student's numbers separately. A number stays as it is if another student has
// its normal form. Duplicates then lists the two students.
func (s *Service) normalizeNumbersOf(ctx context.Context, student *fitness.Student) error {
	for _, field := range numberFields {
		stored := *field.of(&student.Identity)
		normal := fitness.NormalizeNumber(stored)
		if normal == stored || fitness.RequireText(field.name, normal, fitness.MaxCodeLength) != nil {
			continue
		}
		changed, err := s.catalog.ChangeStudents(ctx, []fitness.StudentID{student.ID}, func(current *fitness.Student) error {
			if number := field.of(&current.Identity); *number == stored {
				*number = normal
			}
			return nil
		})
		if apperr.IsKind(err, apperr.Exists) {
			continue
		}
		if err != nil {
			return err
		}
		s.propagateSoon(ctx, changed)
	}
	return nil
}
