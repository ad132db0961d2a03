// Package audit lists who changed, read and exported what. It merges the catalog's audit log and read log with the
// scorecards' history on every shard.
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
	ReadPage(ctx context.Context, filters []fitness.AuditFilter, exportSchools []fitness.SchoolID, before fitness.ReadID, limit int) ([]fitness.ReadEntry, error)
	AuditPageOfAny(ctx context.Context, filters []fitness.AuditFilter, before int64, limit int) ([]fitness.AuditEntry, error)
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
	Catalog  Catalog
	Ledger   *ledger.Ledger
	Recorder *Recorder
}

// Position says where a page starts in each source of changes. Every source is read below its own mark, so the order
// within a source does not depend on servers' clocks. The zero Position is the start.
type Position struct {
	// Log is an id in the audit log.
	Log int64
	// OldCampaigns is a time in microseconds, among the changes that format 1 made to campaigns.
	OldCampaigns int64
	History      fitness.RevisionKey
	Reads        fitness.ReadID
}

// List returns up to limit entries of a kind that match filter, newest first. Of filter.Job, only the id is needed. next is nil
// after the last page.
func (s *Service) List(
	ctx context.Context, caller scope.Scope, filter fitness.AuditFilter, kind pb.AuditKind, from Position, limit int,
) (entries []*pb.AuditEntry, next *Position, err error) {
	reach, err := caller.Reach(scope.ListRecords, filter.School)
	if err != nil {
		return nil, nil, err
	}
	if pb.AuditKind_name[int32(kind)] == "" {
		return nil, nil, apperr.InvalidField("kind", "is not a kind of audit entry")
	}
	if filter, err = s.checkFilter(ctx, caller, filter); err != nil {
		return nil, nil, err
	}
	describer, err := newDescriber(ctx, s.Catalog, caller, filter)
	if err != nil {
		return nil, nil, err
	}
	describer.seesWholeSchool = reach.All || slices.ContainsFunc(reach.Schools, describer.maySee)
	sources, err := s.sources(ctx, describer, reach, kind, &from, max(limit+1, minRowsPerRead))
	if err != nil {
		return nil, nil, err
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

// sources returns the lists that have the entries of a kind. Each reads up to limit rows at a time, and moves its mark in from.
func (s *Service) sources(ctx context.Context, d *describer, reach scope.Reach, kind pb.AuditKind, from *Position, limit int) (sources []*source, _ error) {
	filter, filters := d.filter, ledger.SplitBySchool(d.filter, reach)
	if kind == pb.AuditKind_AUDIT_KIND_READS || kind == pb.AuditKind_AUDIT_KIND_ALL {
		readFilters := filters
		if filter.Job.ID != 0 { // A job's only entries are the downloads of its error workbook.
			readFilters = []fitness.AuditFilter{{Student: filter.Student, School: d.jobs.get(ctx, filter.Job.ID).School, Campaign: filter.Campaign, Job: filter.Job}}
		}
		reads, err := s.readSource(ctx, d, readFilters, &from.Reads, limit)
		if sources = append(sources, reads); err != nil || kind == pb.AuditKind_AUDIT_KIND_READS {
			return sources, err
		}
	}
	if reach.All && filter == (fitness.AuditFilter{Campaign: filter.Campaign}) {
		sources = append(sources, s.oldCampaignSource(filter.Campaign, &from.OldCampaigns))
	}
	if filter == (fitness.AuditFilter{}) && !slices.Contains(filters, filter) {
		for _, region := range d.caller.RegionsWith(scope.ManagePeople) {
			filters = append(slices.Clip(filters), fitness.AuditFilter{Region: region})
		}
	}
	return append([]*source{s.logSource(filters, &from.Log, limit), s.historySource(d.caller, filter, &from.History, limit)}, sources...), nil
}

// checkFilter validates a filter, and completes its job.
func (s *Service) checkFilter(ctx context.Context, caller scope.Scope, filter fitness.AuditFilter) (_ fitness.AuditFilter, err error) {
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
	return filter, apperr.First(err, jobs.CheckAccess(caller, scope.ListRecords, job))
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
func (s *Service) logSource(filters []fitness.AuditFilter, mark *int64, limit int) *source {
	return &source{read: func(ctx context.Context) (rows []row, more bool, _ error) {
		entries, err := s.Catalog.AuditPageOfAny(ctx, filters, *mark, limit)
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
