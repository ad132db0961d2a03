package store

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	fp "github.com/fitledger/fitledger/internal/platform/fingerprint"
)

var (
	campaignsTable       = newTable("campaigns", 1, "id, name, campaign_date, standard, locked, gate_version, first_date, state, promoted_from, spot_check_of, deadline, sample_seed")
	campaignChangesTable = newTable("campaign_changes", 2, "campaign_id, gate_version, standard, locked, actor, reason, changed_at")
	selectCampaigns      = "SELECT " + campaignsTable.columnList() + " FROM campaigns"
)

func campaignFields(c *fitness.Campaign) []any {
	return []any{&c.ID, &c.Name, &c.Date, &c.Standard, &c.Locked, &c.RulesVersion, &c.FirstDate, &c.State, &c.PromotedFrom, &c.SpotCheckOf, &c.Deadline, &c.SampleSeed}
}

// AddCampaign stores a campaign under a new id.
func (c *Catalog) AddCampaign(ctx context.Context, campaign fitness.Campaign, audit fitness.Audit) (fitness.Campaign, error) {
	return c.AddCampaignOnce(ctx, "", campaign, audit)
}

// AddCampaignOnce is AddCampaign for a request that may be repeated. If requestID has already created a campaign, it
// returns that campaign.
func (c *Catalog) AddCampaignOnce(ctx context.Context, requestID string, campaign fitness.Campaign, audit fitness.Audit) (added fitness.Campaign, err error) {
	sum := fp.Of("CreateCampaign", fp.Text("name", campaign.Name), fp.Int("date", campaign.Date), fp.Text("standard", campaign.Standard),
		fp.Int("deadline", campaign.Deadline), fp.Int("promoted_from", campaign.PromotedFrom), fp.Int("spot_check_of", campaign.SpotCheckOf))
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		id, isNew, err := createOnce(ctx, tx, fitness.SubjectCampaign, requestID, sum, func() (fitness.CampaignID, error) {
			return nextIDs(ctx, tx, "campaigns", 1, fitness.MaxCampaignID)
		})
		if err != nil {
			return err
		}
		if !isNew {
			added, err = campaignByID(ctx, tx, id, "")
			return apperr.First(err, added.CheckExists())
		}
		added = campaign
		added.ID, added.RulesVersion = id, 0
		return saveCampaign(ctx, tx, &added, &fitness.Campaign{}, audit)
	})
	return added, err
}

// ChangeCampaign changes a campaign's name, date, state or write rules. Any change but the name or the deadline advances the rules'
// version. Changed rules also get an entry in the campaign's history.
func (c *Catalog) ChangeCampaign(
	ctx context.Context, id fitness.CampaignID, audit fitness.Audit, change func(*fitness.Campaign) error,
) (campaign fitness.Campaign, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) (err error) {
		if campaign, err = campaignByID(ctx, tx, id, c.forUpdate); err != nil {
			return err
		}
		before := campaign
		if err := change(&campaign); err != nil {
			return err
		}
		if err := checkCampaignChange(ctx, tx, &before, &campaign); err != nil {
			return err
		}
		return saveCampaign(ctx, tx, &campaign, &before, audit)
	})
	return campaign, err
}

func saveCampaign(ctx context.Context, tx session, c, before *fitness.Campaign, audit fitness.Audit) error {
	if err := fitness.RequireText("name", c.Name, fitness.MaxNameLength); err != nil {
		return err
	}
	rulesChanged := c.WriteRules != before.WriteRules
	if rulesChanged || c.Date != before.Date || c.State != before.State {
		c.RulesVersion++
	}
	if rulesChanged {
		err := tx.insert(ctx, campaignChangesTable, []any{c.ID, c.RulesVersion, c.Standard, c.Locked, audit.Actor, audit.Reason, toMicros(time.Now())})
		if err != nil {
			return err
		}
	}
	row := []any{c.ID, c.Name, c.Date, c.Standard, c.Locked, c.RulesVersion, c.FirstDate, c.State, c.PromotedFrom, c.SpotCheckOf, c.Deadline, int64(c.SampleSeed)}
	if err := tx.upsert(ctx, campaignsTable, "", row); err != nil {
		return err
	}
	if c.State == fitness.StateDeleted {
		if err := tx.run(ctx, "DELETE FROM campaign_regions WHERE campaign_id = ?", c.ID); err != nil {
			return err
		}
	}
	entry := fitness.AuditEntry{
		Subject: fitness.SubjectCampaign, SubjectID: int64(c.ID), Action: fitness.ActionUpdate, Campaign: c.ID,
		Changes: changedFields(auditedCampaignFields, before, c),
	}
	if len(entry.Changes) == 0 {
		return nil
	}
	if before.ID == 0 {
		entry.Action = fitness.ActionCreate
	} else if c.State == fitness.StateDeleted {
		entry.Action = fitness.ActionDelete
	}
	return recordAudit(fitness.WithReason(ctx, audit.Reason), tx, entry)
}

func auditedCampaignFields(c *fitness.Campaign) []auditedField {
	return []auditedField{
		{"name", c.Name},
		{"date", c.Date},
		{"standard", c.Standard},
		{"locked", c.Locked},
		{"state", c.State.String()},
		{"deadline", c.Deadline},
		{"promoted_from", c.PromotedFrom},
		{"spot_check_of", c.SpotCheckOf},
		{"sample_seed", int64(c.SampleSeed)},
	}
}

// Campaign returns the campaign with that id, even if it is hidden or deleted.
func (c *Catalog) Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error) {
	return campaignByID(ctx, c.read(), id, "")
}

func campaignByID(ctx context.Context, s session, id fitness.CampaignID, locking string) (fitness.Campaign, error) {
	return queryOne(ctx, s, campaignFields, func() error { return fitness.CampaignNotFound(id) }, selectCampaigns+" WHERE id = ?"+locking, id)
}

// Campaigns returns up to limit campaigns, newest date first. The page starts past the date and id of after, or at the
// newest campaign if after is zero. It skips hidden and deleted campaigns.
func (c *Catalog) Campaigns(ctx context.Context, after fitness.Campaign, limit int) ([]fitness.Campaign, error) {
	return c.campaignsUpTo(ctx, fitness.StateActive, after, limit)
}

// CampaignsWithHidden is Campaigns, with the hidden campaigns included.
func (c *Catalog) CampaignsWithHidden(ctx context.Context, after fitness.Campaign, limit int) ([]fitness.Campaign, error) {
	return c.campaignsUpTo(ctx, fitness.StateHidden, after, limit)
}

func (c *Catalog) campaignsUpTo(ctx context.Context, state fitness.State, after fitness.Campaign, limit int) ([]fitness.Campaign, error) {
	page := where("campaign_date > 0 AND state <= ?", state).
		andIf(after.ID != 0, "campaign_date <= ? AND (campaign_date < ? OR id < ?)", after.Date, after.Date, after.ID)
	return queryAll(ctx, c.read(), campaignFields, selectCampaigns+page.String()+" ORDER BY campaign_date DESC, id DESC LIMIT ?", page.argsWith(limit)...)
}

// CampaignsAround returns at most two active campaigns that are locked, or open: the last one on or before a date, and
// the first one after it. Among campaigns of one day it takes the one that was created last. It skips spot checks.
func (c *Catalog) CampaignsAround(ctx context.Context, date fitness.Date, locked bool) ([]fitness.Campaign, error) {
	active := selectCampaigns + " WHERE state = 0 AND spot_check_of = 0 AND locked = ? AND "
	before, err := queryAll(ctx, c.read(), campaignFields, active+"campaign_date <= ? ORDER BY campaign_date DESC, id DESC LIMIT 1", locked, date)
	if err != nil {
		return nil, err
	}
	after, err := queryAll(ctx, c.read(), campaignFields, active+"campaign_date > ? ORDER BY campaign_date, id DESC LIMIT 1", locked, date)
	return append(before, after...), err
}

// CampaignIDs returns the id of every campaign, in order. It includes hidden and deleted campaigns, whose tombstones
// erasure must reach.
func (c *Catalog) CampaignIDs(ctx context.Context) ([]fitness.CampaignID, error) {
	return queryAll(ctx, c.read(), singleColumn[fitness.CampaignID], "SELECT id FROM campaigns ORDER BY id")
}

// CampaignChanges returns up to limit changes to a campaign's write rules, newest first. If before is not zero, it
// returns only lower versions.
func (c *Catalog) CampaignChanges(ctx context.Context, id fitness.CampaignID, before int64, limit int) ([]fitness.CampaignChange, error) {
	page := where("campaign_id = ?", id).andIf(before != 0, "gate_version < ?", before)
	return queryAll(ctx, c.read(), func(c *fitness.CampaignChange) []any {
		return []any{&c.RulesVersion, &c.Standard, &c.Locked, &c.Actor, &c.Reason, timeScanner{&c.Time}}
	}, "SELECT gate_version, standard, locked, actor, reason, changed_at FROM campaign_changes"+page.String()+" ORDER BY gate_version DESC LIMIT ?",
		page.argsWith(limit)...)
}
