package cluster

import (
	"context"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func describeMetric(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("fitledger_cluster_"+name, help, labels, nil)
}

var (
	hasMaster     = describeMetric("has_master", "Whether some server holds the master's lease.")
	nodeUp        = describeMetric("node_up", "Whether a node answers this server and can read the bucket.", "node", "group")
	nodeReady     = describeMetric("node_ready", "Whether a node has every table that the commit log gives it.", "node", "group")
	shardWritable = describeMetric("shard_writable", "Whether an analytics shard has a writer that is up.", "shard")
	shardReady    = describeMetric("shard_ready", "Whether it is whole as well, so that its campaigns get new snapshots.", "shard")
	jobRunning    = describeMetric("schema_job_running", "Whether a schema job is unfinished.")
	retiredCount  = describeMetric("retired_prefixes", "Prefixes that are in their grace period.")
	takeoverCount = describeMetric("takeovers_total", "Failed writers that have been replaced, counted for each shard.")
)

// Describe implements prometheus.Collector.
func (c *Cluster) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{hasMaster, nodeUp, nodeReady, shardWritable, shardReady, jobRunning, retiredCount, takeoverCount} {
		descriptions <- description
	}
}

// Collect implements prometheus.Collector. It sends no metrics while the catalog is down.
func (c *Cluster) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), statusTimeout)
	defer cancel()
	status, err := c.Status(ctx)
	if err != nil {
		return
	}
	boolGauge := func(description *prometheus.Desc, value bool, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(oneIf(value)), labels...)
	}
	boolGauge(hasMaster, status.GetMaster() != "")
	for _, n := range status.GetNodes() {
		boolGauge(nodeUp, n.GetState() != pb.NodeState_NODE_STATE_DOWN, n.GetName(), n.GetGroup())
		boolGauge(nodeReady, n.GetState() == pb.NodeState_NODE_STATE_READY, n.GetName(), n.GetGroup())
	}
	for _, shard := range status.GetShards() {
		number := strconv.Itoa(int(shard.GetNumber()))
		boolGauge(shardWritable, shard.GetState() != pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_NO_WRITER, number)
		boolGauge(shardReady, shard.GetState() == pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_READY, number)
	}
	jobs := status.GetSchemaJobs()
	boolGauge(jobRunning, len(jobs) > 0 && jobs[0].GetEndTime() == nil)
	metrics <- prometheus.MustNewConstMetric(retiredCount, prometheus.GaugeValue, float64(len(status.GetRetiredPrefixes())))
	metrics <- prometheus.MustNewConstMetric(takeoverCount, prometheus.CounterValue, float64(status.GetTakeovers()))
}
