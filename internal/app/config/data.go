package config

import "path/filepath"

// What a data directory holds. These names are part of the storage format.
const (
	CatalogFile         = "catalog.db"
	ShardFile           = "shard.db"
	ViewsFile           = "views.db"
	ClickHouseDirectory = "clickhouse"
	LockFile            = "server.lock"

	// EmbeddedName is the name of the default shard, and of the default view shard.
	EmbeddedName = "local"
)

// EmbeddedDSN returns the DSN of a SQLite file in the data directory.
func (c *Config) EmbeddedDSN(file string) string { return "sqlite:" + filepath.Join(c.Data, file) }

// AdminTokenPath returns the file that keeps the first admin token, when none is configured.
func (c *Config) AdminTokenPath() string { return filepath.Join(c.Data, "admin-token") }
