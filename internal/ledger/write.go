package ledger

import (
	"context"
	"errors"
	"sync"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// Write is a set of edits to one campaign. Those that fall on one shard commit in one transaction.
type Write struct {
	// Scope must include each scorecard, both before and after its edit. History records the scope's actor.
	Scope    scope.Scope
	Campaign fitness.CampaignID
	// Cause and Reason are recorded in history.
	Cause  fitness.Cause
	Reason string
	// Edits name each student at most once.
	Edits []Edit
	// RequestID, if set, makes an edit that has succeeded under that id return its first outcome.
	RequestID string
	// RememberCards makes that outcome include the scorecard, and not only the edit's note.
	RememberCards bool
	// CheckReplay, if set, may refuse an edit instead, given its index and the first outcome's note.
	CheckReplay func(edit int, note []byte) error
	// Atomic makes one refused edit abort the others on its shard.
	Atomic bool
	// Maintenance is for repair and erasure. It writes to locked campaigns and erased
	// scorecards, and publishes every scorecard that exists, changed or not.
	Maintenance bool
}

func (w *Write) checkPermission() error {
	if w.Maintenance {
		return w.Scope.Require(scope.Administer)
	}
	return w.Scope.Require(scope.WriteRecords)
}

// Edit is a change to one scorecard.
type Edit struct {
	Student fitness.StudentID
	// Apply changes a copy of the locked scorecard, whose revision is 0 if it was never written.
	// Scoring and versions follow by themselves. It may run more than once, on another goroutine
	// and even after Commit has given up, so it must be pure: it reports through its note.
	Apply func(card *fitness.Scorecard, std *fitness.Standard) (note []byte, err error)
}

// Outcome is what became of an edit.
type Outcome struct {
	// Card is the committed scorecard. For a replayed edit it is set only with RememberCards.
	Card fitness.Scorecard
	Note []byte
	// Changed is set if this call gave the scorecard a new revision.
	Changed bool
	// Replayed is set if the outcome is that of an earlier request.
	Replayed bool
	// Err is why the edit was refused or failed. After kind Unavailable it may still have committed.
	Err error
}

// Commit applies a write, on its shards in parallel, and returns an outcome for each edit.
// The error is the first that concerns a whole shard or campaign, and not one
// edit: an outage, say, or a lock. The edits that it stopped carry it too.
func (l *Ledger) Commit(ctx context.Context, w *Write) ([]Outcome, error) {
	outcomes := make([]Outcome, len(w.Edits))
	var waiting []int
	for i := range w.Edits {
		waiting = append(waiting, i)
	}
	var failure error
	campaign, std, err := l.Campaign(ctx, w.Campaign)
	if err = apperr.First(w.checkPermission(), err); err == nil {
		err = l.router.Route(ctx, func(m *shardrouter.Map) error {
			parts := split(m, w, waiting, campaign, std)
			errs := l.commitParts(ctx, parts)
			waiting = nil
			for i, p := range parts {
				if errors.Is(errs[i], store.ErrNotOwner) {
					waiting = append(waiting, p.edits...)
					continue
				}
				failure = apperr.First(failure, errs[i])
				p.report(outcomes, errs[i])
			}
			if len(waiting) > 0 {
				return store.ErrNotOwner
			}
			return nil
		})
	}
	for _, i := range waiting {
		outcomes[i].Err = err
	}
	return outcomes, apperr.First(err, failure)
}

// part is the edits of a write that fall on one shard.
type part struct {
	*Write
	// edits are indexes into Write.Edits.
	edits    []int
	shard    *store.Shard
	routing  *shardrouter.Map
	campaign fitness.Campaign
	std      *fitness.Standard

	// The rest is set by each run of the transaction.
	outcomes []Outcome
	refusal  error
	// shardGate is the shard's gate, when it differs from the campaign's.
	shardGate fitness.WriteRules
}

func (p *part) key(edit int) store.WriteKey {
	return store.WriteKey{Card: fitness.NewCardID(p.Campaign, p.Edits[edit].Student), RequestID: p.RequestID}
}

func (p *part) report(outcomes []Outcome, err error) {
	for at, edit := range p.edits {
		if err != nil {
			outcomes[edit].Err = err
		} else {
			outcomes[edit] = p.outcomes[at]
		}
	}
}

func split(m *shardrouter.Map, w *Write, edits []int, campaign fitness.Campaign, std *fitness.Standard) []*part {
	var parts []*part
	byShard := map[*store.Shard]*part{}
	for _, i := range edits {
		shard := m.Shard(fitness.NewCardID(w.Campaign, w.Edits[i].Student))
		if byShard[shard] == nil {
			byShard[shard] = &part{Write: w, shard: shard, routing: m, campaign: campaign, std: std}
			parts = append(parts, byShard[shard])
		}
		byShard[shard].edits = append(byShard[shard].edits, i)
	}
	return parts
}

func (l *Ledger) commitParts(ctx context.Context, parts []*part) []error {
	if len(parts) == 1 {
		return []error{l.commitPart(ctx, parts[0])}
	}
	errs := make([]error, len(parts))
	var running sync.WaitGroup
	for i, p := range parts {
		running.Go(func() { errs[i] = l.commitPart(ctx, p) })
	}
	running.Wait()
	return errs
}

// commitPart runs the part's transaction, once this server and the shard agree on the campaign's gate.
func (l *Ledger) commitPart(ctx context.Context, p *part) error {
	for {
		err := l.committer(p.shard).commit(ctx, p)
		if !errors.Is(err, errGateDiffers) {
			return err
		}
		if p.campaign, err = l.reloadCampaign(ctx, p.Campaign); err != nil {
			return err
		}
		if p.shardGate.RulesVersion >= p.campaign.RulesVersion {
			p.campaign.WriteRules = p.shardGate
		} else if err := p.shard.PutGate(ctx, p.Campaign, p.campaign.WriteRules); err != nil {
			return err
		}
		if p.std, err = l.catalog.Standard(ctx, p.campaign.Standard); err != nil {
			return err
		}
	}
}
