//go:build unix

package modeltest_test

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// shownCard is a scorecard as the API shows it, without its versions.
type shownCard struct {
	Number, Name, Date string
	Placement          placement
	Results            map[string]result
}

func shownCardOf(c *pb.Scorecard) shownCard {
	shown := stateOf(c)
	for item, r := range shown.Results {
		r.Version = 0
		shown.Results[item] = r
	}
	return shownCard{c.GetStudentNo(), c.GetStudentName(), c.GetCampaignDate(), shown.Placement, shown.Results}
}

func (c *corrections) modelCards() map[entryKey]shownCard {
	cards := map[entryKey]shownCard{}
	for k, e := range c.model.entries {
		cards[k] = shownCard{k.number, c.model.pupils[k.number].name, c.model.dates[k.campaign], e.placement, e.scored().Results}
	}
	return cards
}

// checkStudents compares the catalog's students with the model, and notes their ids.
func (c *corrections) checkStudents(when string) {
	type record struct {
		Name   string
		School int32
	}
	page, err := pb.NewStudentServiceClient(c.Admin).ListStudents(c.t.Context(), &pb.ListStudentsRequest{})
	require.NoError(c.t, err)
	listed, want := map[string]record{}, map[string]record{}
	for _, student := range page.GetStudents() {
		listed[student.GetNationalNo()], c.ids[student.GetNationalNo()] = record{student.GetName(), student.GetSchoolId()}, student.GetId()
	}
	for number, p := range c.model.pupils {
		if p.listed() {
			want[number] = record{p.name, p.school}
		}
	}
	require.Equal(c.t, want, listed, "the students %s", when)
}

// checkShards compares the shards' scorecards with the model. It leaves out their names, which may lag after a kill.
func (c *corrections) checkShards(when string) {
	stored, wanted := c.readShards(c.t), c.modelCards()
	for _, cards := range []map[entryKey]shownCard{stored, wanted} {
		for k, shown := range cards {
			shown.Name = ""
			cards[k] = shown
		}
	}
	requireSameCards(c.t, wanted, stored, "the shards "+when)
}

func requireSameCards(t require.TestingT, want, got map[entryKey]shownCard, where string) {
	for _, cards := range []map[entryKey]shownCard{want, got} {
		for k := range cards {
			require.Equalf(t, want[k], got[k], "%+v in %s", k, where)
		}
	}
}

func (c *corrections) readShards(t require.TestingT) map[entryKey]shownCard {
	cards := map[entryKey]shownCard{}
	for number, id := range c.ids {
		for _, campaign := range c.campaigns {
			stored, err := pb.NewScorecardServiceClient(c.Admin).GetScorecard(c.t.Context(), &pb.GetScorecardRequest{CampaignId: campaign, StudentId: id})
			if status.Code(err) != codes.NotFound {
				require.NoError(t, err)
				cards[entryKey{campaign, number}] = shownCardOf(stored)
			}
		}
	}
	return cards
}

func (c *corrections) readCampaignView(t require.TestingT) map[entryKey]shownCard {
	cards := map[entryKey]shownCard{}
	for _, campaign := range c.campaigns {
		for _, school := range c.schools {
			page, err := pb.NewScorecardServiceClient(c.Admin).ListScorecards(c.t.Context(), &pb.ListScorecardsRequest{CampaignId: campaign, SchoolId: school})
			require.NoError(t, err)
			for _, shown := range page.GetScorecards() {
				k := entryKey{campaign, shown.GetStudentNo()}
				require.NotContains(t, cards, k)
				require.Equal(t, school, shown.GetPlacement().GetSchoolId())
				cards[k] = shownCardOf(shown)
			}
		}
	}
	return cards
}

func (c *corrections) readStudentView(t require.TestingT) map[entryKey]shownCard {
	cards := map[entryKey]shownCard{}
	for number, p := range c.model.pupils {
		if !p.listed() {
			continue
		}
		history, err := pb.NewStudentServiceClient(c.Admin).GetStudentHistory(c.t.Context(), &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(c.ids[number])})
		require.NoError(t, err)
		var dates []string
		for _, entry := range history.GetEntries() {
			shown := entry.GetScorecard()
			cards[entryKey{shown.GetCampaignId(), number}], dates = shownCardOf(shown), append(dates, shown.GetCampaignDate())
		}
		require.IsDecreasing(t, dates)
	}
	return cards
}

// awaitEveryCopy waits until the shards, both views and the reports equal the model. The server must get there by itself.
func (c *corrections) awaitEveryCopy() {
	want, scored := c.modelCards(), map[cardKey]*card{}
	for k, e := range c.model.entries {
		scored[cardKey{k.campaign, c.ids[k.number]}] = e.scored()
	}
	require.EventuallyWithT(c.t, func(t *assert.CollectT) {
		requireSameCards(t, want, c.readShards(t), "the shards")
		requireSameCards(t, want, c.readCampaignView(t), "the campaign view")
		requireSameCards(t, want, c.readStudentView(t), "the student view")
		checkReports(c.t.Context(), t, c.Admin, c.campaigns, scored)
	}, waitTimeout, 200*time.Millisecond)
}
