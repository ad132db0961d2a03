package server

import (
	"context"
	"log/slog"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
)

// classChecker finds the classes of new grants that no roster has. It serves one call, and reads each school once.
type classChecker struct {
	ledger   *ledger.Ledger
	bySchool map[fitness.SchoolID]map[scope.Class]bool
}

func newClassChecker(l *ledger.Ledger) classChecker {
	return classChecker{l, map[fitness.SchoolID]map[scope.Class]bool{}}
}

// unknown returns nothing if the rosters cannot be read. An error would lose a secret that cannot be shown again.
func (c classChecker) unknown(ctx context.Context, grant scope.Grant) (classes []*pb.GrantedClass) {
	if len(grant.Classes) == 0 {
		return nil
	}
	known, read := c.bySchool[grant.School]
	if !read {
		var err error
		if known, err = c.ledger.SchoolClasses(ctx, callerOf(ctx), grant.School); err != nil {
			slog.WarnContext(ctx, "cannot check the classes of a grant", "error", err)
		}
		c.bySchool[grant.School] = known
	}
	for _, class := range grant.Classes {
		if known != nil && !known[class] {
			classes = append(classes, &pb.GrantedClass{Grade: int32(class.Grade), Name: class.Name})
		}
	}
	return classes
}
