package monitor

import (
	"context"
	"slices"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/store"
)

func describeGauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("fitledger_"+name, help, labels, nil)
}

var (
	databaseUp             = describeGauge("database_up", "Whether this server can read and write a database.", "role", "name")
	databaseProblem        = describeGauge("database_problem", "Why a database is not up. Always 1.", "role", "name", "reason")
	diskFree               = describeGauge("disk_free_bytes", "Free space in a directory of this server.", "directory")
	diskMinFree            = describeGauge("disk_min_free_bytes", "The least free space that counts as healthy.", "directory")
	outboxEvents           = describeGauge("outbox_events", "Events that await delivery.", "shard", "destination")
	outboxCards            = describeGauge("outbox_scorecards", "Scorecards in the events that await delivery.", "shard", "destination")
	outboxLag              = describeGauge("outbox_lag_seconds", "Age of the oldest event that awaits delivery, or 0.", "shard", "destination")
	parkedEvents           = describeGauge("parked_events", "Events that a destination could not accept.", "shard")
	reportsDue             = describeGauge("reports_due", "Campaigns whose report awaits a refresh.")
	reportsLag             = describeGauge("reports_lag_seconds", "How long the report that has waited longest has been due, or 0.")
	reportsAwaitingRebuild = describeGauge("reports_awaiting_rebuild", "Campaigns whose report is withheld until ClickHouse is refilled.")
	differencesLeft        = describeGauge("reconciliation_differences", "Differences that a campaign's latest reconciliation left.", "campaign")
	differencesFound       = describeGauge("reconciliation_differences_found", "Differences that it found, repaired or not.", "campaign")
	reconciledAt           = describeGauge("reconciliation_timestamp_seconds", "When it ended.", "campaign")
	openJobs               = describeGauge("jobs", "Jobs that have not ended.", "kind", "state")
	jobsAge                = describeGauge("jobs_oldest_age_seconds", "Age of the oldest job that has not ended, or 0.", "kind")
)

// Describe implements prometheus.Collector.
func (m *Monitor) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{
		databaseUp, databaseProblem, diskFree, diskMinFree,
		outboxEvents, outboxCards, outboxLag, parkedEvents, reportsDue, reportsLag, reportsAwaitingRebuild,
		differencesLeft, differencesFound, reconciledAt, openJobs, jobsAge,
	} {
		descriptions <- description
	}
}

// Collect implements prometheus.Collector. If a database cannot be read, its metrics are left out, not reported as 0.
func (m *Monitor) Collect(metrics chan<- prometheus.Metric) {
	status, _ := m.Status(context.Background()) // it fails only if its context ends
	s := scrape{status, metrics}
	for _, d := range s.GetDisks() {
		s.gauge(diskFree, float64(d.GetFreeBytes()), d.GetDirectory())
		s.gauge(diskMinFree, float64(d.GetMinFreeBytes()), d.GetDirectory())
	}
	for _, db := range s.GetDatabases() {
		if db.GetUp() {
			s.gauge(databaseUp, 1, db.GetRole(), db.GetName())
		} else {
			s.gauge(databaseUp, 0, db.GetRole(), db.GetName())
			s.gauge(databaseProblem, 1, db.GetRole(), db.GetName(), db.GetReason())
		}
		if !db.GetReadable() {
			continue
		}
		switch db.GetRole() {
		case catalogRole:
			s.collectCatalog()
		case "shard":
			s.collectParked(db.GetName())
		}
	}
	for _, backlog := range s.GetBacklogs() {
		labels := []string{backlog.GetShard(), store.Destination(backlog.GetDestination()).String()}
		s.gauge(outboxEvents, float64(backlog.GetEvents()), labels...)
		s.gauge(outboxCards, float64(backlog.GetScorecards()), labels...)
		s.gauge(outboxLag, s.age(backlog.GetOldestTime()), labels...)
	}
}

// scrape converts one status into metrics.
type scrape struct {
	*pb.Status
	metrics chan<- prometheus.Metric
}

func (s scrape) gauge(description *prometheus.Desc, value float64, labels ...string) {
	s.metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
}

func (s scrape) age(since *timestamppb.Timestamp) float64 {
	if since == nil {
		return 0
	}
	return max(s.GetReadTime().AsTime().Sub(since.AsTime()).Seconds(), 0)
}

func (s scrape) collectParked(shard string) {
	var events int64
	for _, count := range s.GetParked() {
		if count.GetShard() == shard {
			events += count.GetEvents()
		}
	}
	s.gauge(parkedEvents, float64(events), shard)
}

func (s scrape) collectCatalog() {
	// Leave out reports that await a rebuild. They have their own alert, and do not mean that the refresher is behind.
	refreshable := slices.DeleteFunc(slices.Clone(s.GetDueReports()), (*pb.DueReport).GetAwaitsRebuild)
	var lag float64
	for _, report := range refreshable {
		lag = max(lag, s.age(report.GetDueTime()))
	}
	s.gauge(reportsDue, float64(len(s.GetDueReports())))
	s.gauge(reportsLag, lag)
	s.gauge(reportsAwaitingRebuild, float64(len(s.GetDueReports())-len(refreshable)))

	for _, run := range s.GetReconciliations() {
		campaign := strconv.Itoa(int(run.GetCampaignId()))
		s.gauge(differencesLeft, float64(run.GetLeft()), campaign)
		s.gauge(differencesFound, float64(run.GetFound()), campaign)
		s.gauge(reconciledAt, float64(run.GetEndTime().GetSeconds()), campaign)
	}
	for _, queue := range s.GetJobQueues() {
		s.gauge(openJobs, float64(queue.GetQueued()), queue.GetKind(), "queued")
		s.gauge(openJobs, float64(queue.GetRunning()), queue.GetKind(), "running")
		s.gauge(openJobs, float64(queue.GetReceiving()), queue.GetKind(), "receiving")
		s.gauge(jobsAge, s.age(queue.GetOldestTime()), queue.GetKind())
	}
}
