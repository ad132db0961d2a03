package cluster

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/fitledger/fitledger/analytics"
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/dbname"
)

const (
	maxNodes    = 64
	maxShards   = 64
	maxDSNBytes = 2048
	joinTimeout = 10 * time.Second
)

var compressions = map[pb.Compression]string{pb.Compression_COMPRESSION_LZ4: "lz4", pb.Compression_COMPRESSION_ZSTD: "zstd"}

// AddNode checks that a node can read the bucket, and then adds it to the cluster.
func (c *Cluster) AddNode(ctx context.Context, caller scope.Scope, name, dsn, group string) error {
	if err := caller.Require(scope.Administer); err != nil {
		return err
	}
	const nameRule = "must be 1 to 64 letters, digits, hyphens and underscores"
	switch {
	case !dbname.Valid(name):
		return apperr.InvalidField("name", nameRule)
	case !dbname.Valid(group):
		return apperr.InvalidField("group", nameRule)
	case len(dsn) > maxDSNBytes:
		return apperr.InvalidField("dsn", "is longer than %d bytes", maxDSNBytes)
	}
	dsn, err := analytics.NormalizeNodeDSN(dsn)
	if err != nil {
		return err
	}
	_, _, err = c.log.commit(ctx, func(s *state) (*change, error) {
		if len(s.nodes) >= maxNodes {
			return nil, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "a cluster has at most %d nodes", maxNodes)
		}
		add := &change{Kind: addNode, Actor: caller.Actor(), Node: name, DSN: dsn, Group: group}
		if s.node(name) != nil {
			// The log refuses a duplicate name. Skip checkNewNode, which would label the server.
			return add, nil
		}
		return add, c.checkNewNode(ctx, node{name: name, dsn: dsn})
	})
	return err
}

// checkNewNode checks that a server can read the bucket, and labels it as a node of this deployment.
func (c *Cluster) checkNewNode(ctx context.Context, n node) error {
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	if err := c.bucket.putMarker(ctx); err != nil {
		return apperr.Errorf(apperr.Precondition, "BUCKET_UNUSABLE", "cannot write to %s: %s", c.options.Storage.URL, c.problemText(err))
	}
	client, err := analytics.OpenNode(n.dsn, c.bucket.forNodes())
	if err != nil {
		return err
	}
	defer client.Close()
	if _, err := c.probe(ctx, client, n.name); err != nil {
		return apperr.Errorf(apperr.Precondition, "NODE_UNUSABLE", "cannot use the server at %s: %s", n.address(), c.problemText(err))
	}
	return nil
}

// RemoveNode marks a node as leaving. The master then moves the node's shards to other nodes.
func (c *Cluster) RemoveNode(ctx context.Context, caller scope.Scope, name string) error {
	if err := caller.Require(scope.Administer); err != nil {
		return err
	}
	return c.log.record(ctx, change{Kind: removeNode, Actor: caller.Actor(), Node: name})
}

// PinWriter records which node should write a shard. An empty name lets the master choose.
func (c *Cluster) PinWriter(ctx context.Context, caller scope.Scope, shard int, name string) error {
	if err := caller.Require(scope.Administer); err != nil {
		return err
	}
	_, _, err := c.log.commit(ctx, func(s *state) (*change, error) {
		if shard < 0 || shard >= len(s.current) {
			return nil, apperr.InvalidField("shard", "the cluster has %d shards, which are numbered from 0", len(s.current))
		}
		return &change{Kind: pinWriter, Actor: caller.Actor(), Shard: shard, Node: name}, nil
	})
	return err
}

// StartJob starts a schema job. If shards or compression is zero, the job keeps the current value.
func (c *Cluster) StartJob(ctx context.Context, caller scope.Scope, shards int, compression pb.Compression) (*pb.SchemaJob, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	if shards < 0 || shards > maxShards {
		return nil, apperr.InvalidField("shard_count", "must be from 1 to %d", maxShards)
	}
	if compression != 0 && compressions[compression] == "" {
		return nil, apperr.InvalidField("compression", "must be LZ4 or ZSTD")
	}
	_, s, err := c.log.commit(ctx, func(s *state) (*change, error) {
		current := shardTable{shards: defaultShards, compression: defaultCompression}
		if len(s.current) > 0 {
			current = s.current[0]
		}
		return newJob(caller.Actor(), cmp.Or(shards, current.shards), cmp.Or(compressions[compression], current.compression)), nil
	})
	if err != nil {
		return nil, err
	}
	return s.jobProto(*s.openJob()), nil
}

// CancelJob rolls back the unfinished schema job.
func (c *Cluster) CancelJob(ctx context.Context, caller scope.Scope, id int64) (*pb.SchemaJob, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	_, s, err := c.log.commit(ctx, func(s *state) (*change, error) {
		switch open := s.openJob(); {
		case !slices.ContainsFunc(s.jobs, func(job schemaJob) bool { return job.id == id }):
			return nil, apperr.Errorf(apperr.NotFound, "SCHEMA_JOB_NOT_FOUND", "there is no recent schema job %d", id)
		case open == nil || open.id != id:
			return nil, errConflict("schema job %d has ended", id)
		}
		return &change{Kind: rollBack, Actor: caller.Actor(), Problem: "it was cancelled by " + caller.Actor()}, nil
	})
	if err != nil {
		return nil, err
	}
	return s.jobProto(s.jobs[len(s.jobs)-1]), nil
}
