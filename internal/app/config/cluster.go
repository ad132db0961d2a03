package config

import (
	"errors"
	"regexp"
	"time"

	"github.com/fitledger/fitledger/internal/platform/dbname"
)

// ClickHouse would read other characters in a path as patterns.
var storageURL = regexp.MustCompile(`^https?://[\w.:\[\]-]+(/\w[\w.-]*)+/?$`)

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
	case !dbname.Valid(options.WriteGroup) || !dbname.Valid(options.ReadGroup):
		return errors.New("cluster.write_group and cluster.read_group must be made of letters, digits and hyphens")
	case options.FailoverAfter < time.Second || options.GracePeriod < time.Second:
		return errors.New("cluster.failover_after and cluster.grace_period must be at least 1s")
	}
	return nil
}
