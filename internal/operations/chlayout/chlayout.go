// Package chlayout is what package analytics and the cluster must agree on: the form of the
// scorecards table, and how to say where one is.
package chlayout

import "github.com/fitledger/fitledger/internal/fitness"

// Version rises with any change to the tables, snapshots included.
const Version = 1

// Scorecards is the table's definition, up to and including its first settings.
//
// Nothing correctable is in the sort key or the partition, and tombstones are ordinary rows that
// are never cleaned up. Merged parts are looked for every second or two, since erasure waits for them to go.
const Scorecards = `(
	campaign       Int32,
	student        Int32,
	revision       UInt64,
	date           Date,
	school         Int32,
	region         LowCardinality(String),
	grade          UInt8,
	class          LowCardinality(String),
	sex            UInt8,
	placed_by_hand Bool,
	standard       LowCardinality(String),
	presence       UInt8,
	completion     UInt8,
	"results.item"    Array(UInt8),
	"results.version" Array(Int64),
	"results.status"  Array(UInt8),
	"results.source"  Array(UInt8),
	"results.value"   Array(Int32),
	"results.score"   Array(Int32),
	"results.bonus"   Array(Int32),
	"results.level"   Array(UInt8),
	"results.band"    Array(LowCardinality(String))
)
ENGINE = ReplacingMergeTree(revision)
PARTITION BY toYYYYMM(date)
ORDER BY (campaign, student)
SETTINGS index_granularity = 2048, cleanup_delay_period = 1, max_cleanup_delay_period = 2, cleanup_delay_period_random_add = 0`

// Shared says where a node of a cluster finds data that lies in shared storage.
type Shared struct {
	// Database and Table name a scorecards table. Reading a snapshot needs none.
	Database, Table string
	// Snapshot returns the table function that reads and writes a snapshot's file, given its columns.
	Snapshot func(campaign fitness.CampaignID, serial int64, columns string) string
}
