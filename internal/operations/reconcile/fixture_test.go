package reconcile_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const waitTimeout, pollInterval = time.Minute, 20 * time.Millisecond

var (
	destinations = []store.Destination{store.CampaignView, store.StudentView, store.Analytics}
	jump         = apptest.Item("standing_long_jump")
)

// fixture is a server with one campaign, whose events have all been delivered.
type fixture struct {
	*apptest.Server
	cfg      config.Config
	campaign fitness.CampaignID
	school   fitness.School
	ids      []fitness.CardID
}

func newFixture(tb testing.TB, cfg config.Config, students int) *fixture {
	tb.Helper()
	f := &fixture{Server: apptest.Start(tb, cfg), cfg: cfg}
	f.campaign, f.school = f.Campaign(tb, "2025-10-15"), f.School(tb, "S1", "North")
	for rows := range slices.Chunk(apptest.Boys(students), 1000) {
		f.ids = append(f.ids, f.Import(tb, f.campaign, f.school, rows...)...)
	}
	f.awaitDelivery(tb)
	return f
}

func (f *fixture) campaignArg() string { return strconv.Itoa(int(f.campaign)) }

func (f *fixture) awaitDelivery(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, f.Ledger.AwaitDelivery(tb.Context(), 0, destinations...))
}

func (f *fixture) restart(tb testing.TB, without ...string) {
	tb.Helper()
	f.Stop()
	f.Server = apptest.Start(tb, f.cfg, without...)
}

func (f *fixture) card(tb testing.TB, id fitness.CardID) fitness.Scorecard {
	tb.Helper()
	cards, err := f.Ledger.Cards(tb.Context(), scope.System("test"), []fitness.CardID{id})
	require.NoError(tb, err)
	return cards[id]
}

func (f *fixture) setJump(tb testing.TB, id fitness.CardID, cm int) error {
	tb.Helper()
	_, err := f.Ledger.Commit(tb.Context(), &ledger.Write{
		Campaign: id.Campaign(), Scope: scope.System("test"), Cause: fitness.ByHand,
		Edits: []ledger.Edit{{Student: id.Student(), Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
			card.Record(fitness.Reading{Item: jump, Status: fitness.Measured, Value: fitness.Hundredths(cm * 100)}, fitness.FromHand)
			return nil, nil
		}}},
	})
	return err
}

// dsn returns the DSN of the named shard or view shard. For the embedded one, it returns the DSN of file.
func (f *fixture) dsn(name, file string) string {
	for _, db := range f.cfg.Shards {
		if db.Name == name {
			return db.DSN
		}
	}
	return f.cfg.EmbeddedDSN(file)
}

func execute(tb testing.TB, dsn, format string, args ...any) {
	tb.Helper()
	db, err := testenv.Open(dsn)
	require.NoError(tb, err)
	defer db.Close()
	_, err = db.ExecContext(tb.Context(), fmt.Sprintf(format, args...))
	require.NoError(tb, err)
}

// execOnView runs a statement on the view shard that owns a row. format gets the table's name and the row's id.
func (f *fixture) execOnView(tb testing.TB, d store.Destination, id fitness.CardID, format string) {
	tb.Helper()
	execute(tb, f.dsn(f.Router.Map().View(d, id).Name(), datadir.ViewsFile), format, d, id)
}

func (f *fixture) remove(tb testing.TB, d store.Destination, id fitness.CardID) {
	tb.Helper()
	if d == store.Analytics {
		execute(tb, f.cfg.ClickHouse.DSN, "ALTER TABLE scorecards DELETE WHERE student = %d SETTINGS mutations_sync = 1", id.Student())
	} else {
		f.execOnView(tb, d, id, "DELETE FROM %s WHERE id = %d")
	}
}

func (f *fixture) put(tb testing.TB, d store.Destination, cards ...fitness.Scorecard) {
	tb.Helper()
	if d == store.Analytics {
		require.NoError(tb, f.Analytics.Insert(tb.Context(), cards))
	} else {
		require.NoError(tb, f.Router.PutInView(tb.Context(), d, cards))
	}
}

func (f *fixture) awaitJob(tb testing.TB, id int64) (job *pb.Job) {
	tb.Helper()
	stream, err := pb.NewJobServiceClient(f.Admin).WatchJob(tb.Context(), &pb.WatchJobRequest{JobId: id})
	for err == nil && job.GetState() < pb.JobState_JOB_STATE_SUCCEEDED {
		job, err = stream.Recv()
	}
	require.NoError(tb, err)
	require.Equal(tb, pb.JobState_JOB_STATE_SUCCEEDED, job.GetState(), job.GetError().GetMessage())
	return job
}

// reconcile runs a comparison, and returns its outcome and its differences. Each difference has the form
// "destination class data_id".
func (f *fixture) reconcile(tb testing.TB, repair bool) (outcome *pb.ReconcileDetails, list []string) {
	tb.Helper()
	client := pb.NewOperationsServiceClient(f.Admin)
	job, err := client.ReconcileCampaign(tb.Context(), &pb.ReconcileCampaignRequest{CampaignId: int32(f.campaign), Repair: repair})
	require.NoError(tb, err)
	outcome = f.awaitJob(tb, job.GetId()).GetReconcile()
	for req := (&pb.ListDifferencesRequest{JobId: job.GetId(), PageSize: int32(outcome.GetFound()/50 + 7)}); ; {
		page, err := client.ListDifferences(tb.Context(), req)
		require.NoError(tb, err)
		for _, d := range page.GetDifferences() {
			class := strings.ToLower(strings.TrimPrefix(d.GetClass().String(), "DIFFERENCE_CLASS_"))
			list = append(list, difference(store.Destination(d.GetDestination()), class, fitness.DataID(d.GetDataId())))
		}
		req.PageToken = page.GetNextPageToken()
		if req.GetPageToken() == "" {
			return outcome, list
		}
	}
}

func difference(d store.Destination, class string, id fitness.DataID) string {
	return fmt.Sprint(d, " ", class, " ", id)
}

// everyResult returns a difference for each result of a scorecard.
func everyResult(d store.Destination, class string, card fitness.Scorecard) (list []string) {
	for _, r := range card.Results {
		list = append(list, difference(d, class, card.ID.Result(r.Item)))
	}
	return list
}

// freshReport returns a report that includes every write so far. It leaves out the columns that say when the report was made.
func (f *fixture) freshReport(tb testing.TB) string {
	tb.Helper()
	_, err := f.Reports.Refresh(tb.Context(), scope.System("test"), f.campaign)
	require.NoError(tb, err)
	report := f.MustRun(tb, "report", "--campaign", f.campaignArg(), "--by", "item", "--format", "csv")
	return regexp.MustCompile(`,cn-2014@1,.*`).ReplaceAllString(report, "")
}
