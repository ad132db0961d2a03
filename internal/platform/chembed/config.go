package chembed

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
)

const (
	user       = "fitledger"
	database   = "fitledger"
	configFile = "config.xml"
	usersFile  = "users.xml"
	dsnFile    = "dsn"

	// `clickhouse local` exits after its last query. This query keeps it alive, by running until it is killed.
	keepAliveQuery     = "SELECT sleepEachRow(0.2) FROM system.numbers SETTINGS max_block_size=1 FORMAT Null"
	killKeepAliveQuery = "KILL QUERY WHERE query = '" + keepAliveQuery + "' ASYNC"
)

// The caches and pools are small, because the engine shares a machine with the rest of Fitledger. No system log table
// is configured, so ClickHouse stores no query text. Steady corrections make four small parts a second, so merges are
// made rarer and cheaper.
const configTemplate = `<clickhouse>
  <listen_host>127.0.0.1</listen_host>
  <tcp_port>%d</tcp_port>
  <timezone>UTC</timezone>
  <users_config>%s</users_config>
  <max_server_memory_usage_to_ram_ratio>0.6</max_server_memory_usage_to_ram_ratio>
  <mark_cache_size>134217728</mark_cache_size>
  <background_schedule_pool_size>16</background_schedule_pool_size>
  <max_thread_pool_free_size>32</max_thread_pool_free_size>
  <database_atomic_delay_before_drop_table_sec>0</database_atomic_delay_before_drop_table_sec>
  <max_table_size_to_drop>0</max_table_size_to_drop>
  <max_partition_size_to_drop>0</max_partition_size_to_drop>
  <merge_tree>
    <merge_selector_base>10</merge_selector_base>
    <auto_statistics_types></auto_statistics_types>
  </merge_tree>
  <s3><region>%s</region></s3>
</clickhouse>
`

// The keep-alive query can run only as the user "default" with no password, so that user has no other rights.
const usersTemplate = `<clickhouse>
  <profiles>
    <default>
      <log_queries>0</log_queries>
      <query_profiler_real_time_period_ns>0</query_profiler_real_time_period_ns>
      <query_profiler_cpu_time_period_ns>0</query_profiler_cpu_time_period_ns>
    </default>
  </profiles>
  <users>
    <default>
      <password></password>
      <profile>default</profile>
      <networks><ip>127.0.0.1</ip></networks>
      <grants>
        <query>GRANT SYSTEM LISTEN ON *.*</query>
        <query>GRANT SELECT ON system.numbers</query>
      </grants>
    </default>
    <%[1]s>
      <password_sha256_hex>%[2]x</password_sha256_hex>
      <profile>default</profile>
      <networks><ip>127.0.0.1</ip></networks>
    </%[1]s>
  </users>
</clickhouse>
`

func (s *Server) writeConfig(port int) error {
	return errors.Join(
		s.writeFile(configFile, fmt.Sprintf(configTemplate, port, html.EscapeString(filepath.Join(s.dir, usersFile)), html.EscapeString(s.s3Region))),
		s.writeFile(usersFile, fmt.Sprintf(usersTemplate, user, sha256.Sum256([]byte(s.password)))),
	)
}

func (s *Server) writeFile(name, text string) error {
	return os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600)
}
