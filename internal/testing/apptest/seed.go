package apptest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// School adds a school.
func (s *Server) School(tb testing.TB, code, region string) fitness.School {
	tb.Helper()
	school, err := s.Catalog.AddSchool(tb.Context(), fitness.School{Code: code, Region: region})
	require.NoError(tb, err)
	return school
}

// Campaign adds a campaign under the default standard, on a date of the form YYYY-MM-DD.
func (s *Server) Campaign(tb testing.TB, date string) fitness.CampaignID {
	tb.Helper()
	day, err := fitness.ParseDate(date)
	require.NoError(tb, err)
	campaign, err := s.Campaigns.Create(tb.Context(), scope.System("test"), "Test of "+date, day, "")
	require.NoError(tb, err)
	return campaign.ID
}

// Import writes rows as an upload would, requires that all go in, and waits for
// the views if the relay is running. It returns the rows' scorecard ids.
func (s *Server) Import(tb testing.TB, campaign fitness.CampaignID, school fitness.School, rows ...fitness.Enrolment) []fitness.CardID {
	tb.Helper()
	outcomes, err := s.Importer.WriteBatch(tb.Context(), importer.Batch{
		Campaign: campaign, School: school, Scope: scope.System("test"), Rows: rows,
	})
	require.NoError(tb, err)
	ids := make([]fitness.CardID, len(rows))
	for i, outcome := range outcomes {
		require.NoError(tb, outcome.Err)
		ids[i] = fitness.NewCardID(campaign, outcome.Student)
	}
	if s.Workers["relay"] != nil {
		require.NoError(tb, s.Ledger.AwaitDelivery(tb.Context(), campaign, store.CampaignView, store.StudentView))
	}
	return ids
}

// Item returns the id of an item of the default standard.
func Item(code string) fitness.ItemID { return fitness.DefaultStandard().ItemByCode(code).ID }

// Boy returns the complete row of a boy in class 1 of grade 8, numbered n. He jumps 221 cm, for a total of 80.7.
func Boy(n int) fitness.Enrolment {
	row := fitness.Enrolment{
		Identity:  fitness.Identity{NationalNo: fmt.Sprintf("G%06d", n), Name: fmt.Sprintf("Student %d", n)},
		Placement: fitness.Placement{Grade: 8, Class: "1", Sex: fitness.Male},
	}
	for code, value := range map[string]fitness.Hundredths{
		"height": 165_00, "weight": 52_00, "vital_capacity": 3000_00, "sprint_50m": 8_20,
		"sit_and_reach": 8_00, "standing_long_jump": 221_00, "pull_ups": 8_00, "run_1000m": 255_00,
	} {
		row.Readings = append(row.Readings, fitness.Reading{Item: Item(code), Status: fitness.Measured, Value: value})
	}
	return row
}

// Boys returns Boy(1) to Boy(n).
func Boys(n int) []fitness.Enrolment {
	rows := make([]fitness.Enrolment, n)
	for i := range rows {
		rows[i] = Boy(i + 1)
	}
	return rows
}
