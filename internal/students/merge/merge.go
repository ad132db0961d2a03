// Package merge joins two records of one child, in every campaign.
//
// The source is the record that is merged away, and the target is the record that remains. A job first points the source
// at the target in the catalog, so that new writes go to the target. It then takes three steps in each campaign, because
// the two scorecards may be on different shards:
//
//  1. It seals the source's scorecard, which then refuses every write that was already on its way.
//  2. It copies the sealed results to the target's scorecard.
//  3. It withdraws the source's scorecard.
//
// Every result is on a live scorecard at every moment, and each step can be repeated.
package merge

import (
	"context"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const (
	jobKind = "merge"
	// queueKey makes merges run one at a time, so that no target is merged away while it receives results.
	queueKey   = "merge"
	maxChoices = 1000
)

// Catalog is what merging needs from the catalog.
type Catalog interface {
	Student(ctx context.Context, id fitness.StudentID) (fitness.Student, error)
	ChangeStudentPair(ctx context.Context, giver, taker fitness.StudentID, change func(giver, taker *fitness.Student) error) (fitness.Student, error)
	CampaignIDs(ctx context.Context) ([]fitness.CampaignID, error)
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	AwaitSubmissions(ctx context.Context, campaign fitness.CampaignID) error
	Items(ctx context.Context) (map[fitness.ItemID]*fitness.Item, error)
}

// Identities copies students' names and numbers to their scorecards.
type Identities interface {
	CopyIdentities(ctx context.Context, caller scope.Scope, ids []fitness.StudentID) error
}

// Merger previews, submits and runs merges.
type Merger struct {
	catalog    Catalog
	ledger     *ledger.Ledger
	identities Identities
	queue      *jobs.Queue
}

// New returns a Merger, and registers its kind of job.
func New(catalog Catalog, l *ledger.Ledger, identities Identities, queue *jobs.Queue) *Merger {
	m := &Merger{catalog, l, identities, queue}
	queue.Register(jobs.Kind{Name: jobKind, Run: m.run, MustFinish: true})
	return m
}

// Submit queues a merge, with the students and options in details. It refuses a merge that would need a decision
// which the options do not make.
func (m *Merger) Submit(ctx context.Context, caller scope.Scope, details *pb.MergeDetails) (jobs.Job, error) {
	if details.GetIncludeLocked() {
		if err := caller.Require(scope.Administer); err != nil {
			return jobs.Job{}, err
		}
	}
	plan, err := m.Preview(ctx, caller, fitness.StudentID(details.GetStudentId()), fitness.StudentID(details.GetIntoStudentId()))
	if err != nil {
		return jobs.Job{}, err
	}
	if err := apperr.First(checkChoices(details, plan.items), plan.checkDecided(details)); err != nil {
		return jobs.Job{}, err
	}
	school := plan.onlySchool()
	if school == 0 && caller.CheckAll(scope.WriteRecords) != nil {
		// The job needs a school, so that its creator can follow it.
		school, details.SchoolIds = plan.Target.School, plan.schoolIDs()
	}
	return m.queue.Submit(ctx, jobs.Spec{Kind: jobKind, Details: details, Creator: caller.Actor(), School: school, QueueKey: queueKey})
}

// AwaitMergesOf returns a RetryLater error while a merge of one of the students is unfinished.
func AwaitMergesOf(ctx context.Context, caller scope.Scope, queue *jobs.Queue, ids []fitness.StudentID) error {
	// Merges run in order, so the unfinished ones are among the newest, and the queue limits their number.
	const newest = 1000
	merges, err := queue.List(ctx, caller, jobs.Job{Kind: jobKind}, 0, newest)
	if err != nil {
		return err
	}
	for _, job := range slices.DeleteFunc(merges, func(job store.Job) bool { return job.State.Ended() }) {
		var details pb.MergeDetails
		if err := (&jobs.Run{Job: job}).Load(&details, nil); err != nil {
			return err
		}
		if slices.Contains(ids, fitness.StudentID(details.GetStudentId())) {
			return jobs.RetryLater("waiting for job %d, which merges the student", job.ID)
		}
	}
	return nil
}
