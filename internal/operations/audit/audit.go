// Package audit lists who changed what. It merges the catalog's audit log with the scorecards' history on every shard.
package audit

import (
	"context"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	// maxRowsPerPage limits the stored rows that one page examines. Rows that show no change can make a page short.
	maxRowsPerPage = 10_000
	minRowsPerRead = 100
)

// Catalog is what the audit needs from the catalog.
type Catalog interface {
	AuditPage(ctx context.Context, filter fitness.AuditFilter, before int64, limit int) ([]fitness.AuditEntry, error)
	OldCampaignAudit(ctx context.Context, campaign fitness.CampaignID) ([]fitness.AuditEntry, error)
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	Items(ctx context.Context) (map[fitness.ItemID]*fitness.Item, error)
	Job(ctx context.Context, id int64) (jobs.Job, error)
	SchoolsByID(ctx context.Context, ids []fitness.SchoolID) (map[fitness.SchoolID]fitness.School, error)
	Student(ctx context.Context, id fitness.StudentID) (fitness.Student, error)
	TransfersByID(ctx context.Context, ids []int64) ([]fitness.Transfer, error)
}

// Service reads the audit.
type Service struct {
	Catalog Catalog
	Ledger  *ledger.Ledger
}

// Position says where a page starts in each source of changes. Every source is read below its own mark, so the order
// within a source does not depend on servers' clocks. The zero Position is the start.
type Position struct {
	// Log is an id in the audit log.
	Log int64
	// OldCampaigns is a time in microseconds, among the changes that format 1 made to campaigns.
	OldCampaigns int64
	History      fitness.RevisionKey
}

// List returns up to limit changes that match filter, newest first. Of filter.Job, only the id is needed. next is nil
// after the last page.
func (s *Service) List(
	ctx context.Context, caller scope.Scope, filter fitness.AuditFilter, from Position, limit int,
) (entries []*pb.AuditEntry, next *Position, err error) {
	if filter, err = s.checkFilter(ctx, caller, filter); err != nil {
		return nil, nil, err
	}
	describer, err := newDescriber(ctx, s.Catalog, caller, filter)
	if err != nil {
		return nil, nil, err
	}
	rowsPerRead := max(limit+1, minRowsPerRead)
	sources := []*source{s.logSource(filter, &from.Log, rowsPerRead), s.historySource(caller, filter, &from.History, rowsPerRead)}
	if filter == (fitness.AuditFilter{Campaign: filter.Campaign}) {
		sources = append(sources, s.oldCampaignSource(filter.Campaign, &from.OldCampaigns))
	}
	for range maxRowsPerPage {
		newest, err := newestSource(ctx, sources)
		if err != nil || newest == nil {
			return entries, nil, err
		}
		entry, err := newest.rows[0].describe(ctx, describer)
		if err != nil {
			return nil, nil, err
		}
		if entry != nil && len(entries) == limit {
			break
		}
		if entry != nil {
			entries = append(entries, entry)
		}
		newest.rows[0].advance()
		newest.rows = newest.rows[1:]
	}
	return entries, &from, nil
}

// checkFilter limits a filter to the caller's scope, and completes its job.
func (s *Service) checkFilter(ctx context.Context, caller scope.Scope, filter fitness.AuditFilter) (_ fitness.AuditFilter, err error) {
	if filter.School, err = caller.SchoolFilter(scope.ListRecords, filter.School); err != nil {
		return filter, err
	}
	if filter.Student != 0 {
		if _, err := s.Catalog.Student(ctx, filter.Student); err != nil {
			return filter, err
		}
	}
	if filter.Campaign < 0 || filter.Campaign > fitness.MaxCampaignID {
		return filter, apperr.InvalidField("campaign_id", "is not a campaign's id")
	}
	if filter.Job.ID == 0 {
		return filter, nil
	}
	job, err := s.Catalog.Job(ctx, filter.Job.ID)
	filter.Job = jobs.Ref(job)
	return filter, apperr.First(err, caller.Check(scope.ListRecords, scope.Owner{School: job.School}))
}

// source is one of the stored lists of changes, with the rows that have been read from it and not yet used.
type source struct {
	rows      []row
	exhausted bool
	read      func(context.Context) (rows []row, more bool, err error)
}

// row is one stored change.
type row struct {
	// time is in microseconds.
	time int64
	// describe returns nil if the row shows the caller no change.
	describe func(context.Context, *describer) (*pb.AuditEntry, error)
	// advance moves the source's mark past the row.
	advance func()
}

// newestSource returns the source whose next row is the newest, or nil if every source has ended.
func newestSource(ctx context.Context, sources []*source) (newest *source, _ error) {
	for _, s := range sources {
		for len(s.rows) == 0 && !s.exhausted {
			rows, more, err := s.read(ctx)
			if err != nil {
				return nil, err
			}
			s.rows, s.exhausted = rows, !more
		}
		if len(s.rows) > 0 && (newest == nil || s.rows[0].time > newest.rows[0].time) {
			newest = s
		}
	}
	return newest, nil
}

func catalogRow(entry *fitness.AuditEntry, advance func()) row {
	return row{entry.Time.UnixMicro(), func(ctx context.Context, d *describer) (*pb.AuditEntry, error) { return d.catalogEntry(ctx, entry) }, advance}
}

// logSource reads the audit log. Like historySource, it sets a zero mark just above the first row that it reads, so
// that a change made after the first page does not appear in a later one.
func (s *Service) logSource(filter fitness.AuditFilter, mark *int64, limit int) *source {
	return &source{read: func(ctx context.Context) (rows []row, more bool, _ error) {
		entries, err := s.Catalog.AuditPage(ctx, filter, *mark, limit)
		*mark = 1
		for i := range entries {
			*mark = max(*mark, entries[i].ID+1)
			rows = append(rows, catalogRow(&entries[i], func() { *mark = entries[i].ID }))
		}
		return rows, len(entries) == limit, err
	}}
}

func (s *Service) historySource(caller scope.Scope, filter fitness.AuditFilter, mark *fitness.RevisionKey, limit int) *source {
	before := *mark
	return &source{read: func(ctx context.Context) (rows []row, more bool, err error) {
		var revisions []ledger.CardChange
		revisions, before, err = s.Ledger.Revisions(ctx, caller, filter, before, limit)
		more = before.Time != 0
		if mark.Time == 0 && len(revisions) > 0 {
			mark.Time = revisions[0].Key().Time + 1
		} else if mark.Time == 0 && !more {
			mark.Time = 1
		}
		for i := range revisions {
			revision := &revisions[i]
			rows = append(rows, row{
				revision.Key().Time,
				func(ctx context.Context, d *describer) (*pb.AuditEntry, error) {
					return d.scorecardEntry(ctx, revision)
				},
				func() { *mark = revision.Key() },
			})
		}
		return rows, more, err
	}}
}

func (s *Service) oldCampaignSource(campaign fitness.CampaignID, mark *int64) *source {
	return &source{read: func(ctx context.Context) (rows []row, more bool, _ error) {
		entries, err := s.Catalog.OldCampaignAudit(ctx, campaign)
		entries = slices.DeleteFunc(entries, func(entry fitness.AuditEntry) bool { return *mark != 0 && entry.Time.UnixMicro() >= *mark })
		for i := range entries {
			rows = append(rows, catalogRow(&entries[i], func() { *mark = entries[i].Time.UnixMicro() }))
		}
		return rows, false, err
	}}
}
