package cluster

import "time"

// Options describe the analytics cluster. The tags are the keys under `cluster` in the configuration.
type Options struct {
	Storage Storage `mapstructure:"storage"`
	// WriteGroup is the group of nodes that write shards and build snapshots. ReadGroup is the group that
	// answers this server's reports. If a group has no node that is up, other nodes do its work.
	WriteGroup string `mapstructure:"write_group"`
	ReadGroup  string `mapstructure:"read_group"`
	// FailoverAfter is how long a writer must be down before it is replaced.
	FailoverAfter time.Duration `mapstructure:"failover_after"`
	// GracePeriod is how long retired tables and prefixes are kept.
	GracePeriod time.Duration `mapstructure:"grace_period"`
}

// Storage is a folder in an S3 bucket.
type Storage struct {
	// URL has the bucket in its path, whatever the addressing: https://host/bucket/folder.
	URL    string `mapstructure:"url"`
	Region string `mapstructure:"region"`
	// Addressing says where a request names the bucket. It is PathStyle or VirtualHostedStyle.
	Addressing      string `mapstructure:"addressing"`
	AccessKeyID     string `mapstructure:"access_key_id"`
	SecretAccessKey string `mapstructure:"secret_access_key"`
}

// The values of Storage.Addressing.
const (
	PathStyle          = "path"           // https://host/bucket/key
	VirtualHostedStyle = "virtual_hosted" // https://bucket.host/key
)

// defaultRegion is also the region that ClickHouse signs for if it is told no other.
const defaultRegion = "us-east-1"

// DefaultOptions returns the default of every option that has one.
func DefaultOptions() Options {
	return Options{
		Storage:    Storage{Region: defaultRegion, Addressing: PathStyle},
		WriteGroup: "ingest", ReadGroup: "reports", FailoverAfter: 10 * time.Second, GracePeriod: 15 * time.Minute,
	}
}

// Configured reports whether the deployment uses a cluster instead of a single ClickHouse.
func (o *Options) Configured() bool { return o.Storage.URL != "" }
