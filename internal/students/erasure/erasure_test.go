package erasure_test

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// The test erases the first student. Their second row is rejected, which puts their data in an error workbook too.
const upload = `grade,student_no,学号,name,sex,vital_capacity
8,GZQXJ4417,LQWZK93,Vexillo Quorn,M,7351
8,G2,L2,Someone Else,M,3000
8,GZQXJ4417,LQWZK93,Vexillo Quorn,M,7351
`

// personalData returns the student's numbers, name, measurements and a correction's reason, as text and as encoded
// bytes.
func personalData() [][]byte {
	all := [][]byte{[]byte("GZQXJ4417"), []byte("LQWZK93"), []byte("Vexillo"), []byte("vexillo"), []byte("asthma")}
	for _, hundredths := range []int64{7351_00, 7377_00} {
		// A result's value is followed by its score, here of 100.
		all = append(all, fmt.Append(nil, hundredths), binary.AppendVarint(binary.AppendVarint(nil, hundredths), 100_00))
	}
	return all
}

func containsPersonalData(content []byte) bool {
	return slices.ContainsFunc(personalData(), func(fragment []byte) bool { return bytes.Contains(content, fragment) })
}

// unknownTable is ClickHouse's error code for a table that does not exist.
const unknownTable = 60

// queryCells returns the cells of a query's result as text.
func queryCells(t *testing.T, db *sql.DB, query string) (values []string) {
	t.Helper()
	rows, err := db.Query(query)
	if exception, ok := errors.AsType[*clickhouse.Exception](err); ok && exception.Code == unknownTable {
		return nil // The refresher has dropped the table since it was listed.
	}
	require.NoError(t, err)
	defer rows.Close()
	names, err := rows.Columns()
	require.NoError(t, err)
	cells := make([]any, len(names))
	for rows.Next() {
		targets := make([]any, len(cells))
		for i := range cells {
			targets[i] = &cells[i]
		}
		require.NoError(t, rows.Scan(targets...))
		for _, cell := range cells {
			if raw, ok := cell.([]byte); ok {
				cell = string(raw)
			}
			// Skip times and ids, which are long enough to contain a measurement's digits by chance.
			if _, isInteger := cell.(int64); !isInteger {
				values = append(values, fmt.Sprint(cell))
			}
		}
	}
	require.NoError(t, rows.Err())
	return values
}

// findPersonalData returns every table and SQLite file that contains any of personalData.
func findPersonalData(t *testing.T, cfg config.Config) (places []string) {
	t.Helper()
	dsns, files := []string{cfg.ClickHouse.DSN}, []string{}
	if cfg.Catalog != "" {
		dsns = append(dsns, cfg.Catalog, cfg.Shards[0].DSN, cfg.Shards[1].DSN)
	} else {
		for _, file := range []string{datadir.CatalogFile, datadir.ShardFile, datadir.ViewsFile} {
			dsns, files = append(dsns, cfg.EmbeddedDSN(file)), append(files, file, file+"-wal")
		}
	}
	for _, dsn := range dsns {
		db := apptest.Open(t, dsn)
		engine, _, _ := strings.Cut(dsn, ":")
		for _, table := range queryCells(t, db, map[string]string{
			"sqlite": "SELECT name FROM sqlite_master WHERE type = 'table'", "mysql": "SHOW TABLES", "clickhouse": "SHOW TABLES",
			"postgres": "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
		}[engine]) {
			if containsPersonalData([]byte(strings.Join(queryCells(t, db, "SELECT * FROM "+table), " "))) {
				places = append(places, strings.TrimPrefix(engine+":"+table, testenv.SQLite.Name))
			}
		}
	}
	for _, file := range files {
		// Another process reads the file, because closing it here would drop the server's locks.
		content, err := exec.Command("cat", filepath.Join(cfg.Data, file)).Output()
		require.NoError(t, err)
		if containsPersonalData(content) {
			places = append(places, file)
		}
	}
	return places
}

func TestNothingOfAnErasedStudentIsLeft(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s, ctx := apptest.Start(t, apptest.Config(t, engine)), t.Context()
		file := filepath.Join(t.TempDir(), "Vexillo Quorn.csv")
		require.NoError(t, os.WriteFile(file, []byte(upload), 0o600))
		campaigns := []fitness.CampaignID{s.Campaign(t, "2024-10-15"), s.Campaign(t, "2025-10-15")}
		for _, campaign := range campaigns {
			_, stderr, _ := s.Command(t, s.Config.AdminToken, "import", file, "--campaign", fmt.Sprint(campaign), "--school", "A")
			require.Contains(t, stderr, "row 4")
		}
		// Another school uploads a rejected row for the student, with no number and another spelling of the name.
		require.NoError(t, os.WriteFile(file, []byte("grade,student_no,name,sex,vital_capacity\n8,,V. Quorn,M,7351\n"), 0o600))
		s.Command(t, s.Config.AdminToken, "import", file, "--campaign", fmt.Sprint(campaigns[1]), "--school", "B")
		downloadOtherSchoolsErrors := []string{"job", "errors", "3", "-o", filepath.Join(t.TempDir(), "errors.xlsx")}
		s.MustRun(t, downloadOtherSchoolsErrors...)

		card := fitness.NewCardID(campaigns[1], 1)
		capacity := int64(card.Result(apptest.Item("vital_capacity")))
		_, err := pb.NewResultServiceClient(s.Admin).CorrectResult(ctx,
			&pb.CorrectResultRequest{DataId: capacity, Version: 1, Value: new(7377.0), Reason: "retake after asthma", RequestId: "r"})
		require.NoError(t, err)
		old := parkCopies(t, s, card)
		token := s.Token(t, auth.TokenSpec{Role: scope.Student, Student: 1})
		// The student's former name is in the audit log, and their name is in the reasons of other changes.
		_, err = pb.NewStudentServiceClient(s.Admin).UpdateStudent(ctx, &pb.UpdateStudentRequest{StudentId: 1, Name: new("Vexillo Quorne")})
		require.NoError(t, err)
		_, err = pb.NewResultServiceClient(s.Admin).CorrectResult(ctx, &pb.CorrectResultRequest{
			DataId: int64(fitness.NewCardID(campaigns[0], 2).Result(apptest.Item("vital_capacity"))), Version: 1, Value: new(3000.5), Reason: "swapped with vexillo quorn",
		})
		require.NoError(t, err)
		s.MustRun(t, "campaign", "rescore", "--campaign", fmt.Sprint(campaigns[0]), "--standard", "cn-2014", "--reason", "Vexillo Quorn appealed")
		s.MustRun(t, "campaign", "lock", "--campaign", fmt.Sprint(campaigns[0]), "--reason", "GZQXJ4417 was the last")

		before := strings.Join(findPersonalData(t, s.Config), " ")
		for _, place := range []string{":students", ":job", ":audit_log", ":campaign_changes", ":scorecards", ":history", ":requests", ":parked_events", ":campaign_view", ":student_view", "clickhouse:"} {
			require.Contains(t, before, place, "the search must find what is there")
		}
		assert.Equal(t, "student 1 is erased, with 2 scorecards", s.MustRun(t, "student", "erase", "--student", "1", "--yes"))
		assert.Empty(t, findPersonalData(t, s.Config))
		_, stderr, _ := s.Command(t, s.Config.AdminToken, downloadOtherSchoolsErrors...)
		assert.Contains(t, stderr, "a student has been erased since")

		audit := s.MustRun(t, "audit", "--student", "1")
		assert.Regexp(t, `admin +erase +student 1 .*erasure job 5`, audit)

		for _, sink := range s.Relay.Sinks {
			require.NoError(t, sink.Deliver(ctx, []fitness.Scorecard{old}), "a paused relay delivers an old event")
		}
		for _, campaign := range campaigns {
			assert.NotContains(t, s.MustRun(t, "export", "--campaign", fmt.Sprint(campaign)), "GZQ")
			assert.Contains(t, s.MustRun(t, "report", "--campaign", fmt.Sprint(campaign), "--by", "item", "--format", "csv", "--refresh"), "3000")
			s.MustRun(t, "reconcile", "--campaign", fmt.Sprint(campaign))
		}
		status, _ := s.REST(t, s.Config.AdminToken, "GET", "/v1/students/1/history", "")
		assert.Equal(t, http.StatusNotFound, status)
		status, _ = s.REST(t, token, "GET", "/v1/students/me/history", "")
		assert.Equal(t, http.StatusUnauthorized, status)
	})
}

// parkCopies parks two events that contain a scorecard, one of them truncated, and returns the scorecard.
func parkCopies(t *testing.T, s *apptest.Server, id fitness.CardID) fitness.Scorecard {
	t.Helper()
	cards, err := s.Ledger.Cards(t.Context(), scope.System("test"), []fitness.CardID{id})
	require.NoError(t, err)
	card, shard := cards[id], s.Router.Map().Shard(id)
	// No relay serves this lane, so the event stays until it is parked here.
	idleLane := store.NewLane(store.Destinations+1, 0)
	require.NoError(t, shard.Write(t.Context(), []store.WriteKey{{Card: id}}, func(*store.Locked) store.Changes {
		return store.Changes{
			Cards: map[fitness.CardID]*fitness.Scorecard{id: &card},
			Lanes: func(*fitness.Scorecard) [store.Destinations]store.Lane {
				return [...]store.Lane{idleLane, idleLane, idleLane}
			},
		}
	}))
	events, _, err := shard.Pending(t.Context(), idleLane, 10)
	require.NoError(t, err)
	parked := []store.ParkedEvent{{Event: events[0]}, {Event: events[0]}}
	parked[0].Lane, parked[1].Lane = store.NewLane(store.Analytics, 0), store.NewLane(store.Analytics, 0)
	parked[1].Payload = parked[1].Payload[:len(parked[1].Payload)-1]
	require.NoError(t, shard.Park(t.Context(), events[0].ID, parked))
	return card
}
