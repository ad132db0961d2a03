package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

var campaignRegionsTable = newTable("campaign_regions", 2, "campaign_id, school_id, region")

// regionNames returns, in order, the regions that have been created, and those that schools have now or in some campaign.
func regionNames(ctx context.Context, s session) ([]string, error) {
	names, err := queryAll(ctx, s, singleColumn[string],
		`SELECT region FROM schools WHERE state <> ? AND region <> ''
		UNION SELECT region FROM campaign_regions WHERE region <> '' UNION SELECT name FROM regions`, fitness.StateDeleted)
	slices.Sort(names)
	return names, err
}

// RegionSpelling returns the existing region that differs from name only in case. It returns name if a region has that
// exact name, or if none matches.
func (c *Catalog) RegionSpelling(ctx context.Context, name string) (string, error) {
	name = strings.TrimSpace(name)
	if err := fitness.CheckText("region", name, fitness.MaxNameLength); err != nil || name == "" {
		return name, err
	}
	exact, err := c.RegionExists(ctx, name)
	if err != nil || exact {
		return name, err
	}
	names, err := regionNames(ctx, c.read())
	return fitness.RegionSpelling(names, name), err
}

// CampaignRegions returns the regions that are recorded for schools in a campaign. They change only together with the
// campaign's RulesVersion.
func (c *Catalog) CampaignRegions(ctx context.Context, campaign fitness.CampaignID) (map[fitness.SchoolID]string, error) {
	regions := map[fitness.SchoolID]string{}
	var school fitness.SchoolID
	var region string
	return regions, c.read().eachRow(ctx, []any{&school, &region}, func() error { regions[school] = region; return nil },
		"SELECT school_id, region FROM campaign_regions WHERE campaign_id = ?", campaign)
}

// lockCampaignsForRegions advances every campaign's RulesVersion, so that servers read its regions again. The row locks
// also make changes of regions run one at a time.
func lockCampaignsForRegions(ctx context.Context, tx session) ([]fitness.Campaign, error) {
	campaigns, err := queryAll(ctx, tx, campaignFields, selectCampaigns+" WHERE state <> ? ORDER BY id"+tx.forUpdate, fitness.StateDeleted)
	if err != nil {
		return nil, err
	}
	return campaigns, tx.run(ctx, "UPDATE campaigns SET gate_version = gate_version + 1 WHERE state <> ?", fitness.StateDeleted)
}

// SetSchoolRegion moves a school to a region, in every campaign except those in kept. In each of those, the school keeps
// the region that is already recorded for it, or else gets the one that kept gives.
func (c *Catalog) SetSchoolRegion(
	ctx context.Context, id fitness.SchoolID, region string, kept map[fitness.CampaignID]string,
) (school fitness.School, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		campaigns, err := lockCampaignsForRegions(ctx, tx)
		if err != nil {
			return err
		}
		if err := checkRegionChange(ctx, tx, id, region, kept); err != nil {
			return err
		}
		regions := map[fitness.CampaignID]string{}
		for _, campaign := range campaigns {
			regions[campaign.ID] = region
		}
		maps.Copy(regions, kept)
		var rows [][]any
		for _, campaign := range slices.Sorted(maps.Keys(regions)) {
			inCampaign := regions[campaign]
			if _, keeps := kept[campaign]; keeps {
				_, err := tx.queryRow(ctx, []any{&inCampaign}, "SELECT region FROM campaign_regions WHERE campaign_id = ? AND school_id = ?", campaign, id)
				if err != nil {
					return err
				}
			}
			rows = append(rows, []any{campaign, id, inCampaign})
		}
		if err := tx.upsert(ctx, campaignRegionsTable, "", rows...); err != nil {
			return err
		}
		school, err = changeSchool(ctx, tx, id, func(school *fitness.School) { school.Region = region })
		return err
	})
	return school, err
}

// RenameRegion renames a region in the tree, in schools, in campaigns' records of regions, and in grants. Unless mayJoin is
// set, it refuses a name that another region has. It does nothing if there is no such region.
func (c *Catalog) RenameRegion(ctx context.Context, from, to string, mayJoin bool) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		campaigns, err := lockCampaignsForRegions(ctx, tx)
		if err != nil {
			return err
		}
		schools, err := queryAll(ctx, tx, singleColumn[fitness.SchoolID],
			"SELECT id FROM schools WHERE region = ? AND state <> ? ORDER BY id"+tx.forUpdate, from, fitness.StateDeleted)
		if err != nil {
			return err
		}
		entries, err := renameRegionInDirectory(ctx, tx, from, to, mayJoin)
		if err != nil || len(entries) == 0 {
			return err
		}
		for _, campaign := range campaigns {
			if campaign.Locked {
				continue
			}
			// A running import has already read its school's old region. This record overrides that.
			err := tx.run(ctx, `INSERT INTO campaign_regions (campaign_id, school_id, region)
				SELECT c.id, s.id, s.region FROM campaigns c, schools s WHERE c.id = ? AND s.region = ? AND s.state <> ?
				AND NOT EXISTS (SELECT 1 FROM campaign_regions r WHERE r.campaign_id = c.id AND r.school_id = s.id)`, campaign.ID, from, fitness.StateDeleted)
			if err != nil {
				return err
			}
		}
		for _, table := range []string{"campaign_regions", "schools", "jobs", "audit_log"} {
			if err := tx.run(ctx, "UPDATE "+table+" SET region = ? WHERE region = ?", to, from); err != nil {
				return err
			}
		}
		for _, id := range schools {
			entries = append(entries, fitness.AuditEntry{
				Subject: fitness.SubjectSchool, SubjectID: int64(id), Action: fitness.ActionUpdate, School: id,
				Changes: []fitness.FieldChange{{Field: "region", Before: from, After: to}},
			})
		}
		return recordAudit(ctx, tx, entries...)
	})
}
