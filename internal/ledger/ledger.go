// Package ledger is the one path by which scorecards change, and the reads of
// the shards and views. It applies a caller's scope to both.
package ledger

import (
	"sync"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// Ledger writes and reads scorecards.
type Ledger struct {
	catalog *store.Catalog
	router  *shardrouter.Router

	campaigns  sync.Map // fitness.CampaignID to cachedCampaign
	committers sync.Map // *store.Shard to *committer
}

// New returns a ledger over those databases.
func New(catalog *store.Catalog, router *shardrouter.Router) *Ledger {
	return &Ledger{catalog: catalog, router: router}
}

// Caller is who asks, and what they may touch. A zero School or Student does not restrict.
type Caller struct {
	// Actor is recorded in history.
	Actor   string
	School  fitness.SchoolID
	Student fitness.StudentID
}

var errOutOfScope = apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "this belongs to another school or student")

// check refuses what belongs to another student, or to another school. School 0 is nobody's.
func (c Caller) check(school fitness.SchoolID, student fitness.StudentID) error {
	if (c.Student != 0 && c.Student != student) || (c.School != 0 && school != 0 && c.School != school) {
		return errOutOfScope
	}
	return nil
}

// SchoolFilter returns the school to use for a requested one: a teacher's own, by default and only.
func (c Caller) SchoolFilter(requested fitness.SchoolID) (fitness.SchoolID, error) {
	if c.School == 0 {
		return requested, nil
	}
	return c.School, c.check(requested, c.Student)
}
