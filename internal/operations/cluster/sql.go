package cluster

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/operations/chlayout"
)

// database holds a node's tables. Its engine is Memory, so a node that restarts has none, and
// cannot go on writing a prefix that it has lost meanwhile.
const database = "fitledger_cluster"

// The codecs, by the names that the commit log has for them.
var codecs = map[string]string{"lz4": "LZ4", "zstd": "ZSTD(3)"}

// A reader looks for new parts every 5 seconds, so the writer keeps the ones that it has merged for twice as long.
const (
	readerSettings = "refresh_parts_interval = 5"
	writerSettings = "old_parts_lifetime = 10"
)

// By default ClickHouse gives a first request to S3 a fraction of a second, and then holds back all its
// threads and tries 500 times. That turns a busy bucket into a dead one, and its callers here retry anyway.
var s3Settings = map[string]string{"s3_use_adaptive_timeouts": "0", "s3_slow_all_threads_after_network_error": "0", "s3_retry_attempts": "5"}

var needsEscape = regexp.MustCompile(`[^\w ,.:/()-]`)

// literal quotes text so that neither ClickHouse nor the driver's placeholders find anything in it.
func literal(text string) string {
	return "'" + needsEscape.ReplaceAllStringFunc(text, func(character string) (escaped string) {
		for _, b := range []byte(character) {
			escaped += fmt.Sprintf(`\x%02x`, b)
		}
		return escaped
	}) + "'"
}

// file returns the table function for one object.
func (b *bucket) file(key string, formatAndColumns ...string) string {
	arguments := append([]string{b.endpoint + key, b.storage.AccessKeyID, b.storage.SecretAccessKey}, formatAndColumns...)
	for i := range arguments {
		arguments[i] = literal(arguments[i])
	}
	return "s3(" + strings.Join(arguments, ", ") + ")"
}

// place tells package analytics where the snapshots are, and which of a node's tables to use.
func (b *bucket) place(table string) chlayout.Shared {
	return chlayout.Shared{Database: database, Table: table, Snapshot: func(campaign fitness.CampaignID, serial int64, columns string) string {
		return b.file(b.snapshotKey(analytics.SnapshotID{Campaign: campaign, Serial: serial}), "Parquet", strings.Join(strings.Fields(columns), " "))
	}}
}

// disk names ClickHouse's disk for a holding. A node keeps a disk until it restarts, and refuses a second that writes the same prefix.
func (h holding) disk() string { return fmt.Sprintf("fitledger_%s_%s", h.role, h.prefix) }

// attach returns the statement that opens a table's prefix on a node. CREATE would refuse a prefix that has parts.
func (b *bucket) attach(h holding, t table) string {
	settings := readerSettings
	if h.role == writes {
		settings = writerSettings
	}
	disk := fmt.Sprintf(`disk(name = '%s', type = 's3_plain_rewritable', readonly = %t, endpoint = %s, region = %s,
		access_key_id = %s, secret_access_key = %s, use_environment_credentials = false, use_adaptive_timeouts = false)`,
		h.disk(), h.role == reads, literal(b.endpoint+b.shardKey(t.prefix)), literal(b.storage.Region),
		literal(b.storage.AccessKeyID), literal(b.storage.SecretAccessKey))
	return fmt.Sprintf("ATTACH TABLE %s.%s UUID '%s' %s, %s, default_compression_codec = '%s', table_disk = true, disk = %s COMMENT '%s'",
		database, h.name, uuid.New(), chlayout.Scorecards, settings, codecs[t.compression], disk, h.comment())
}

// killQueries ends whatever uses a table. The name is split so that the statement does not find itself.
func killQueries(name string) string {
	return fmt.Sprintf("KILL QUERY WHERE position(query, concat(%s, %s)) > 0 SYNC", literal(database), literal("."+name))
}
