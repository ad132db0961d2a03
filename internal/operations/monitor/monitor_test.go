package monitor_test

import (
	"net/http"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func scrape(t *testing.T, s *apptest.Server) string {
	t.Helper()
	code, metrics := s.REST(t, s.Config.AdminToken, http.MethodGet, "/metrics", "")
	require.Equal(t, http.StatusOK, code)
	return metrics
}

func TestEveryAlertHasItsMetricsAndItsInstructions(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	s.Campaign(t, "2025-10-15")
	s.MustRun(t, "reconcile", "--all")
	metrics := scrape(t, s)

	var file struct {
		Groups []struct {
			Rules []struct{ Alert, Expr string }
		}
	}
	text, err := os.ReadFile("../../../deploy/alerts.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &file))
	alertsPage, err := os.ReadFile("../../../docs/operators/alerts.md")
	require.NoError(t, err)
	metricsPage, err := os.ReadFile("../../../docs/operators/monitoring.md")
	require.NoError(t, err)

	require.NotEmpty(t, file.Groups[0].Rules)
	for _, rule := range file.Groups[0].Rules {
		assert.Contains(t, string(alertsPage), "\n### "+rule.Alert+"\n")
		for _, name := range regexp.MustCompile(`fitledger_\w+`).FindAllString(rule.Expr, -1) {
			assert.Regexp(t, `(?m)^`+name+`[ {]`, metrics, rule.Alert)
		}
	}
	for _, name := range regexp.MustCompile(`# TYPE (fitledger_\w+)`).FindAllStringSubmatch(metrics, -1) {
		assert.Contains(t, string(metricsPage), "`"+name[1]+"`")
	}
}

func TestUnfinishedWorkIsCounted(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite), "relay", "reports", "jobs", "analytics refill")
	campaign := s.Campaign(t, "2025-10-15")
	s.Import(t, campaign, s.School(t, "S1", "North"), apptest.Boys(3)...)
	shard := s.Router.Map().AllShards()[0]
	events, _, err := shard.Pending(t.Context(), store.NewLane(store.Analytics, 0), 1)
	require.NoError(t, err)
	require.NoError(t, shard.Park(t.Context(), events[0].ID, []store.ParkedEvent{{Event: events[0]}}))
	require.NoError(t, s.Reports.MarkDue(t.Context(), campaign))
	require.NoError(t, s.Catalog.HoldReport(t.Context(), s.Campaign(t, "2026-10-15")))
	require.NoError(t, s.Catalog.PutReconciliation(t.Context(), store.Reconciliation{Campaign: campaign, Job: 1, Found: 9, Left: 4}))
	_, err = pb.NewOperationsServiceClient(s.Admin).ReconcileCampaign(t.Context(), &pb.ReconcileCampaignRequest{CampaignId: 1})
	require.NoError(t, err)

	metrics := scrape(t, s)
	for _, line := range []string{
		`outbox_events{destination="student_view",shard="local"} 1`,
		`outbox_scorecards{destination="campaign_view",shard="local"} 3`,
		`outbox_lag_seconds{destination="analytics",shard="local"} 0`,
		`parked_events{shard="local"} 1`,
		`reports_due 2`,
		`reports_awaiting_rebuild 1`,
		`reconciliation_differences{campaign="1"} 4`,
		`reconciliation_differences_found{campaign="1"} 9`,
		`jobs{kind="reconcile",state="queued"} 1`,
		`jobs{kind="import",state="queued"} 0`,
	} {
		assert.Contains(t, metrics, "\nfitledger_"+line+"\n")
	}
	const positive = ` [0.]*[1-9]`
	assert.Regexp(t, `\nfitledger_outbox_lag_seconds{destination="student_view",shard="local"}`+positive, metrics)
	assert.Regexp(t, `\nfitledger_reports_lag_seconds`+positive, metrics)

	status := s.MustRun(t, "status")
	assert.Regexp(t, `local +campaign_view +1 +3 `, status)
	assert.Regexp(t, `reconcile +1 +0 `, status)
	assert.Contains(t, status, "Parked events of campaign 1 on shard local: 1.")
	assert.Contains(t, status, "Differences in campaign 1: 4")
}

func TestDatabasesThatAreDownAreNamedAndTheRestStillShown(t *testing.T) {
	t.Parallel()
	for _, engine := range testenv.Engines(t) {
		if engine == testenv.SQLite {
			continue // SQLite has no connection to break
		}
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			cfg := apptest.Config(t, engine)
			shard, clickhouse := proctest.StartProxy(t, cfg.Shards[1].DSN), proctest.StartProxy(t, cfg.ClickHouse.DSN)
			cfg.Shards[1].DSN, cfg.ClickHouse.DSN = shard.DSN, clickhouse.DSN
			s := apptest.Start(t, cfg)
			shard.Refuse()
			clickhouse.Refuse()

			metrics := scrape(t, s)
			assert.Contains(t, metrics, `fitledger_database_up{name="s1",role="shard"} 1`)
			assert.Contains(t, metrics, `fitledger_database_up{name="s2",role="shard"} 0`)
			assert.Contains(t, metrics, `fitledger_database_up{name="clickhouse",role="analytics"} 0`)
			assert.Contains(t, metrics, `fitledger_parked_events{shard="s1"} 0`)
			assert.NotContains(t, metrics, `shard="s2"`, "the metrics of a shard that is down must be absent, not 0")

			stdout, _, exit := s.Command(t, cfg.AdminToken, "status", "--check")
			assert.Equal(t, 1, exit)
			assert.Contains(t, stdout, "Down: view s2 (view s2 is unavailable).")
			assert.NotContains(t, stdout, "127.0.0.1")
		})
	}
}
