package analytics_test

import (
	"database/sql"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const campaign fitness.CampaignID = 7

var (
	standard = fitness.DefaultStandard()
	longJump = standard.ItemByCode("standing_long_jump").ID
)

// fixture is a database with merges stopped, so that every version of a scorecard stays in the table.
type fixture struct {
	*analytics.DB
	tb     testing.TB
	dsn    string
	raw    *sql.DB
	serial int64
}

func newFixture(tb testing.TB) *fixture {
	tb.Helper()
	f := &fixture{tb: tb, dsn: testenv.ClickHouse(tb)}
	var err error
	f.DB, err = analytics.Open(f.dsn)
	require.NoError(tb, err)
	f.raw, err = testenv.Open(f.dsn)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, apperr.First(f.Close(), f.raw.Close())) })
	require.NoError(tb, f.Ping(tb.Context()))
	f.exec("SYSTEM STOP MERGES scorecards")
	return f
}

func (f *fixture) exec(statement string) {
	f.tb.Helper()
	_, err := f.raw.ExecContext(f.tb.Context(), statement)
	require.NoError(f.tb, err)
}

func (f *fixture) queryInt(query string) (n int64) {
	f.tb.Helper()
	require.NoError(f.tb, f.raw.QueryRowContext(f.tb.Context(), query).Scan(&n))
	return n
}

func (f *fixture) insert(cards ...fitness.Scorecard) {
	f.tb.Helper()
	require.NoError(f.tb, f.Insert(f.tb.Context(), cards))
}

func (f *fixture) scan() []fitness.Scorecard {
	f.tb.Helper()
	cards, err := f.Scan(f.tb.Context(), campaign, 0, 1000)
	require.NoError(f.tb, err)
	return cards
}

func (f *fixture) snapshot() analytics.Snapshot {
	f.tb.Helper()
	f.serial++
	snapshot, err := f.BuildSnapshot(f.tb.Context(), analytics.SnapshotID{Campaign: campaign, Serial: f.serial})
	require.NoError(f.tb, err)
	return snapshot
}

func (f *fixture) results(snapshot analytics.Snapshot, q analytics.ResultQuery) (groups []analytics.ResultGroup) {
	f.tb.Helper()
	require.NoError(f.tb, f.Results(f.tb.Context(), snapshot, q, func(g analytics.ResultGroup) { groups = append(groups, g) }))
	return groups
}

// revised returns the next revision of a scorecard.
func revised(before fitness.Scorecard, change func(*fitness.Scorecard)) fitness.Scorecard {
	card := before.Clone()
	change(&card)
	card.ScoreAndVersion(&before, standard)
	return card
}

func cardWithJump(student fitness.StudentID, jump fitness.Hundredths) fitness.Scorecard {
	return revised(fitness.Scorecard{ID: fitness.NewCardID(campaign, student), Date: 20251010}, func(c *fitness.Scorecard) {
		c.Presence, c.Placement = fitness.Enrolled, fitness.Placement{School: 1, Region: "东区", Grade: 13, Class: "1", Sex: fitness.Male}
		setJump(jump)(c)
	})
}

func setJump(value fitness.Hundredths) func(*fitness.Scorecard) {
	return func(c *fitness.Scorecard) {
		c.Record(fitness.Reading{Item: longJump, Status: fitness.Measured, Value: value}, fitness.FromHand)
	}
}

// randomFullCard returns a scorecard with every required item. Consecutive students form classes of 40 and schools of 1,000.
func randomFullCard(random *rand.Rand, student int) fitness.Scorecard {
	return revised(fitness.Scorecard{ID: fitness.NewCardID(campaign, fitness.StudentID(student+1)), Date: 20251010}, func(c *fitness.Scorecard) {
		c.Presence = fitness.Enrolled
		c.Placement = fitness.Placement{
			Region: fmt.Sprint("region ", student/50_000), School: fitness.SchoolID(student/1000 + 1),
			Grade: fitness.Grade(7 + student%1000/360), Class: fmt.Sprint(student % 1000 / 40), Sex: fitness.Sex(1 + student%2),
		}
		for _, item := range standard.Required(c.Sex, c.Grade) {
			reading := fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: item.Min + fitness.Hundredths(random.IntN(int(item.Max-item.Min)/10)*10)}
			if random.IntN(500) == 0 {
				reading.Status = fitness.Absent
			}
			c.Record(reading, fitness.FromImport)
		}
	})
}

func TestScanReturnsEveryFieldButIdentity(t *testing.T) {
	f := newFixture(t)
	extreme := fitness.Scorecard{
		ID: fitness.NewCardID(campaign, fitness.MaxStudentID), Revision: math.MaxInt64, Date: 21481231,
		Placement:    fitness.Placement{School: math.MaxInt32, Region: `it's \ "$1" ? {a:b}`, Grade: 16, Class: strings.Repeat("班", 100), Sex: fitness.Female},
		PlacedByHand: true, Standard: "other@2", Presence: fitness.Removed, Completion: fitness.Exempted,
		Results: []fitness.Result{
			{Item: 5, Version: math.MaxInt64, Status: fitness.Measured, Source: fitness.FromBackfill, Value: -30_00},
			{Item: 255, Version: 2, Status: fitness.Absent, Source: fitness.FromScoring, Rating: fitness.Rating{Score: 1, Bonus: 2, Band: "b", Level: fitness.Good}},
		},
	}
	empty := fitness.Scorecard{ID: fitness.NewCardID(campaign, 1), Revision: 1, Date: 19700101, Presence: fitness.Erased}
	named := extreme.Clone()
	named.Identity = fitness.Identity{NationalNo: "G1", Name: "Li"}
	f.insert(named, empty)
	require.Equal(t, []fitness.Scorecard{empty, extreme}, f.scan())
}

func TestScanPagesThroughLatestVersions(t *testing.T) {
	f := newFixture(t)
	var want []fitness.Scorecard
	for student := range fitness.StudentID(10) {
		want = append(want, cardWithJump(student*3+1, 200_00))
	}
	neighbour := cardWithJump(2, 200_00)
	neighbour.ID = fitness.NewCardID(campaign+1, 2)
	f.insert(append(slices.Clone(want), neighbour)...)
	for i := range 5 {
		want[i] = revised(want[i], setJump(210_00))
	}
	f.insert(want[:5]...)

	var got []fitness.Scorecard
	after, _ := campaign.CardRange()
	for _, size := range []int{4, 4, 2, 0} {
		page, err := f.Scan(t.Context(), campaign, after, 4)
		require.NoError(t, err)
		require.Len(t, page, size)
		got = append(got, page...)
		after = got[len(got)-1].ID
	}
	require.Equal(t, want, got)
}

func TestLatestRevisionCountsOnceInAnyOrder(t *testing.T) {
	first := cardWithJump(1, 221_00)
	moved := revised(first, func(c *fitness.Scorecard) { c.School = 2; setJump(231_00)(c) })
	for _, order := range [][]fitness.Scorecard{{first, moved}, {moved, first}, {moved, moved, first, first}} {
		f := newFixture(t)
		for _, card := range order {
			f.insert(card)
		}
		require.EqualValues(t, len(order), f.queryInt("SELECT toInt64(count()) FROM scorecards"), "merges are stopped")
		snapshot := f.snapshot()
		groups := f.results(snapshot, analytics.ResultQuery{Query: analytics.Query{GroupBy: analytics.BySchool}})
		require.Len(t, groups, 1)
		require.Equal(t, []int64{2, 1, 231_00}, []int64{int64(groups[0].School), groups[0].Measured, groups[0].Values})
		require.Empty(t, f.results(snapshot, analytics.ResultQuery{Query: analytics.Query{Filter: fitness.Placement{School: 1}}}))
	}
}

func TestLateOldVersionDoesNotReviveWhatWasDeleted(t *testing.T) {
	f := newFixture(t)
	kept, removed := cardWithJump(1, 221_00), cardWithJump(2, 222_00)
	f.insert(
		revised(kept, func(c *fitness.Scorecard) {
			c.Record(fitness.Reading{Item: longJump, Status: fitness.Deleted}, fitness.FromHand)
		}),
		revised(removed, func(c *fitness.Scorecard) { c.Withdraw(fitness.Removed, fitness.FromHand) }),
	)
	f.exec("SYSTEM START MERGES scorecards")
	f.exec("OPTIMIZE TABLE scorecards FINAL")
	f.exec("SYSTEM STOP MERGES scorecards")
	f.insert(kept, removed)

	snapshot := f.snapshot()
	require.Empty(t, f.results(snapshot, analytics.ResultQuery{}))
	var completion []analytics.CompletionGroup
	require.NoError(t, f.Completion(t.Context(), snapshot, analytics.Query{}, func(g analytics.CompletionGroup) { completion = append(completion, g) }))
	require.Equal(t, []analytics.CompletionGroup{{Incomplete: 1}}, completion)
	require.EqualValues(t, 4, snapshot.Revisions, "tombstones count")
}

func TestEqualRevisionRepairsADamagedCopy(t *testing.T) {
	f := newFixture(t)
	f.exec("ALTER TABLE scorecards MODIFY SETTING non_replicated_deduplication_window = 100")
	correct, damaged := cardWithJump(1, 221_00), cardWithJump(1, 100_00)
	f.insert(correct)
	f.insert(damaged)
	f.insert(correct)
	require.Equal(t, []fitness.Scorecard{correct}, f.scan())
}

func TestFiltersEscapeTheirValues(t *testing.T) {
	f := newFixture(t)
	classes := []string{`a'b`, `a\`, `a\'b`, `?`, `$1`, `{x:String}`, `%s`, `' OR 1 --`}
	for i, class := range classes {
		f.insert(revised(cardWithJump(fitness.StudentID(i+1), 200_00), func(c *fitness.Scorecard) { c.Class = class }))
	}
	snapshot := f.snapshot()
	for _, class := range classes {
		groups := f.results(snapshot, analytics.ResultQuery{Query: analytics.Query{GroupBy: analytics.ByClass, Filter: fitness.Placement{Class: class}}})
		require.Len(t, groups, 1, class)
		require.Equal(t, class, groups[0].Class)
	}
}

func TestSumsOfTheLargestValuesAreExact(t *testing.T) {
	f := newFixture(t)
	var cards []fitness.Scorecard
	for student := range fitness.StudentID(100) {
		cards = append(cards, cardWithJump(student+1, 999_999_999))
	}
	f.insert(cards...)
	groups := f.results(f.snapshot(), analytics.ResultQuery{Distribution: true})
	require.EqualValues(t, 99_999_999_900, groups[0].Values)
	require.Equal(t, "99999999800000000100", groups[0].Squares.String())
	require.Equal(t, []analytics.ScoreCount{{Score: 100_00, Count: 100}}, groups[0].Scores)
}

func TestBadRowIsInvalidAndOutageIsUnavailable(t *testing.T) {
	f := newFixture(t)
	for _, date := range []fitness.Date{0, 20250231, 19691231, 21500101} {
		card := cardWithJump(1, 200_00)
		card.Date = date
		require.True(t, apperr.IsKind(f.Insert(t.Context(), []fitness.Scorecard{cardWithJump(2, 200_00), card}), apperr.Invalid), date)
	}
	f.exec("ALTER TABLE scorecards ADD CONSTRAINT no_third CHECK student != 3")
	require.True(t, apperr.IsKind(f.Insert(t.Context(), []fitness.Scorecard{cardWithJump(3, 200_00)}), apperr.Invalid))
	require.Empty(t, f.scan())

	f.exec("ALTER TABLE scorecards MODIFY SETTING parts_to_throw_insert = 1")
	f.insert(cardWithJump(1, 200_00))
	require.True(t, apperr.IsKind(f.Insert(t.Context(), []fitness.Scorecard{cardWithJump(2, 200_00)}), apperr.Unavailable), "too many parts")

	closingServer, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer closingServer.Close()
	go func() {
		for conn, err := closingServer.Accept(); err == nil; conn, err = closingServer.Accept() {
			conn.Close()
		}
	}()
	down, err := analytics.Open("clickhouse://" + closingServer.Addr().String() + "/reports")
	require.NoError(t, err)
	defer down.Close()
	require.True(t, apperr.IsKind(down.Insert(t.Context(), []fitness.Scorecard{cardWithJump(1, 200_00)}), apperr.Unavailable))
}

func TestIncompleteSnapshotIsNeverRead(t *testing.T) {
	f := newFixture(t)
	f.insert(cardWithJump(1, 200_00))
	for _, damage := range []string{"DROP TABLE %s SYNC", "TRUNCATE TABLE %s", "ALTER TABLE %s DELETE WHERE item = 0 SETTINGS mutations_sync = 1"} {
		snapshot := f.snapshot()
		f.exec(fmt.Sprintf(damage, fmt.Sprintf("snapshot_%d_%d", campaign, snapshot.Serial)))
		requireLost := func(q analytics.ResultQuery) {
			err := f.Results(t.Context(), snapshot, q, func(analytics.ResultGroup) { t.Error("a group was read") })
			require.Equal(t, analytics.ReasonSnapshotLost, apperr.ReasonOf(err), damage)
		}
		requireLost(analytics.ResultQuery{Distribution: true})
		f.exec(fmt.Sprintf("TRUNCATE TABLE snapshot_%d_%d_rollup", campaign, snapshot.Serial))
		requireLost(analytics.ResultQuery{})
	}
}

func TestRollupIsOnePartAndMatchesTheCells(t *testing.T) {
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 1))
	cards := make([]fitness.Scorecard, 2000)
	for i := range cards {
		cards[i] = randomFullCard(random, i)
		cards[i].School = fitness.SchoolID(i%100 + 1)
	}
	f.insert(cards...)
	queries := []analytics.ResultQuery{
		{},
		{Item: longJump, Query: analytics.Query{GroupBy: analytics.BySchool, Offset: 7, Limit: 50}},
		{Query: analytics.Query{GroupBy: analytics.ByRegion | analytics.ByGrade, Filter: fitness.Placement{Sex: fitness.Female}}},
	}
	for _, damage := range []string{"DROP TABLE %s SYNC", "TRUNCATE TABLE %s"} {
		snapshot := f.snapshot()
		rollup := fmt.Sprintf("snapshot_%d_%d_rollup", campaign, snapshot.Serial)
		require.EqualValues(t, 1, f.queryInt("SELECT toInt64(count()) FROM system.parts WHERE database = currentDatabase() AND table = '"+rollup+"'"))
		var answers [][]analytics.ResultGroup
		for _, q := range queries {
			answers = append(answers, f.results(snapshot, q))
		}
		f.exec(fmt.Sprintf(damage, rollup))
		for i, q := range queries {
			require.NotEmpty(t, answers[i])
			require.Equal(t, f.results(snapshot, q), answers[i])
		}
	}
}

func TestSnapshotsAreListedAndDropped(t *testing.T) {
	f := newFixture(t)
	f.exec("CREATE TABLE snapshot_1_2_by_hand (x UInt8) ENGINE = Memory")
	old, empty := f.snapshot(), f.snapshot()
	require.NoError(t, f.DropSnapshot(t.Context(), old.SnapshotID))
	require.NoError(t, f.DropSnapshot(t.Context(), old.SnapshotID))
	listed, err := f.Snapshots(t.Context())
	require.NoError(t, err)
	require.Equal(t, []analytics.SnapshotID{empty.SnapshotID}, listed)
	require.Empty(t, f.results(empty, analytics.ResultQuery{Distribution: true}))
}

func TestDroppedSchemaIsRecreatedAndANewerOneIsRefused(t *testing.T) {
	f := newFixture(t)
	database := f.dsn[strings.LastIndex(f.dsn, "/")+1:]
	for _, wipe := range []string{"DROP TABLE scorecards SYNC", "DROP DATABASE " + database + " SYNC"} {
		f.exec(wipe)
		f.insert(cardWithJump(1, 200_00))
		require.Len(t, f.scan(), 1)
	}

	f.exec("INSERT INTO schema_versions SELECT 1000")
	require.Equal(t, analytics.ReasonNewerSchema, apperr.ReasonOf(f.Ping(t.Context())))
	require.Equal(t, analytics.ReasonNewerSchema, apperr.ReasonOf(f.Insert(t.Context(), []fitness.Scorecard{cardWithJump(1, 200_00)})))
}

func TestOpenKeepsThePasswordOutOfErrors(t *testing.T) {
	_, err := analytics.Open("clickhouse://user:secret@host:port/db")
	require.Error(t, err)
	require.NotContains(t, err.Error(), "secret")
}

func TestPurgeLeavesOnlyTheTombstoneOnDisk(t *testing.T) {
	f := newFixture(t)
	erased, other := cardWithJump(1, 221_00), cardWithJump(2, 222_00)
	f.insert(erased, other)
	_, err := f.Purge(t.Context(), 1)
	require.True(t, apperr.IsKind(err, apperr.Precondition), "there is no tombstone yet")

	tombstone := revised(erased, func(c *fitness.Scorecard) { c.Withdraw(fitness.Erased, fitness.FromHand) })
	f.insert(tombstone)
	var oldPart string
	const firstPart = "SELECT min(path) FROM system.parts WHERE database = currentDatabase() AND table = 'scorecards'"
	require.NoError(t, f.raw.QueryRowContext(t.Context(), firstPart).Scan(&oldPart))
	if os.Getenv(testenv.ClickHouseVariable) == "" {
		require.DirExists(t, oldPart)
	}

	f.exec("SYSTEM START MERGES scorecards")
	campaigns, err := f.Purge(t.Context(), 1)
	require.NoError(t, err)
	require.Equal(t, []fitness.CampaignID{campaign}, campaigns)
	require.Zero(t, f.queryInt("SELECT toInt64(count()) FROM scorecards WHERE has(results.value, 22100)"))
	require.NoDirExists(t, oldPart)
	require.Equal(t, []fitness.Scorecard{tombstone, other}, f.scan())
}
