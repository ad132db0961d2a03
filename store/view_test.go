package store

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestTheHighestRevisionWinsInAnyOrder(t *testing.T) {
	onEveryView(t, func(t *testing.T, view *View) {
		ctx := t.Context()
		putAndRead := func(cards ...*fitness.Scorecard) []fitness.Scorecard {
			require.NoError(t, view.Put(ctx, CampaignView, cards))
			require.NoError(t, view.Put(ctx, StudentView, cards))
			byCampaign, err := view.CampaignPage(ctx, CampaignFilter{Campaign: 1, School: 1, Class: "a"}, 0, 10)
			require.NoError(t, err)
			byStudent, err := view.StudentPage(ctx, 1, 1, HistoryPosition{}, 10)
			require.NoError(t, err)
			assert.Equal(t, byCampaign, byStudent)
			return byCampaign
		}
		third, elsewhere := sampleCard(1, 1, 3), sampleCard(1, 1, 2)
		elsewhere.School, elsewhere.Class = 2, "b"
		assert.Equal(t, []fitness.Scorecard{*third}, putAndRead(sampleCard(1, 1, 1), third, elsewhere, third))
		assert.Equal(t, []fitness.Scorecard{*third}, putAndRead(elsewhere), "an older revision changes no column")

		repaired := sampleCard(1, 1, 3)
		repaired.Name = "repaired"
		assert.Equal(t, []fitness.Scorecard{*repaired}, putAndRead(repaired), "an equal revision replaces")

		tombstone := sampleCard(1, 1, 4)
		tombstone.Presence, tombstone.Completion = fitness.Removed, 0
		assert.Empty(t, putAndRead(tombstone))
		assert.Empty(t, putAndRead(third), "a late event must not undo the tombstone")
	})
}

func TestPages(t *testing.T) {
	onEveryView(t, func(t *testing.T, view *View) {
		ctx := t.Context()
		cards := []*fitness.Scorecard{sampleCard(1, 9, 1), sampleCard(3, 9, 1), sampleCard(4, 9, 1)}
		for student := range fitness.StudentID(6) {
			cards = append(cards, sampleCard(2, student+1, 1))
		}
		cards[0].Date = 20260101
		inCampaignTwo := cards[2:]
		inCampaignTwo[2].School, inCampaignTwo[3].Grade, inCampaignTwo[4].Class, inCampaignTwo[5].Completion, inCampaignTwo[6].Name = 2, 9, "A", fitness.Complete, "Émile"
		require.NoError(t, view.Put(ctx, CampaignView, cards))
		require.NoError(t, view.Put(ctx, StudentView, cards))

		for filter, want := range map[CampaignFilter][]fitness.StudentID{
			{}:                             {1, 2, 3, 4, 5, 6},
			{School: 1}:                    {1, 3, 4, 5, 6},
			{School: 1, Class: "a"}:        {1, 3, 5, 6},
			{Grade: 9}:                     {3},
			{Completion: fitness.Complete}: {5},
			{Search: "éMI"}:                {6},
			{Search: `l \ 100%`}:           {1, 2, 3, 4, 5},
			{Search: "_"}:                  {},
		} {
			filter.Campaign = 2
			page, err := view.CampaignPage(ctx, filter, 0, 10)
			require.NoError(t, err)
			assert.Equal(t, want, studentsOf(page), "%+v", filter)
		}
		page, err := view.CampaignPage(ctx, CampaignFilter{Campaign: 2}, fitness.NewCardID(2, 2), 2)
		require.NoError(t, err)
		assert.Equal(t, []fitness.StudentID{3, 4}, studentsOf(page))

		classes, err := view.Classes(ctx, CampaignFilter{Campaign: 2, School: 1}, Class{Grade: 8, Name: "A"}, 10)
		require.NoError(t, err)
		assert.Equal(t, []Class{{8, "a", 3, 2}, {9, "a", 1, 1}}, classes)

		var position HistoryPosition
		for _, campaign := range []fitness.CampaignID{1, 4, 3} { // by date, not by id
			page, err := view.StudentPage(ctx, 9, 0, position, 1)
			require.NoError(t, err)
			require.Equal(t, campaign, page[0].ID.Campaign())
			position = HistoryPosition{page[0].Date, page[0].ID}
		}
	})
}
