package erasure

import (
	"context"
	"slices"
	"strconv"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
)

const auditPageSize = 1000

// aliasesOf returns every name and number that a student has had, from the audit log and the history of their scorecards.
func (e *Eraser) aliasesOf(ctx context.Context, system scope.Scope, student fitness.Student) (fitness.Aliases, error) {
	var aliases fitness.Aliases
	add := func(alias fitness.Alias) {
		if alias.Identity != (fitness.Identity{}) && !slices.Contains(aliases, alias) {
			aliases = append(aliases, alias)
		}
	}
	alias := fitness.Alias{School: student.School, Identity: student.Identity}
	add(alias)
	for before, more := int64(0), true; more; {
		entries, err := e.Catalog.AuditPage(ctx, fitness.AuditFilter{Student: student.ID}, before, auditPageSize)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if before = entry.ID; entry.Subject == fitness.SubjectStudent {
				alias = aliasBefore(alias, entry.Changes)
				add(alias)
			}
		}
		more = len(entries) == auditPageSize
	}
	revisions, err := e.Ledger.StudentRevisions(ctx, system, student.ID)
	for i := range revisions {
		add(fitness.Alias{School: revisions[i].Card.School, Identity: revisions[i].Card.Identity})
	}
	return aliases, err
}

// aliasBefore returns what an alias was before the changes.
func aliasBefore(alias fitness.Alias, changes []fitness.FieldChange) fitness.Alias {
	for _, change := range changes {
		switch change.Field {
		case "name":
			alias.Name = change.Before
		case "national_no":
			alias.NationalNo = change.Before
		case "local_no":
			alias.LocalNo = change.Before
		case "school_id":
			school, _ := strconv.ParseInt(change.Before, 10, 32) // an empty value is school 0
			alias.School = fitness.SchoolID(school)
		}
	}
	return alias
}

// clearReasons clears the reasons of other changes that name the student. Of scorecards' histories, it searches only
// those of the student's schools.
func (e *Eraser) clearReasons(ctx context.Context, aliases fitness.Aliases) error {
	if err := e.Ledger.IndexOldHistory(ctx); err != nil {
		return err
	}
	for i, alias := range aliases {
		if aliases[:i].Attended(alias.School) {
			continue
		}
		for _, shard := range e.Router.Map().AllShards() {
			if err := shard.ClearReasons(ctx, alias.School, aliases.NamedIn); err != nil {
				return err
			}
		}
	}
	return e.Catalog.ClearReasons(ctx, aliases.NamedIn)
}

// clearJobReason clears the reason in a job's details if it names the student, and reports whether it did.
func clearJobReason(job *jobs.Job, aliases fitness.Aliases) bool {
	wrapper := new(pb.Job).ProtoReflect()
	kind := wrapper.Descriptor().Oneofs().ByName("details").Fields().ByName(protoreflect.Name(job.Kind))
	if kind == nil { // a newer server submitted the job
		return false
	}
	details, reason := wrapper.NewField(kind).Message(), kind.Message().Fields().ByName("reason")
	if reason == nil || proto.Unmarshal(job.Details, details.Interface()) != nil || !aliases.NamedIn(details.Get(reason).String(), job.School) {
		return false
	}
	details.Clear(reason)
	job.Details, _ = proto.Marshal(details.Interface()) // a message that was just decoded always encodes
	return true
}
