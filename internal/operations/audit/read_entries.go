package audit

import (
	"context"
	"encoding/json"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

const (
	actionRead   = "read"
	actionExport = "export"
)

// readSource reads the read log, with this server's latest entries.
func (s *Service) readSource(ctx context.Context, d *describer, filters []fitness.AuditFilter, mark *fitness.ReadID, limit int) (*source, error) {
	if err := s.Recorder.Flush(ctx); err != nil {
		return nil, err
	}
	var exportSchools []fitness.SchoolID
	if d.filter.Student != 0 {
		revisions, err := s.Ledger.StudentRevisions(ctx, scope.System(d.caller.Actor()), d.filter.Student)
		if err != nil {
			return nil, err
		}
		d.revisions = revisions
		exportSchools = d.schoolsAttended(ctx)
	}
	return &source{read: func(ctx context.Context) (rows []row, more bool, _ error) {
		entries, err := s.Catalog.ReadPage(ctx, filters, exportSchools, *mark, limit)
		*mark = 1
		for i := range entries {
			entry := &entries[i]
			*mark = max(*mark, entry.ID+1)
			rows = append(rows, row{
				entry.ID.Time().UnixMicro(),
				func(ctx context.Context, d *describer) (*pb.AuditEntry, error) { return d.readEntry(ctx, entry) },
				func() { *mark = entry.ID },
			})
		}
		return rows, len(entries) == limit, err
	}}, nil
}

// schoolsAttended returns the schools that the page's student has been in, of those that the page covers.
func (d *describer) schoolsAttended(ctx context.Context) []fitness.SchoolID {
	schools := []fitness.SchoolID{d.students.get(ctx, d.filter.Student).School}
	for i := range d.revisions {
		schools = append(schools, d.revisions[i].Card.School)
	}
	slices.Sort(schools)
	return slices.DeleteFunc(slices.Compact(schools), func(school fitness.SchoolID) bool { return school == 0 || !d.covers(school) })
}

// covers reports whether the page may show all of a school's entries.
func (d *describer) covers(school fitness.SchoolID) bool {
	return (d.filter.School == 0 || d.filter.School == school) && d.maySee(school)
}

// readEntry describes a read or an export. It returns nil if the entry is not for the caller, or not about the page's student.
func (d *describer) readEntry(ctx context.Context, stored *fitness.ReadEntry) (*pb.AuditEntry, error) {
	action, shown := actionRead, d.covers(stored.School)
	if stored.Student == 0 {
		action, shown = actionExport, d.showsExport(ctx, stored)
	}
	if !shown {
		return nil, d.err
	}
	entry := d.newEntry(ctx, stored.ID.Time(), fitness.Origin{Actor: stored.Actor, Job: stored.Job}, stored.School, stored.Campaign)
	entry.Subject, entry.Action, entry.Grade, entry.ClassName = string(stored.Subject), action, int32(stored.Grade), stored.Class
	if stored.Student != 0 {
		d.nameStudent(ctx, entry, stored.Student)
	}
	return entry, d.err
}

// showsExport reports whether an export could have had names from the schools that the page covers. If the page is about
// a student, it must have been able to include that student.
func (d *describer) showsExport(ctx context.Context, export *fitness.ReadEntry) bool {
	var parts []scope.Part
	if len(export.Parts) > 0 {
		if err := json.Unmarshal(export.Parts, &parts); err != nil {
			d.err = err
		}
	} else if export.School != 0 {
		parts = []scope.Part{{School: export.School}}
	}
	allSchools := len(export.Parts) == 0 && export.School == 0
	includes := func(wanted func(scope.Part) bool) bool { return allSchools || slices.ContainsFunc(parts, wanted) }
	switch {
	case d.filter.Student == 0:
		return d.seesWholeSchool && includes(func(p scope.Part) bool { return d.covers(p.School) })
	case export.Subject == fitness.SubjectErrorWorkbook: // a rejected row may be about a student who is on no roster
		schools := d.schoolsAttended(ctx)
		return len(schools) > 0 && includes(func(p scope.Part) bool { return slices.Contains(schools, p.School) })
	}
	card := d.scorecardAt(export)
	return card.Live() && d.covers(card.School) &&
		(export.Grade == 0 || export.Grade == card.Grade) && (export.Class == "" || export.Class == card.Class) &&
		includes(func(p scope.Part) bool {
			return p.School == card.School && (len(p.Classes) == 0 || slices.Contains(p.Classes, scope.Class{Grade: card.Grade, Name: card.Class}))
		})
}

// scorecardAt returns the page's student's scorecard in an export's campaign, as it was when the export began.
func (d *describer) scorecardAt(export *fitness.ReadEntry) *fitness.Scorecard {
	for _, revision := range slices.Backward(d.revisions) {
		if revision.Card.ID.Campaign() == export.Campaign && !revision.Time.After(export.ID.Time()) {
			return &revision.Card
		}
	}
	return &fitness.Scorecard{}
}
