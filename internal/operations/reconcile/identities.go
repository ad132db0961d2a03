package reconcile

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// identityBatch is how many scorecards are compared with the catalog at a time.
const identityBatch = 1000

// Identities is what a Service uses of students.Service.
type Identities interface {
	WrongIdentities(ctx context.Context, caller scope.Scope, cards []fitness.Scorecard) ([]fitness.Scorecard, error)
	CopyIdentities(ctx context.Context, caller scope.Scope, ids []fitness.StudentID) error
}

// compareIdentities compares the scorecards that were visited since its last call with the catalog's students.
func (c *comparison) compareIdentities(ctx context.Context) error {
	wrong, err := c.Identities.WrongIdentities(ctx, readerScope, c.visited)
	c.visited, c.wrongIdentities = c.visited[:0], append(c.wrongIdentities, wrong...)
	return err
}

// identityDifferences returns the wrong identities that this step found, and those that are left after any repair.
func (c *comparison) identityDifferences(ctx context.Context) (found, left []*pb.Difference, err error) {
	if err := c.compareIdentities(ctx); err != nil {
		return nil, nil, err
	}
	wrong := c.wrongIdentities
	found, c.wrongIdentities = lists.Map(wrong, identityDifference), nil
	if len(wrong) == 0 || !c.details.GetRepair() {
		return found, found, nil
	}
	students := lists.Map(wrong, func(card fitness.Scorecard) fitness.StudentID { return card.ID.Student() })
	if err := c.Identities.CopyIdentities(ctx, scope.System(c.run.Job.Creator), students); err != nil {
		return nil, nil, err
	}
	wrong, err = c.Identities.WrongIdentities(ctx, readerScope, wrong)
	return found, lists.Map(wrong, identityDifference), err
}

func identityDifference(card fitness.Scorecard) *pb.Difference {
	return &pb.Difference{
		DataId: int64(card.ID), StudentId: int32(card.ID.Student()),
		Class: pb.DifferenceClass_DIFFERENCE_CLASS_IDENTITY, ShardVersion: card.Revision,
	}
}
