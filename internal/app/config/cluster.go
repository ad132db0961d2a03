package config

import (
	"errors"
	"regexp"
	"time"
)

// Cluster describes the analytics cluster, which takes the place of a single ClickHouse if Storage has a URL.
type Cluster struct {
	Storage Storage `mapstructure:"storage"`
	// WriteGroup is the compute group whose nodes write shards and build snapshots, and ReadGroup the one
	// that answers this server's reports. While a group has no node that is up, any other stands in.
	WriteGroup string `mapstructure:"write_group"`
	ReadGroup  string `mapstructure:"read_group"`
	// FailoverAfter is how long a writer is down before it is replaced.
	FailoverAfter time.Duration `mapstructure:"failover_after"`
	// GracePeriod is how long retired tables and prefixes are kept.
	GracePeriod time.Duration `mapstructure:"grace_period"`
}

// Storage is a folder in an S3 bucket.
type Storage struct {
	// URL has the bucket in its path: https://host/bucket/folder.
	URL             string `mapstructure:"url"`
	Region          string `mapstructure:"region"`
	AccessKeyID     string `mapstructure:"access_key_id"`
	SecretAccessKey string `mapstructure:"secret_access_key"`
}

// Configured reports whether the deployment has a cluster.
func (c *Cluster) Configured() bool { return c.Storage.URL != "" }

// ClickHouse would read other characters in a path as patterns.
var storageURL = regexp.MustCompile(`^https?://[\w.:\[\]-]+(/\w[\w.-]*)+/?$`)

func (c *Config) checkCluster() error {
	switch cluster := &c.Cluster; {
	case !cluster.Configured():
		return nil
	case c.ClickHouse.DSN != "":
		return errors.New("give clickhouse.dsn or cluster.storage.url, and not both")
	case !storageURL.MatchString(cluster.Storage.URL):
		return errors.New("cluster.storage.url must be like https://host/bucket/folder, with only letters, digits, dots, hyphens and underscores in its names")
	case cluster.Storage.AccessKeyID == "" || cluster.Storage.SecretAccessKey == "" || cluster.Storage.Region == "":
		return errors.New("cluster.storage needs a region, an access_key_id and a secret_access_key")
	case !IsDatabaseName(cluster.WriteGroup) || !IsDatabaseName(cluster.ReadGroup):
		return errors.New("cluster.write_group and cluster.read_group must be made of letters, digits and hyphens")
	case cluster.FailoverAfter < time.Second || cluster.GracePeriod < time.Second:
		return errors.New("cluster.failover_after and cluster.grace_period must be at least 1s")
	}
	return nil
}
