package monitor

import (
	"errors"
	"time"
)

// Options say when a deployment stops counting as healthy. A zero turns its check off.
type Options struct {
	// MinFreeMiB is the least free space with which a server is ready.
	MinFreeMiB int64 `mapstructure:"min_free_mib"`
	// MaxDeliveryLag is the longest that an event may wait in an outbox.
	MaxDeliveryLag time.Duration `mapstructure:"max_delivery_lag"`
	// MaxReportLag is the longest that a report may wait for its refresh.
	MaxReportLag time.Duration `mapstructure:"max_report_lag"`
}

// DefaultOptions leave room for the SQLite files' write-ahead logs, and time to catch up after a large load.
func DefaultOptions() Options {
	return Options{MinFreeMiB: 64, MaxDeliveryLag: 5 * time.Minute, MaxReportLag: 15 * time.Minute}
}

// Check returns an error if an option is out of range.
func (o Options) Check() error {
	if o.MinFreeMiB < 0 || o.MinFreeMiB > 1<<40 {
		return errors.New("health.min_free_mib must be from 0 to 2^40")
	}
	if o.MaxDeliveryLag < 0 || o.MaxReportLag < 0 {
		return errors.New("health.max_delivery_lag and health.max_report_lag cannot be negative")
	}
	return nil
}
