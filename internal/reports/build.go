package reports

import (
	"context"
	"errors"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
)

// build is an attempt that makes a new base. The fields after done are set before it is closed.
type build struct {
	attempt
	id   analytics.SnapshotID
	done chan struct{}
	// built is nil if the base cannot be used. It includes the changes up to covered.
	built   *analytics.Snapshot
	covered int64
	err     error
}

func (s *Service) newBuild(ctx context.Context, campaign fitness.CampaignID) (*build, error) {
	a, err := s.newAttempt(ctx, campaign)
	id := analytics.SnapshotID{Campaign: campaign, Serial: a.newSerial()}
	return &build{attempt: a, id: id, done: make(chan struct{}), covered: a.from.Changes}, err
}

// buildBase makes the base that a campaign is waiting for.
func (s *Service) buildBase(ctx context.Context, b *build) {
	built, err := s.warehouse.BuildSnapshot(ctx, b.id)
	b.built, b.err = &built, err
}

// compact makes a base to replace one that is still being extended. It adds the changes that arrive meanwhile, so that
// publishing it delays no refresh.
func (s *Service) compact(ctx context.Context, b *build) {
	built, err := s.warehouse.CompactSnapshot(ctx, b.id)
	if b.err = err; err != nil {
		return
	}
	state, err := s.catalog.ReportState(ctx, b.id.Campaign)
	if b.err = err; err != nil {
		return
	}
	b.built, b.err = s.extend(ctx, built, b.covered, state.Changes)
	b.covered = state.Changes
}

// publishBuild publishes a finished build, or drops its base if that is not possible.
func (s *Service) publishBuild(ctx context.Context, b *build) error {
	if b.err != nil || b.built == nil {
		_ = s.warehouse.DropSnapshot(ctx, b.id) // clean-up would drop it too, but each retry would leave its tables until then
		return b.err
	}
	// Later writes can make up for the revisions of lost scorecards, so their sum alone does not show that the base is whole.
	if intact, err := s.isIntact(ctx); err != nil || !intact {
		if err == nil {
			err = s.catalog.MarkReportShort(ctx, b.from)
		}
		return errors.Join(err, s.warehouse.DropSnapshot(ctx, b.id))
	}
	published, err := s.publish(ctx, &b.attempt, b.id.Serial, *b.built)
	if err == nil && !published {
		published, err = s.catchUp(ctx, b)
	}
	if err != nil || published {
		return err
	}
	return s.warehouse.DropSnapshot(ctx, b.id)
}

// catchUp publishes a new base even though the old one was extended during the build. It first adds the same changes to it.
func (s *Service) catchUp(ctx context.Context, b *build) (published bool, err error) {
	a, err := s.newAttempt(ctx, b.id.Campaign)
	if err != nil || a.from.Published == b.from.Published || a.published.BaseSerial() != b.published.BaseSerial() {
		return false, err
	}
	extended, err := s.extendAndPublish(ctx, &a, *b.built, b.covered)
	return extended != nil, err
}
