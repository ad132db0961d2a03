// Package app wires a whole server together from its configuration.
package app

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/sessions"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/campaigns/derive"
	"github.com/fitledger/fitledger/internal/campaigns/quality"
	"github.com/fitledger/fitledger/internal/campaigns/rescore"
	"github.com/fitledger/fitledger/internal/campaigns/submissions"
	"github.com/fitledger/fitledger/internal/files/backfill"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/files/revert"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/operations/audit"
	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/operations/monitor"
	"github.com/fitledger/fitledger/internal/operations/reconcile"
	"github.com/fitledger/fitledger/internal/operations/reshard"
	"github.com/fitledger/fitledger/internal/platform/lease"
	"github.com/fitledger/fitledger/internal/platform/traffic"
	"github.com/fitledger/fitledger/internal/reports"
	"github.com/fitledger/fitledger/internal/reports/board"
	"github.com/fitledger/fitledger/internal/reports/comparison"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/internal/students/erasure"
	"github.com/fitledger/fitledger/internal/students/links"
	"github.com/fitledger/fitledger/internal/students/merge"
	"github.com/fitledger/fitledger/internal/students/regions"
	"github.com/fitledger/fitledger/internal/students/transfers"
	"github.com/fitledger/fitledger/outbox"
	"github.com/fitledger/fitledger/server"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
	"github.com/fitledger/fitledger/web"
)

// Analytics is a single ClickHouse server or an analytics cluster.
type Analytics interface {
	reports.Warehouse
	reconcile.Analytics
}

// App is one server, with its databases, services and background workers.
type App struct {
	// Config includes the admin token and the ClickHouse DSN, also when Open generated them.
	Config    config.Config
	Catalog   *store.Catalog
	Router    *shardrouter.Router
	Analytics Analytics
	Ledger    *ledger.Ledger
	Accounts  *accounts.Service
	Students  *students.Service
	Regions   *regions.Service
	Transfers *transfers.Service
	Campaigns *campaigns.Service
	Deriver   *derive.Service
	Importer  *importer.Importer
	Jobs      *jobs.Queue
	Quality   *quality.Service
	Reports   *reports.Service
	Audit     *audit.Service
	Auth      *auth.Authenticator
	Sessions  *sessions.Service
	Relay     *outbox.Relay
	Server    *server.Server

	Submissions *submissions.Service

	// Workers are the background loops, by name. A test may remove some before it calls Run.
	Workers map[string]func(context.Context)

	// Analytics is one of these two, and the other is nil.
	clickHouse *analytics.DB
	cluster    *cluster.Cluster

	leases  lease.Holder
	metrics *prometheus.Registry
	traffic *traffic.Gauge
	closers []func() error
}

// Open connects to the databases and opens the ports. The caller must then call Run. If the embedded ClickHouse has to
// be downloaded, Open writes the download's progress to progress.
func Open(ctx context.Context, cfg config.Config, progress io.Writer) (*App, error) {
	a := &App{Config: cfg, metrics: prometheus.NewRegistry()}
	err := a.openDatabases(ctx, progress)
	if err == nil {
		err = a.buildServices(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, a.close())
	}
	return a, nil
}

func (a *App) buildServices(ctx context.Context) (err error) {
	cfg := a.Config
	a.Ledger = ledger.New(a.Catalog, a.Router)
	if a.Auth, err = auth.New(auth.Options{Catalog: a.Catalog, AdminToken: cfg.AdminToken, OIDC: cfg.OIDC}); err != nil {
		return err
	}
	a.Sessions = sessions.New(a.Catalog, a.Auth, cfg.Sessions)
	a.Students, a.Campaigns = students.New(a.Catalog, a.Ledger), campaigns.New(a.Catalog, a.Ledger)
	a.Quality = quality.New(a.Catalog, a.Ledger)
	reportOptions := reports.Options{Catalog: a.Catalog, Router: a.Router, Warehouse: a.Analytics, MinGroupSize: cfg.Reports.MinGroupSize}
	reportOptions.Limits = cfg.Limits.Reports
	var losses reconcile.LossLog
	if a.cluster != nil {
		reportOptions.InsertInterval = cluster.InsertInterval
	} else {
		reportOptions.Integrity, losses = a.clickHouse, a.clickHouse
	}
	a.Accounts = accounts.New(a.Catalog, a.Sessions)
	a.Reports = reports.New(reportOptions)
	a.Relay = &outbox.Relay{Parked: a.Reports.MarkDue, Sinks: map[store.Destination]outbox.Sink{
		store.CampaignView: outbox.ViewSink(a.Router, store.CampaignView),
		store.StudentView:  outbox.ViewSink(a.Router, store.StudentView),
		store.Analytics:    a.Reports.Sink(),
	}}
	a.Jobs = jobs.New(a.Catalog, jobs.Options{
		LeaseHolder: a.leases.Name, Lease: cfg.LeaseDuration, UploadWorkers: cfg.Imports.Workers, MaintenanceWorkers: cfg.Jobs.Workers, KeepFiles: cfg.Jobs.KeepFiles,
		Quotas: cfg.Limits.Uploads,
	})
	a.traffic = traffic.NewGauge(runtime.GOMAXPROCS(0))
	a.Importer = importer.New(a.Catalog, a.Ledger, a.Students, a.Jobs, a.traffic, cfg.Imports.Encoding)
	a.Deriver = derive.New(a.Catalog, a.Campaigns, a.Ledger, a.Jobs)
	eraser := &erasure.Eraser{Catalog: a.Catalog, Router: a.Router, Ledger: a.Ledger, Reports: a.Reports, Jobs: a.Jobs}
	a.Jobs.Register(eraser.Kind())
	reconciler := reconcile.New(reconcile.Options{
		Catalog: a.Catalog, Router: a.Router, Ledger: a.Ledger, Analytics: a.Analytics, Reports: a.Reports, Queue: a.Jobs,
		Identities: a.Students, Losses: losses,
	})
	statusMonitor := &monitor.Monitor{
		Catalog: a.Catalog, Router: a.Router, Analytics: a.Reports,
		Options: cfg.Health, DataDirectory: cfg.Data, UploadsLeaveMiB: cfg.Limits.Uploads.FreeDiskMiB,
	}
	a.metrics.MustRegister(statusMonitor, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	shards := reshard.New(a.Catalog, a.Router, a.Jobs)
	a.Transfers = transfers.New(a.Catalog, a.Ledger, a.Students, a.Importer)
	a.Regions = regions.New(a.Catalog, a.Ledger, a.Students, a.Jobs)

	a.Submissions = &submissions.Service{
		Catalog: a.Catalog, Ledger: a.Ledger, Findings: a.Quality,
		Indivisible: []submissions.JobFilter{merge.Changes, revert.Changes, derive.Promotes},
	}

	a.Audit = &audit.Service{Catalog: a.Catalog, Ledger: a.Ledger, Recorder: audit.NewRecorder(a.Catalog)}

	a.Workers = map[string]func(context.Context){
		"jobs":        a.Jobs.Run,
		"moves":       shards.CleanUpAbandonedMoves,
		"read log":    a.Audit.Recorder.Run,
		"old reads":   a.withLease("old reads", a.Audit.Recorder.CleanUp),
		"shard map":   a.Router.Run,
		"peers":       a.Router.WatchPeers,
		"files":       a.Router.WatchFiles,
		"relay":       func(ctx context.Context) { a.Relay.Run(ctx, a.Router, a.leases) },
		"requests":    a.withLease("requests", a.Ledger.CleanUpOutcomes),
		"sessions":    a.withLease("sessions", a.Sessions.RunCleanUp),
		"invitations": a.withLease("invitations", a.Accounts.RunCleanUp),
		"identities":  a.withLease("identities", a.Students.RunIdentityUpdates),
		"old numbers": a.withLease("old numbers", a.Students.RunNumberNormalizer),
		"transfers":   a.withLease("transfers", a.Transfers.Run),
		"submissions": a.withLease("submissions", a.Submissions.Run),
		"view checks": a.Router.WatchViews,
		"refills":     a.withLease("refills", reconciler.RunRefills),
		"old history": a.withLease("old history", a.Ledger.RunIndexer),
		"reports":     a.withLease("reports", a.Reports.RunRefresher),
		"reconcile":   a.withLease("reconcile", func(ctx context.Context) { reconciler.RunSchedule(ctx, reconcile.Schedule(cfg.Reconcile)) }),
	}
	a.Workers["analytics refill"] = reconciler.RunAnalyticsRefill
	if a.cluster != nil {
		a.metrics.MustRegister(a.cluster)
		a.Workers["cluster log"] = a.cluster.Follow
		a.Workers["cluster master"] = a.withLease(cluster.MasterLease, func(ctx context.Context) { a.cluster.RunMaster(ctx, a.Ledger) })
	}

	a.Server, err = server.New(ctx, server.Options{
		GRPCAddr: cfg.GRPC, HTTPAddr: cfg.HTTP, MetricsAddr: cfg.Metrics,
		TLSCertFile: cfg.TLS.CertFile, TLSKeyFile: cfg.TLS.KeyFile, AllowPlaintext: cfg.AllowPlaintext,
		CORSOrigins: cfg.CORSOrigins, RateLimit: cfg.RateLimit, TrustedProxies: cfg.TrustedProxies, Authenticator: a.Sessions, Metrics: a.metrics,
		Web: web.Handler(), CountCall: a.traffic.CountCall, Limits: cfg.Limits.Server(),
		Ready: statusMonitor.Ready,
	}, server.Backends{
		PublicURL:  strings.TrimRight(cfg.PublicURL, "/"),
		Audit:      a.Audit,
		Accounts:   a.Accounts,
		Auth:       a.Auth,
		Sessions:   a.Sessions,
		Links:      &links.Service{Catalog: a.Catalog, Ledger: a.Ledger, Students: a.Students, Auth: a.Auth},
		Catalog:    a.Catalog,
		Backfill:   backfill.New(a.Catalog, a.Ledger, a.Students, a.Jobs),
		Campaigns:  a.Campaigns,
		Updater:    campaigns.NewUpdater(a.Catalog, a.Ledger, a.Jobs),
		Regions:    a.Regions,
		Students:   a.Students,
		Cluster:    a.cluster,
		Comparer:   comparison.New(a.Catalog, a.Ledger, a.Reports),
		Deriver:    a.Deriver,
		Eraser:     eraser,
		Merger:     merge.New(a.Catalog, a.Ledger, a.Students, a.Jobs),
		Importer:   a.Importer,
		Rescorer:   rescore.New(a.Catalog, a.Ledger, a.Jobs),
		Reverter:   revert.New(a.Catalog, a.Ledger, a.Students, a.Jobs),
		Jobs:       a.Jobs,
		Ledger:     a.Ledger,
		Quality:    a.Quality,
		Reports:    a.Reports,
		Shards:     shards,
		Transfers:  a.Transfers,
		Monitor:    statusMonitor,
		Reconciler: reconciler,

		Submissions: a.Submissions,
		Board:       &board.Service{Catalog: a.Catalog, Reports: a.Reports, Uploads: a.Ledger, Findings: a.Quality},
	})
	return err
}

// withLease wraps work so that it runs on only one server at a time.
func (a *App) withLease(name string, work func(context.Context)) func(context.Context) {
	return func(ctx context.Context) { a.leases.Run(ctx, name, work) }
}

// Run serves until ctx ends. It then waits for running calls, stops the workers, and closes the databases. The workers
// stop after the calls, because a call may be waiting for a worker.
func (a *App) Run(ctx context.Context) error {
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var workers sync.WaitGroup
	for _, work := range a.Workers {
		workers.Go(func() { work(background) })
	}
	err := a.Server.Serve(ctx)
	stop()
	workers.Wait()
	a.Router.RecordLastWrites(ctx)
	return errors.Join(err, a.close())
}

func (a *App) close() error {
	var errs []error
	for _, closer := range slices.Backward(a.closers) {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}
