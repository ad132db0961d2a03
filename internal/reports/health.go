package reports

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const reasonDataLost = "ANALYTICS_DATA_LOST"

// Integrity says whether a single ClickHouse still has what it was sent. analytics.DB implements it.
type Integrity interface {
	Intact(ctx context.Context) (bool, error)
}

func (s *Service) isIntact(ctx context.Context) (bool, error) {
	if s.integrity == nil {
		return true, nil
	}
	return s.integrity.Intact(ctx)
}

// Ping returns an error unless ClickHouse answers, and has its scorecards and every published snapshot.
func (s *Service) Ping(ctx context.Context) error {
	if err := s.warehouse.Ping(ctx); err != nil || s.integrity == nil {
		return err
	}
	intact, err := s.integrity.Intact(ctx)
	if err == nil && intact {
		intact, err = s.hasPublishedSnapshots(ctx)
	}
	if err == nil && !intact {
		return notIntactError()
	}
	return err
}

func notIntactError() error {
	return apperr.Errorf(apperr.Unavailable, reasonDataLost, "ClickHouse has lost data; reports return once it has been refilled")
}

func (s *Service) hasPublishedSnapshots(ctx context.Context) (bool, error) {
	records, err := s.catalog.ReportSnapshots(ctx)
	if err != nil {
		return true, nil //nolint:nilerr // a catalog that is down says nothing about ClickHouse
	}
	stored, err := s.warehouse.Snapshots(ctx)
	for i := range records {
		if records[i].Retired.IsZero() && !slices.Contains(stored, baseOf(&records[i])) {
			return false, err
		}
	}
	return true, err
}
