// Package config reads a server's settings. docs/operators/configuration.md describes them.
package config

import (
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/sessions"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/operations/monitor"
	"github.com/fitledger/fitledger/internal/platform/listen"
	"github.com/fitledger/fitledger/internal/platform/quota"
	"github.com/fitledger/fitledger/internal/reports"
)

// DefaultGRPC is the default address for both the server's gRPC port and the commands that connect to it.
const DefaultGRPC = "127.0.0.1:50051"

// Config is all of a server's settings.
type Config struct {
	// Data is the directory for the embedded databases and the first admin token.
	Data string `mapstructure:"data"`

	HTTP           string           `mapstructure:"http"`
	GRPC           string           `mapstructure:"grpc"`
	Metrics        string           `mapstructure:"metrics"`
	TLS            TLS              `mapstructure:"tls"`
	AllowPlaintext bool             `mapstructure:"allow_plaintext"`
	PublicURL      string           `mapstructure:"public_url"`
	CORSOrigins    []string         `mapstructure:"cors_origins"`
	RateLimit      int              `mapstructure:"rate_limit"`
	AdminToken     string           `mapstructure:"admin_token"`
	OIDC           auth.OIDCOptions `mapstructure:"oidc"`
	Sessions       sessions.Options `mapstructure:"sessions"`
	TrustedProxies []netip.Prefix   `mapstructure:"trusted_proxies"`

	// Catalog is the catalog's DSN. By default the catalog, the shard and the views are SQLite files in Data.
	Catalog string     `mapstructure:"catalog"`
	Shards  []Database `mapstructure:"shards"`
	// Views default to the databases of the configured shards.
	Views      []Database      `mapstructure:"views"`
	ClickHouse ClickHouse      `mapstructure:"clickhouse"`
	Cluster    cluster.Options `mapstructure:"cluster"`
	Reports    Reports         `mapstructure:"reports"`
	Imports    Imports         `mapstructure:"imports"`
	Jobs       Jobs            `mapstructure:"jobs"`
	Reconcile  Reconcile       `mapstructure:"reconcile"`
	Limits     Limits          `mapstructure:"limits"`
	Health     monitor.Options `mapstructure:"health"`

	// LeaseDuration is how long a server may be unresponsive before another server takes over its background work.
	LeaseDuration time.Duration `mapstructure:"lease_duration"`
	Log           Log           `mapstructure:"log"`
}

// TLS names the certificate and key files. Setting them turns TLS on.
type TLS struct {
	CertFile string `mapstructure:"cert_file"`
	KeyFile  string `mapstructure:"key_file"`
}

// Database is a shard or a view shard.
type Database struct {
	Name string `mapstructure:"name"`
	DSN  string `mapstructure:"dsn"`
}

// ClickHouse has the DSN of an external server. Without a DSN, Library and Mirror say where to get the embedded
// engine.
type ClickHouse struct {
	DSN     string `mapstructure:"dsn"`
	Library string `mapstructure:"library"`
	Mirror  string `mapstructure:"mirror"`
}

// Reports has the settings for reports.
type Reports struct {
	// MinGroupSize is the fewest students that a group must have for analysts to see its figures. Zero means no
	// minimum.
	MinGroupSize int `mapstructure:"min_group_size"`
}

// Imports has the settings for import jobs.
type Imports struct {
	// Workers is how many imports this server works on at once.
	Workers int `mapstructure:"workers"`
	// Encoding is the default for text files that have no byte-order mark. An upload can override it. Empty means
	// UTF-8.
	Encoding string `mapstructure:"encoding"`
}

// Jobs has the settings for background jobs.
type Jobs struct {
	// Workers is how many jobs other than imports this server runs at once.
	Workers int `mapstructure:"workers"`
	// KeepFiles is how long a job's problem list and error workbook are kept after the job ends.
	KeepFiles time.Duration `mapstructure:"keep_files"`
}

// Reconcile is the schedule for reconciling the campaigns that have changed.
type Reconcile struct {
	// Interval is the minimum time between two runs for one campaign. Zero turns the schedule off.
	Interval time.Duration `mapstructure:"interval"`
	// Quiet is how long a run waits for a campaign to stop changing.
	Quiet  time.Duration `mapstructure:"quiet"`
	Repair bool          `mapstructure:"repair"`
}

// Limits bound what callers can use of a server. docs/operators/limits.md describes them.
type Limits struct {
	Calls          quota.Shares            `mapstructure:"calls"`
	Streams        quota.Shares            `mapstructure:"streams"`
	Downloads      quota.Shares            `mapstructure:"downloads"`
	BodyMiB        quota.Shares            `mapstructure:"body_mib"`
	Connections    listen.ConnectionLimits `mapstructure:"connections"`
	StallTimeout   time.Duration           `mapstructure:"stall_timeout"`
	ListsPerCaller int                     `mapstructure:"lists_per_caller"`
	ListsPerSchool int                     `mapstructure:"lists_per_school"`
	Uploads        jobs.Quotas             `mapstructure:"uploads"`
	Reports        reports.Limits          `mapstructure:"reports"`
}

// Log has the settings for the log, which goes to standard error.
type Log struct {
	Level slog.Level `mapstructure:"level"`
	// Format is "text" or "json".
	Format string `mapstructure:"format"`
}

// Default returns the default settings.
func Default() Config {
	return Config{
		Data:          defaultDataDir(),
		HTTP:          "127.0.0.1:8080",
		GRPC:          DefaultGRPC,
		RateLimit:     10_000,
		Sessions:      sessions.DefaultOptions(),
		Cluster:       cluster.DefaultOptions(),
		Reports:       Reports{MinGroupSize: 10},
		Imports:       Imports{Workers: jobs.DefaultWorkers},
		Jobs:          Jobs{Workers: jobs.DefaultWorkers, KeepFiles: jobs.DefaultKeepFiles},
		Reconcile:     Reconcile{Interval: 6 * time.Hour, Quiet: 15 * time.Minute},
		Limits:        Limits{Uploads: jobs.DefaultQuotas(), Reports: reports.DefaultLimits()}.withServerDefaults(),
		Health:        monitor.DefaultOptions(),
		LeaseDuration: 10 * time.Second,
		Log:           Log{Format: "text"},
	}
}

// defaultDataDir returns the default data directory. It does not depend on the working directory, so a server finds its
// data wherever it is started.
func defaultDataDir() string {
	if base := os.Getenv("XDG_DATA_HOME"); base != "" {
		return filepath.Join(base, "fitledger")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".local", "share", "fitledger")
}
