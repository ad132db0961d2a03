// Package config reads a server's settings. docs/operators/configuration.md describes them.
package config

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/platform/dbname"
)

// DefaultGRPC is where a server listens, and a client looks, unless told otherwise.
const DefaultGRPC = "127.0.0.1:50051"

// Config is all of a server's settings.
type Config struct {
	// Data holds the embedded databases and the first admin token.
	Data string `mapstructure:"data"`

	HTTP           string           `mapstructure:"http"`
	GRPC           string           `mapstructure:"grpc"`
	Metrics        string           `mapstructure:"metrics"`
	TLS            TLS              `mapstructure:"tls"`
	AllowPlaintext bool             `mapstructure:"allow_plaintext"`
	CORSOrigins    []string         `mapstructure:"cors_origins"`
	RateLimit      int              `mapstructure:"rate_limit"`
	AdminToken     string           `mapstructure:"admin_token"`
	OIDC           auth.OIDCOptions `mapstructure:"oidc"`

	// Catalog is a DSN. It, the shards and the views default to SQLite files in Data.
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

	// LeaseDuration is how long a silent server's background work waits before another takes it over.
	LeaseDuration time.Duration `mapstructure:"lease_duration"`
	Log           Log           `mapstructure:"log"`
}

// TLS names the files that turn TLS on.
type TLS struct {
	CertFile string `mapstructure:"cert_file"`
	KeyFile  string `mapstructure:"key_file"`
}

// Database is a shard or a view shard.
type Database struct {
	Name string `mapstructure:"name"`
	DSN  string `mapstructure:"dsn"`
}

// ClickHouse names an external server or, without a DSN, says where the embedded engine comes from.
type ClickHouse struct {
	DSN     string `mapstructure:"dsn"`
	Library string `mapstructure:"library"`
	Mirror  string `mapstructure:"mirror"`
}

// Reports says what reports show.
type Reports struct {
	// MinGroupSize is the number of students under which a group is withheld from analysts. Zero withholds nothing.
	MinGroupSize int `mapstructure:"min_group_size"`
}

// Imports says how uploads are read.
type Imports struct {
	// Workers is how many imports this server runs at once.
	Workers int `mapstructure:"workers"`
	// Encoding is that of text files with no byte-order mark whose upload names none. Empty means UTF-8.
	Encoding string `mapstructure:"encoding"`
}

// Jobs says how other background work is run.
type Jobs struct {
	// Workers is how many jobs other than imports this server runs at once.
	Workers int `mapstructure:"workers"`
	// KeepFiles is how long a job's problems and error workbook outlive it.
	KeepFiles time.Duration `mapstructure:"keep_files"`
}

// Reconcile is the schedule on which campaigns that have changed are reconciled.
type Reconcile struct {
	// Interval is the least time between two runs of one campaign. Zero turns the schedule off.
	Interval time.Duration `mapstructure:"interval"`
	// Quiet is how long a run waits for a campaign to stop changing.
	Quiet  time.Duration `mapstructure:"quiet"`
	Repair bool          `mapstructure:"repair"`
}

// Log says how to log, to standard error.
type Log struct {
	Level slog.Level `mapstructure:"level"`
	// Format is "text" or "json".
	Format string `mapstructure:"format"`
}

// Default returns the settings of a server that is given none.
func Default() Config {
	return Config{
		Data:          defaultData(),
		HTTP:          "127.0.0.1:8080",
		GRPC:          DefaultGRPC,
		RateLimit:     10_000,
		Cluster:       cluster.DefaultOptions(),
		Reports:       Reports{MinGroupSize: 10},
		Imports:       Imports{Workers: jobs.DefaultWorkers},
		Jobs:          Jobs{Workers: jobs.DefaultWorkers, KeepFiles: jobs.DefaultKeepFiles},
		Reconcile:     Reconcile{Interval: 6 * time.Hour, Quiet: 15 * time.Minute},
		LeaseDuration: 10 * time.Second,
		Log:           Log{Format: "text"},
	}
}

// defaultData does not depend on the working directory, so that a server started from another finds its data.
func defaultData() string {
	if base := os.Getenv("XDG_DATA_HOME"); base != "" {
		return filepath.Join(base, "fitledger")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".local", "share", "fitledger")
}

// Load returns the defaults, overridden by a YAML file if one is named, then by FITLEDGER_
// environment variables, then by the flags that were given and share a key's name.
func Load(file string, flags *pflag.FlagSet) (Config, error) {
	v := viper.NewWithOptions(viper.ExperimentalBindStruct())
	v.SetEnvPrefix("FITLEDGER")
	v.SetEnvKeyReplacer(strings.NewReplacer(".", "_"))
	v.AutomaticEnv()
	if file != "" {
		v.SetConfigFile(file)
		v.SetConfigType("yaml")
		if err := v.ReadInConfig(); err != nil {
			return Config{}, fmt.Errorf("read %s: %w", file, err)
		}
	}
	for _, name := range []string{"data", "http", "grpc", "allow-plaintext"} {
		if flags.Changed(name) {
			v.Set(strings.ReplaceAll(name, "-", "_"), flags.Lookup(name).Value.String())
		}
	}
	c := Default()
	err := v.UnmarshalExact(&c, viper.DecodeHook(mapstructure.ComposeDecodeHookFunc(
		mapstructure.TextUnmarshallerHookFunc(), mapstructure.StringToTimeDurationHookFunc(), mapstructure.StringToSliceHookFunc(","),
	)))
	if err == nil {
		err = errors.Join(c.expandSecrets(), c.check(), c.checkCluster())
	}
	if err != nil {
		return Config{}, fmt.Errorf("configuration: %w", err)
	}
	return c, nil
}

var variable = regexp.MustCompile(`\$\{\w+\}`)

// expandSecrets replaces ${NAME} by that environment variable, so that passwords can stay out of the file.
func (c *Config) expandSecrets() error {
	dsns := []*string{&c.Catalog, &c.ClickHouse.DSN, &c.Cluster.Storage.AccessKeyID, &c.Cluster.Storage.SecretAccessKey}
	for _, databases := range [][]Database{c.Shards, c.Views} {
		for i := range databases {
			dsns = append(dsns, &databases[i].DSN)
		}
	}
	var unset []error
	for _, dsn := range dsns {
		*dsn = variable.ReplaceAllStringFunc(*dsn, func(reference string) string {
			value, set := os.LookupEnv(strings.Trim(reference, "${}"))
			if !set {
				unset = append(unset, fmt.Errorf("a DSN or key uses %s, which is not set", reference))
			}
			return value
		})
	}
	return errors.Join(unset...)
}

func (c *Config) check() error {
	switch {
	case c.Data == "":
		return errors.New("there is no home directory for the data; give --data")
	case c.LeaseDuration < time.Second:
		return errors.New("lease_duration must be at least 1s")
	case c.Imports.Workers < 1 || c.Jobs.Workers < 1:
		return errors.New("imports.workers and jobs.workers must be at least 1")
	case c.Jobs.KeepFiles <= 0:
		return errors.New("jobs.keep_files must be positive")
	case sheet.CheckEncoding(c.Imports.Encoding) != nil:
		return fmt.Errorf("imports.encoding: %w", sheet.CheckEncoding(c.Imports.Encoding))
	case c.Reconcile.Quiet < 0 || (c.Reconcile.Interval != 0 && c.Reconcile.Interval < time.Second):
		return errors.New("reconcile.interval must be 0 or at least 1s, and reconcile.quiet cannot be negative")
	case c.RateLimit < 0:
		return errors.New("rate_limit cannot be negative")
	case c.Reports.MinGroupSize < 0:
		return errors.New("reports.min_group_size cannot be negative")
	case c.Log.Format != "text" && c.Log.Format != "json":
		return errors.New("log.format must be text or json")
	}
	for key, databases := range map[string][]Database{"shards": c.Shards, "views": c.Views} {
		seen := map[string]bool{}
		for i, db := range databases {
			if !dbname.Valid(db.Name) || seen[db.Name] || db.DSN == "" {
				return fmt.Errorf("%s[%d] needs a dsn, and a name of its own made of letters, digits and hyphens", key, i)
			}
			seen[db.Name] = true
		}
	}
	return nil
}
