// Package campaigns manages rounds of testing, and the standards that score them.
package campaigns

import (
	"cmp"
	"context"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
)

// Catalog is what this package needs from the catalog.
type Catalog interface {
	AddCampaign(ctx context.Context, campaign fitness.Campaign, audit fitness.Audit) (fitness.Campaign, error)
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	Campaigns(ctx context.Context, after fitness.Campaign, limit int) ([]fitness.Campaign, error)
	ChangeCampaign(ctx context.Context, id fitness.CampaignID, audit fitness.Audit, change func(*fitness.Campaign) error) (fitness.Campaign, error)
	CampaignChanges(ctx context.Context, id fitness.CampaignID, before int64, limit int) ([]fitness.CampaignChange, error)

	AddStandard(ctx context.Context, std *fitness.Standard) (*fitness.Standard, error)
	Standard(ctx context.Context, ref string) (*fitness.Standard, error)
	Standards(ctx context.Context) ([]*fitness.Standard, error)
	Items(ctx context.Context) (map[fitness.ItemID]*fitness.Item, error)
}

// Service reads and changes campaigns and standards, within a caller's scope.
type Service struct {
	catalog Catalog
	ledger  *ledger.Ledger
}

// New returns a Service.
func New(catalog Catalog, l *ledger.Ledger) *Service { return &Service{catalog: catalog, ledger: l} }

// Create adds a campaign. An empty standard means the default one.
func (s *Service) Create(ctx context.Context, caller scope.Scope, name string, date fitness.Date, standard string) (fitness.Campaign, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return fitness.Campaign{}, err
	}
	std, err := s.catalog.Standard(ctx, cmp.Or(standard, fitness.DefaultStandard().Name))
	if err != nil {
		return fitness.Campaign{}, err
	}
	campaign := fitness.Campaign{Name: strings.TrimSpace(name), Date: date, WriteRules: fitness.WriteRules{Standard: std.Ref}}
	return s.catalog.AddCampaign(ctx, campaign, fitness.Audit{Actor: caller.Actor()})
}

// Get returns a campaign.
func (s *Service) Get(ctx context.Context, caller scope.Scope, id fitness.CampaignID) (fitness.Campaign, error) {
	if err := caller.Require(scope.ReadCampaigns); err != nil {
		return fitness.Campaign{}, err
	}
	return s.catalog.Campaign(ctx, id)
}

// List returns up to limit campaigns, newest first. It starts after the campaign that has after's date and id.
func (s *Service) List(ctx context.Context, caller scope.Scope, after fitness.Campaign, limit int) ([]fitness.Campaign, error) {
	if err := caller.Require(scope.ReadCampaigns); err != nil {
		return nil, err
	}
	return s.catalog.Campaigns(ctx, after, limit)
}

// Rename changes a campaign's name, if the name is set.
func (s *Service) Rename(ctx context.Context, caller scope.Scope, id fitness.CampaignID, name ledger.Optional[string]) (fitness.Campaign, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return fitness.Campaign{}, err
	}
	defer s.ledger.InvalidateCampaign(id)
	return s.catalog.ChangeCampaign(ctx, id, fitness.Audit{Actor: caller.Actor()}, func(c *fitness.Campaign) error {
		c.Name = strings.TrimSpace(name.Or(c.Name))
		return nil
	})
}

// SetLocked locks or reopens a campaign. It returns once every shard enforces the change.
func (s *Service) SetLocked(ctx context.Context, caller scope.Scope, id fitness.CampaignID, locked bool, reason string) (fitness.Campaign, error) {
	return s.ledger.ChangeWriteRules(ctx, caller, id, reason, func(c *fitness.Campaign) error {
		c.Locked = locked
		return nil
	})
}

// Changes returns up to limit records of who locked, reopened or rescored a campaign, newest first.
// before is the rules version to start below, or 0 for the newest.
func (s *Service) Changes(ctx context.Context, caller scope.Scope, id fitness.CampaignID, before int64, limit int) ([]fitness.CampaignChange, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	if _, err := s.catalog.Campaign(ctx, id); err != nil {
		return nil, err
	}
	return s.catalog.CampaignChanges(ctx, id, before, limit)
}
