package config

import (
	"errors"
	"fmt"
	"time"

	"github.com/fitledger/fitledger/internal/platform/quota"
	"github.com/fitledger/fitledger/server"
)

// minBodyMiB leaves room for the largest request.
const minBodyMiB = 8

// Server returns the limits that the API's server applies.
func (l Limits) Server() server.Limits {
	return server.Limits{
		Calls: l.Calls, Streams: l.Streams, Downloads: l.Downloads, BodyMiB: l.BodyMiB, Connections: l.Connections, StallTimeout: l.StallTimeout,
		ListsPerCaller: l.ListsPerCaller, ListsPerSchool: l.ListsPerSchool,
	}
}

func (l Limits) withServerDefaults() Limits {
	d := server.DefaultLimits()
	l.Calls, l.Streams, l.Downloads, l.BodyMiB, l.Connections, l.StallTimeout = d.Calls, d.Streams, d.Downloads, d.BodyMiB, d.Connections, d.StallTimeout
	l.ListsPerCaller, l.ListsPerSchool = d.ListsPerCaller, d.ListsPerSchool
	return l
}

func (l Limits) checkServer() error {
	for _, limit := range []struct {
		key    string
		shares quota.Shares
		least  int64
	}{{"calls", l.Calls, 1}, {"streams", l.Streams, 1}, {"downloads", l.Downloads, 1}, {"body_mib", l.BodyMiB, minBodyMiB}} {
		if min(limit.shares.PerCaller, limit.shares.PerSchool, limit.shares.Total) < limit.least {
			return fmt.Errorf("each key of limits.%s must be at least %d", limit.key, limit.least)
		}
	}
	switch {
	case l.Streams.PerCaller >= l.Calls.PerCaller || l.Streams.PerSchool >= l.Calls.PerSchool || l.Streams.Total >= l.Calls.Total:
		return errors.New("each key of limits.streams must be below that of limits.calls, to leave room for other calls")
	case l.Connections.PerAddress < 1 || l.Connections.Total < 1:
		return errors.New("each key of limits.connections must be at least 1")
	case min(l.ListsPerCaller, l.ListsPerSchool) < 1:
		return errors.New("limits.lists_per_caller and limits.lists_per_school must be at least 1")
	case l.StallTimeout < time.Second:
		return errors.New("limits.stall_timeout must be at least 1s")
	}
	return nil
}
