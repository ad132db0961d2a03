package store

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

var (
	campaignsTable       = newTable("campaigns", 1, "id, name, campaign_date, standard, locked, gate_version")
	campaignChangesTable = newTable("campaign_changes", 2, "campaign_id, gate_version, standard, locked, actor, reason, changed_at")
	selectCampaigns      = "SELECT " + campaignsTable.columnList() + " FROM campaigns"
)

func campaignFields(c *fitness.Campaign) []any {
	return []any{&c.ID, &c.Name, &c.Date, &c.Standard, &c.Locked, &c.RulesVersion}
}

// AddCampaign stores a campaign under a new id.
func (c *Catalog) AddCampaign(ctx context.Context, campaign fitness.Campaign, audit fitness.Audit) (fitness.Campaign, error) {
	err := c.transact(ctx, func(ctx context.Context, tx session) (err error) {
		campaign.RulesVersion = 0
		if campaign.ID, err = nextIDs(ctx, tx, "campaigns", 1, fitness.MaxCampaignID); err != nil {
			return err
		}
		return saveCampaign(ctx, tx, &campaign, &fitness.Campaign{}, audit)
	})
	return campaign, err
}

// ChangeCampaign changes a campaign's name or write rules. Changed rules get a new version and an entry in the
// campaign's history.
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
		return saveCampaign(ctx, tx, &campaign, &before, audit)
	})
	return campaign, err
}

func saveCampaign(ctx context.Context, tx session, c, before *fitness.Campaign, audit fitness.Audit) error {
	if err := fitness.RequireText("name", c.Name, fitness.MaxNameLength); err != nil {
		return err
	}
	if c.WriteRules != before.WriteRules {
		c.RulesVersion++
		err := tx.insert(ctx, campaignChangesTable, []any{c.ID, c.RulesVersion, c.Standard, c.Locked, audit.Actor, audit.Reason, toMicros(time.Now())})
		if err != nil {
			return err
		}
	}
	if err := tx.upsert(ctx, campaignsTable, "", []any{c.ID, c.Name, c.Date, c.Standard, c.Locked, c.RulesVersion}); err != nil {
		return err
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
	}
	return recordAudit(fitness.WithReason(ctx, audit.Reason), tx, entry)
}

func auditedCampaignFields(c *fitness.Campaign) []auditedField {
	return []auditedField{{"name", c.Name}, {"date", c.Date}, {"standard", c.Standard}, {"locked", c.Locked}}
}

// Campaign returns the campaign with that id.
func (c *Catalog) Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error) {
	return campaignByID(ctx, c.read(), id, "")
}

func campaignByID(ctx context.Context, s session, id fitness.CampaignID, locking string) (fitness.Campaign, error) {
	return queryOne(ctx, s, campaignFields, notFound("CAMPAIGN_NOT_FOUND", "there is no campaign %d", id), selectCampaigns+" WHERE id = ?"+locking, id)
}

// Campaigns returns up to limit campaigns, newest date first. The page starts past the date and id of after, or at the
// newest campaign if after is zero.
func (c *Catalog) Campaigns(ctx context.Context, after fitness.Campaign, limit int) ([]fitness.Campaign, error) {
	page := where("campaign_date > 0").
		andIf(after.ID != 0, "campaign_date <= ? AND (campaign_date < ? OR id < ?)", after.Date, after.Date, after.ID)
	return queryAll(ctx, c.read(), campaignFields, selectCampaigns+page.String()+" ORDER BY campaign_date DESC, id DESC LIMIT ?", page.argsWith(limit)...)
}

// CampaignIDs returns the id of every campaign, in order.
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
