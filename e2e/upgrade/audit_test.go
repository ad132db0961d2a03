package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// assertAuditOfOldChanges checks that the audit shows what the release recorded, once its history has been indexed.
func assertAuditOfOldChanges(t *testing.T, d *deployment) {
	t.Helper()
	count := func(entries []object, matches func(entry, change object) bool) (n int) {
		for _, entry := range entries {
			for _, change := range entry.list("changes") {
				if matches(entry, change) {
					n++
				}
			}
		}
		return n
	}
	var entries []object
	d.await("the audit of an old import", func() bool {
		entries = d.admin("GET /v1/audit?page_size=1000", "").list("entries")
		return count(entries, func(entry, _ object) bool {
			return entry.text("job_kind") == "import" && entry.text("action") == "create"
		}) > 0
	})
	assert.Positive(t, count(entries, func(entry, change object) bool {
		return entry.text("cause") == "CHANGE_CAUSE_HAND" && change.text("field") == "result" && change.text("before") != "" && change.text("after") != ""
	}), "a correction, with its value before")
	assert.Positive(t, count(entries, func(entry, change object) bool {
		return entry.text("subject") == "campaign" && change.text("field") == "locked" && entry.text("actor") != ""
	}), "a campaign's lock")
}
