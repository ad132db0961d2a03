package config

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/platform/dbname"
)

func (c *Config) check() error {
	switch {
	case c.Data == "":
		return errors.New("there is no home directory for the data; give --data")
	case c.LeaseDuration < time.Second:
		return errors.New("lease_duration must be at least 1s")
	case c.Imports.Workers < 1 || c.Jobs.Workers < 1:
		return errors.New("imports.workers and jobs.workers must be at least 1")
	case c.Limits.Uploads.Check() != nil:
		return c.Limits.Uploads.Check()
	case c.Jobs.KeepFiles <= 0:
		return errors.New("jobs.keep_files must be positive")
	case sheet.CheckEncoding(c.Imports.Encoding) != nil:
		return fmt.Errorf("imports.encoding: %w", sheet.CheckEncoding(c.Imports.Encoding))
	case c.Reconcile.Quiet < 0 || (c.Reconcile.Interval != 0 && c.Reconcile.Interval < time.Second):
		return errors.New("reconcile.interval must be 0 or at least 1s, and reconcile.quiet cannot be negative")
	case c.PublicURL != "" && !isSiteAddress(c.PublicURL):
		return errors.New("public_url must be like https://fitness.example.org, with no user, path, query or fragment")
	case c.Sessions.IdleTimeout < time.Second || c.Sessions.MaxAge < time.Second:
		return errors.New("sessions.idle_timeout and sessions.max_age must be at least 1s")
	case c.RateLimit < 0:
		return errors.New("rate_limit cannot be negative")
	case c.Reports.MinGroupSize < 0:
		return errors.New("reports.min_group_size cannot be negative")
	case c.Limits.Reports.Check() != nil:
		return c.Limits.Reports.Check()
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

// isSiteAddress reports whether text is the address of a site's root, which is where the web app is served.
func isSiteAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" &&
		strings.TrimSuffix(text, "/") == u.Scheme+"://"+u.Host
}

// storageURL allows only a few characters, because ClickHouse would treat others in a path as glob patterns.
var storageURL = regexp.MustCompile(`^https?://[\w.:\[\]-]+(/\w[\w.-]*)+/?$`)

// virtualHostedURL matches a URL whose bucket can become the first label of its host.
var virtualHostedURL = regexp.MustCompile(`^https?://[\w.-]*[A-Za-z][\w.-]*(:\d+)?/[a-z0-9][a-z0-9-]{1,61}[a-z0-9](/|$)`)

func (c *Config) checkCluster() error {
	switch options := &c.Cluster; {
	case !options.Configured():
		return nil
	case c.ClickHouse.DSN != "":
		return errors.New("give clickhouse.dsn or cluster.storage.url, and not both")
	case !storageURL.MatchString(options.Storage.URL):
		return errors.New("cluster.storage.url must be like https://host/bucket/folder, with only letters, digits, dots, hyphens and underscores in its names")
	case options.Storage.AccessKeyID == "" || options.Storage.SecretAccessKey == "" || options.Storage.Region == "":
		return errors.New("cluster.storage needs a region, an access_key_id and a secret_access_key")
	case !slices.Contains([]string{"", cluster.PathStyle, cluster.VirtualHostedStyle}, options.Storage.Addressing):
		return errors.New("cluster.storage.addressing must be path or virtual_hosted")
	case options.Storage.Addressing == cluster.VirtualHostedStyle && !virtualHostedURL.MatchString(options.Storage.URL):
		return errors.New("with virtual_hosted addressing, cluster.storage.url must be like https://host/bucket/folder, " +
			"where the host is not an IP address, and the bucket has 3 to 63 lower-case letters, digits and hyphens")
	case !dbname.Valid(options.WriteGroup) || !dbname.Valid(options.ReadGroup):
		return errors.New("cluster.write_group and cluster.read_group must be made of letters, digits and hyphens")
	case options.FailoverAfter < time.Second || options.GracePeriod < time.Second:
		return errors.New("cluster.failover_after and cluster.grace_period must be at least 1s")
	}
	return nil
}
