package store

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestCatalog(t *testing.T) {
	onEveryCatalog(t, func(t *testing.T, c *Catalog) {
		for name, test := range map[string]func(*testing.T, *Catalog){
			"schools": testSchools, "students": testStudents, "campaigns": testCampaigns, "standards": testStandards, "leases": testLeases,
		} {
			t.Run(name, func(t *testing.T) { test(t, c) })
		}
	})
}

func testSchools(t *testing.T, c *Catalog) {
	ctx := t.Context()
	var group errgroup.Group
	for i := range 6 {
		group.Go(func() error {
			_, err := c.AddSchool(ctx, fitness.School{Code: fmt.Sprint("s", i), Region: []string{"North", "north"}[i%2]})
			return err
		})
	}
	require.NoError(t, group.Wait())
	_, err := c.AddSchool(ctx, fitness.School{Code: " S1"})
	assert.True(t, apperr.IsKind(err, apperr.Exists))

	school, err := c.AddSchool(ctx, fitness.School{Code: "É'; --", Name: "第一中学"})
	require.NoError(t, err)
	assert.EqualValues(t, 7, school.ID, "a refusal uses up no id")
	found, err := c.SchoolByCode(ctx, "é'; --")
	require.NoError(t, err)
	assert.Equal(t, school, found)
	_, err = c.SchoolByCode(ctx, "e'; --")
	assert.True(t, apperr.IsKind(err, apperr.NotFound), "accents matter")

	north, err := c.Schools(ctx, fitness.School{Region: "North"}, 0, 10)
	require.NoError(t, err)
	assert.Len(t, north, 3)
}

func testStudents(t *testing.T, c *Catalog) {
	ctx := t.Context()
	student := func(school fitness.SchoolID, national, local string) *fitness.Student {
		return &fitness.Student{School: school, Identity: fitness.Identity{NationalNo: national, LocalNo: local}}
	}
	all := []*fitness.Student{student(1, "G1", ""), student(1, "", "007"), student(2, "", "007"), student(1, "G2", "")}
	all[2].NameByHand, all[2].LocalNoSince = true, 20251015 // these need more columns than the others
	require.NoError(t, c.AddStudents(ctx, all[:2]))
	require.NoError(t, c.AddStudents(ctx, all[2:]))
	for _, taken := range []*fitness.Student{student(2, "G1", ""), student(1, "", "007")} {
		err := c.AddStudents(ctx, []*fitness.Student{student(1, "G3", ""), taken})
		assert.True(t, apperr.IsKind(err, apperr.Exists))
	}
	found, err := c.StudentsByNumber(ctx, 2, []string{"G1", "G3"}, []string{"007", "7"})
	require.NoError(t, err)
	assert.Equal(t, []fitness.Student{*all[0], *all[2]}, found)

	_, err = c.ChangeStudents(ctx, []fitness.StudentID{all[3].ID}, func(s *fitness.Student) error { s.NationalNo = "G1"; return nil })
	assert.True(t, apperr.IsKind(err, apperr.Exists))
}

func testCampaigns(t *testing.T, c *Catalog) {
	ctx := t.Context()
	var added []fitness.Campaign
	for _, date := range []fitness.Date{20251015, 20231015, 20251015} {
		campaign, err := c.AddCampaign(ctx, fitness.Campaign{Name: "n", Date: date, WriteRules: fitness.WriteRules{Standard: "s@1"}}, fitness.Audit{Actor: "a"})
		require.NoError(t, err)
		added = append(added, campaign)
	}
	rest, err := c.Campaigns(ctx, added[2], 10)
	require.NoError(t, err)
	assert.Equal(t, added[:2], rest)

	for range 2 {
		_, err := c.ChangeCampaign(ctx, added[0].ID, fitness.Audit{Actor: "b", Reason: "done"}, func(c *fitness.Campaign) error { c.Locked = true; return nil })
		require.NoError(t, err)
	}
	changes, err := c.CampaignChanges(ctx, added[0].ID, 0, 10)
	require.NoError(t, err)
	require.Len(t, changes, 2)
	assert.Equal(t, fitness.CampaignChange{
		WriteRules: fitness.WriteRules{Standard: "s@1", Locked: true, RulesVersion: 2}, Actor: "b", Reason: "done", Time: changes[0].Time,
	}, changes[0])
}

func testStandards(t *testing.T, c *Catalog) {
	definition, err := os.ReadFile("../examples/club-standard.yaml")
	require.NoError(t, err)
	add := func(replacements ...string) (*fitness.Standard, error) {
		std, err := fitness.ParseStandard([]byte(strings.NewReplacer(replacements...).Replace(string(definition))))
		require.NoError(t, err)
		return c.AddStandard(t.Context(), std)
	}
	national, err := c.Standard(t.Context(), "cn-2014")
	require.NoError(t, err)
	assert.Equal(t, fitness.DefaultStandard().Items, national.Items)

	for range 2 {
		club, err := add()
		require.NoError(t, err)
		assert.Nil(t, national.Item(club.ItemByCode("plank").ID), "a new code gets a new id")
	}
	_, err = add("100: 120", "100: 121")
	assert.True(t, apperr.IsKind(err, apperr.Exists))
	_, err = add("version: 1", "version: 2", "plank", "pull_ups")
	assert.ErrorContains(t, err, "pull_ups means something else")

	_, err = add("version: 1", "version: 10", "plank", "run_800m")
	require.NoError(t, err)
	latest, err := c.Standard(t.Context(), "club")
	require.NoError(t, err)
	assert.Equal(t, national.ItemByCode("run_800m").ID, latest.ItemByCode("run_800m").ID)
	for _, ref := range []string{"club@2", "club@x", "CLUB"} {
		_, err = c.Standard(t.Context(), ref)
		assert.True(t, apperr.IsKind(err, apperr.NotFound), ref)
	}
}

func testLeases(t *testing.T, c *Catalog) {
	take := func(holder string, duration time.Duration) bool {
		held, err := c.TakeLease(t.Context(), "work", holder, duration)
		require.NoError(t, err)
		return held
	}
	assert.True(t, take("a", time.Hour))
	assert.False(t, take("b", time.Hour))
	assert.True(t, take("a", -time.Second))
	assert.True(t, take("b", time.Hour), "it has expired")
	require.NoError(t, c.ReleaseLease(t.Context(), "work", "a"))
	assert.False(t, take("a", time.Hour), "only the holder releases")
	require.NoError(t, c.ReleaseLease(t.Context(), "work", "b"))
	assert.True(t, take("a", time.Hour))
	assert.True(t, take("b", time.Minute), "only a fast clock gives a lease so much time")
	assert.False(t, take("a", time.Second), "servers may have different durations")
}
