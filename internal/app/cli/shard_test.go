package cli_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestShardAddRefusesWhatIsNotAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	refused := func(want string, args ...string) {
		t.Helper()
		_, stderr, exit := s.Command(t, s.Config.AdminToken, append([]string{"shard"}, args...)...)
		assert.NotZero(t, exit)
		assert.Contains(t, stderr, want)
		assert.NotContains(t, stderr, "hunter2")
	}
	unusedAddr, release, err := testenv.ReserveAddr(t.Context())
	require.NoError(t, err)
	defer release()
	refused("must start with", "add", "a", "--dsn", "oracle://me:hunter2@"+unusedAddr+"/db")
	refused("malformed", "add", "a", "--dsn", "postgres://me:hunter2%zz@"+unusedAddr+"/db")
	refused("cannot use mysql://"+unusedAddr+"/db", "add", "a", "--dsn", "mysql://me:hunter2@"+unusedAddr+"/db")
	refused("absolute path", "add", "a", "--dsn", "sqlite:a.db")
	refused("letters, digits", "add", "a b", "--dsn", testenv.SQLite.NewDatabase(t))
	refused("is taken", "add", "local", "--dsn", testenv.SQLite.NewDatabase(t))
	refused("the database of another shard", "add", "a", "--dsn", s.Config.EmbeddedDSN("shard.db"))
	refused("another deployment", "add", "a", "--dsn", apptest.New(t).Config.EmbeddedDSN("views.db"))
	refused("the last of its tier", "drain", "local")
	refused("there is no shard", "drain", "nowhere")

	for _, engine := range testenv.Engines(t) {
		dsn := engine.NewDatabase(t)
		db, err := testenv.Open(dsn)
		require.NoError(t, err)
		_, err = db.ExecContext(t.Context(), "CREATE TABLE invoices (id INTEGER)")
		require.NoError(t, err)
		require.NoError(t, db.Close())
		refused("it has a table invoices", "add", "a", "--dsn", dsn)
		if engine != testenv.SQLite {
			address, err := url.Parse(dsn)
			require.NoError(t, err)
			address.User, address.Path = url.UserPassword("nobody", "hunter2"), address.Path+"_missing"
			refused("cannot use", "add", "a", "--dsn", address.String())
		}
	}
	assert.Len(t, s.Router.Map().Shards.Members, 1)
}

func TestSpreadingACampaignDoesNotChangeItsPages(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	campaign, rows := s.Campaign(t, "2025-10-15"), apptest.Boys(90)
	for i := range rows {
		rows[i].Class = strconv.Itoa(i % 4)
	}
	s.Import(t, campaign, s.School(t, "A", ""), rows...)
	pages := func() (all []string) {
		for _, list := range []string{"results?page_size=97", "scorecards?page_size=13", "scorecards?school_id=1&class_name=2&page_size=7", "classes?school_id=1&page_size=3"} {
			for token, more := "", true; more; more = token != "" {
				status, body := s.REST(t, s.Config.AdminToken, "GET", fmt.Sprintf("/v1/campaigns/%d/%s&page_token=%s", campaign, list, token), "")
				require.Equal(t, 200, status, body)
				var page struct {
					Next string `json:"next_page_token"`
				}
				require.NoError(t, json.Unmarshal([]byte(body), &page))
				all, token = append(all, body), page.Next
			}
		}
		return all
	}
	want := pages()
	for _, engine := range append(testenv.Engines(t)[1:], testenv.SQLite) {
		s.MustRun(t, "shard", "add", engine.Name, "--tier", "views", "--dsn", engine.NewDatabase(t))
	}
	id := fmt.Sprint(campaign)
	for _, width := range []int{len(s.Router.Map().AllViews()), 2, 1} {
		s.MustRun(t, "shard", "spread", "--campaign", id, "--views", strconv.Itoa(width))
		assert.Len(t, s.Router.Map().CampaignViews(campaign), width)
		assert.Equal(t, want, pages(), "over %d view shards", width)
	}
	assert.Regexp(t, `views +local +1024 +180 +\d\.00 +1 \(50%\)`, s.MustRun(t, "shard", "list"))
}
