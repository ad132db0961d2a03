package upgrade_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const recordingFile = "calls.json"

// A recording has the calls that a release served after its databases were dumped. It is stored as calls.json.
type recording struct {
	DumpTime time.Time `json:"dump_time"`
	// Tokens has each caller's secret. The secrets are valid only for the fixture.
	Tokens map[string]string `json:"tokens"`
	// WhilePaused are the calls that see the dumped data, with its events and jobs still pending.
	WhilePaused []call `json:"while_paused"`
	// AfterResuming are the calls that follow [deployment.finishPendingWork].
	AfterResuming []call `json:"after_resuming,omitempty"`
}

func readRecording(t *testing.T, folder string) (r recording) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, recordingFile))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &r))
	require.NotEmpty(t, r.WhilePaused)
	return r
}

// write saves the recording, with one call on each line.
func (r *recording) write(t *testing.T, folder string) {
	t.Helper()
	text := strings.NewReplacer(`{"caller":`, "\n"+`{"caller":`, `\u0026`, "&").Replace(encode(t, r))
	require.NoError(t, os.WriteFile(filepath.Join(folder, recordingFile), []byte(text+"\n"), 0o644))
}

// secondDSN is the placeholder for the second shard's DSN in a dump of the shard map.
const secondDSN = `"DSN OF THE SECOND SHARD"`

func (d *deployment) dump(folder string) {
	d.t.Helper()
	require.NoError(d.t, os.MkdirAll(folder, 0o755))
	for name, db := range d.databases {
		text := strings.ReplaceAll(db.dump(), d.secondDSNInDump(), secondDSN)
		require.NoError(d.t, os.WriteFile(filepath.Join(folder, name+".sql"), []byte(text), 0o644))
	}
}

func (d *deployment) secondDSNInDump() string {
	dsn := encode(d.t, d.databases["second"].dsn)
	if d.engine.Name == "mysql" {
		return strings.ReplaceAll(dsn, `\`, `\\`)
	}
	return dsn
}

var (
	// The request ids of jobs and transfers contain a time, as in 'import:7:1798500000000000'.
	timedRequestID = regexp.MustCompile(`'(?:(?:import|backfill|merge):\d+:|transfer/)\d+`)
	microseconds   = regexp.MustCompile(`\b\d{16}\b`)
)

// shiftTimesIn moves forward each time in text that is written in microseconds.
func shiftTimesIn(text string, shift time.Duration) string {
	return microseconds.ReplaceAllStringFunc(text, func(digits string) string {
		micros, _ := strconv.ParseInt(digits, 10, 64) // 16 digits always fit
		return fmt.Sprint(micros + shift.Microseconds())
	})
}

// load fills the empty databases from their dumps, with all work paused.
//
// Request outcomes, tokens, job files and replaced snapshots expire. So every stored time is moved
// forward, as if the dump had just been taken, and load returns the size of that shift.
func (d *deployment) load(folder string, dumpTime time.Time) (shift time.Duration) {
	d.t.Helper()
	shift = shiftSince(dumpTime)
	for name, db := range d.databases {
		dump, err := os.ReadFile(filepath.Join(folder, name+".sql"))
		require.NoError(d.t, err)
		text := strings.ReplaceAll(string(dump), secondDSN, d.secondDSNInDump())
		db.execDump(timedRequestID.ReplaceAllStringFunc(text, func(id string) string { return shiftTimesIn(id, shift) }))
		for _, table := range db.tables() {
			db.shiftTimes(table, shift)
		}
	}
	d.pauseWork()
	return shift
}

func (db *database) execDump(dump string) {
	db.t.Helper()
	for statement := range strings.SplitSeq(strings.TrimSuffix(dump, ";\n"), statementEnd) {
		db.exec("%s", statement)
	}
}

func shiftSince(dumpTime time.Time) time.Duration { return time.Since(dumpTime).Truncate(time.Second) }

func (db *database) shiftTimes(table string, shift time.Duration) {
	db.t.Helper()
	if table == "read_log" { // an id is a time, followed by 10 random bits
		db.exec("UPDATE read_log SET id = id + %d", shift.Microseconds()<<10)
	}
	columns, _ := db.query("SELECT * FROM %s LIMIT 0", table)
	for _, column := range columns {
		if name := column.Name(); isTimeColumn(name) {
			db.exec("UPDATE %[1]s SET %[2]s = %[2]s + %[3]d WHERE %[2]s > 0", table, name, shift.Microseconds())
		}
	}
}

// isTimeColumn reports whether a column stores a time. Despite its name, short_at stores a count of changes.
func isTimeColumn(column string) bool {
	return column == "due_since" || (strings.HasSuffix(column, "_at") && column != "short_at")
}
