package plantest

import (
	"regexp"
	"slices"
	"strings"
)

// smallTables do not grow with the number of schools or students, so a statement may read them in any way.
var smallTables = []string{
	"deployment", "campaigns", "campaign_gates", "standards", "items", "sequences", "leases", "regions",
	"shard_state", "view_state", "view_progress", "view_fence", "view_write_checks", "s", // s is shard_state in a join
	"shard_marks", "view_marks", "shard_generation", "shard_generations",
	"outbox", "parked_events", // the relay's queues, which it reads during any action
}

// ownKey matches a key that limits a read to some schools, students, jobs or tokens, or to single rows. A range of ids would
// span a campaign.
var ownKey = regexp.MustCompile(`\b(school_id|former_school_id|from_school_id|to_school_id|student_id|job_id|token_id)\b|` +
	`\b(id|card_id|code|national_no|secret_hash|input_hash|request_key)\b(\)::text)? ?= ?`)

// exceptions has the other statements that may read a part of an index, by table.
var exceptions = map[string]*regexp.Regexp{
	// The ends of a campaign's range, each with LIMIT 1.
	"audit_log": regexp.MustCompile(`^SELECT id - 1 FROM`),
	"history":   regexp.MustCompile(`^SELECT COALESCE\(\(SELECT changed_at`),
	// The hidden schools.
	"schools": regexp.MustCompile(`^SELECT id FROM schools WHERE state =`),
	// The unfinished jobs, whose number the queue limits, and those whose files are arriving.
	"jobs": regexp.MustCompile(`WHERE state (<= |IN |= (\?|\$1)$)`),
	// A server reads these once for each version of a campaign's rules: the schools that were closed or opened since the last
	// version, and those whose region has changed during the campaign.
	"submissions":      regexp.MustCompile(`gate_version > `),
	"campaign_regions": regexp.MustCompile(`^SELECT school_id, region FROM`),
}

// isInProportion reports whether an access keeps to the rows of the school that a statement is for.
func isInProportion(a access, statement string) bool {
	if exception := exceptions[a.table]; exception != nil && exception.MatchString(statement) {
		// MySQL scans a forced index while the range is most of a tiny table, as the test's few jobs are.
		return a.key != "" || strings.Contains(statement, "FORCE INDEX")
	}
	// The refresher, like the relay, works during any action.
	return strings.HasPrefix(a.table, "report_") || slices.Contains(smallTables, a.table) || ownKey.MatchString(a.key)
}
