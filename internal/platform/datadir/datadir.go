// Package datadir names what a server keeps in its data directory. The names are part of the storage format.
package datadir

// The files and folders in a data directory.
const (
	CatalogFile         = "catalog.db"
	ShardFile           = "shard.db"
	ViewsFile           = "views.db"
	ClickHouseDirectory = "clickhouse"
	LockFile            = "server.lock"
)

// ShardName is the name that the shard map gives to the shard in ShardFile, and to the view shard in ViewsFile.
const ShardName = "local"
