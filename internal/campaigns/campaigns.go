// Package campaigns manages rounds of testing, and the standards that score them.
package campaigns

import (
	"cmp"
	"context"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Catalog is what this package needs from the catalog.
type Catalog interface {
	AddCampaignOnce(ctx context.Context, requestID string, campaign fitness.Campaign, audit fitness.Audit) (fitness.Campaign, error)
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	Campaigns(ctx context.Context, after fitness.Campaign, limit int) ([]fitness.Campaign, error)
	CampaignsWithHidden(ctx context.Context, after fitness.Campaign, limit int) ([]fitness.Campaign, error)
	CampaignsAround(ctx context.Context, date fitness.Date, locked bool) ([]fitness.Campaign, error)
	ChangeCampaign(ctx context.Context, id fitness.CampaignID, audit fitness.Audit, change func(*fitness.Campaign) error) (fitness.Campaign, error)
	CampaignChanges(ctx context.Context, id fitness.CampaignID, before int64, limit int) ([]fitness.CampaignChange, error)

	CheckNoSchoolClosed(ctx context.Context, campaign fitness.CampaignID) error

	StudentsByID(ctx context.Context, ids []fitness.StudentID) ([]fitness.Student, error)
	ChangeStudents(ctx context.Context, ids []fitness.StudentID, change func(*fitness.Student) error) ([]fitness.Student, error)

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

// Creation asks for a new campaign.
type Creation struct {
	Name string
	Date fitness.Date
	// Deadline may be 0, for none.
	Deadline fitness.Date
	// Standard may be empty, for the default one.
	Standard string
	// Package derive sets these, and then fills the campaign's rosters.
	PromotedFrom, SpotCheckOf fitness.CampaignID
	SampleSeed                uint32
	// RequestID, if set, makes a repeated request return the campaign that the first one created.
	RequestID string
	DryRun    bool
}

// Create adds a campaign. An empty standard means the default one.
func (s *Service) Create(ctx context.Context, caller scope.Scope, name string, date fitness.Date, standard string) (fitness.Campaign, error) {
	return s.CreateOnce(ctx, caller, Creation{Name: name, Date: date, Standard: standard})
}

// CreateOnce is Create for a request that may be repeated, or be a dry run.
func (s *Service) CreateOnce(ctx context.Context, caller scope.Scope, c Creation) (fitness.Campaign, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return fitness.Campaign{}, err
	}
	std, err := s.catalog.Standard(ctx, cmp.Or(c.Standard, fitness.DefaultStandard().Name))
	if err != nil {
		return fitness.Campaign{}, err
	}
	campaign := fitness.Campaign{Name: strings.TrimSpace(c.Name), Date: c.Date, Deadline: c.Deadline, WriteRules: fitness.WriteRules{Standard: std.Ref}}
	campaign.PromotedFrom, campaign.SpotCheckOf, campaign.SampleSeed = c.PromotedFrom, c.SpotCheckOf, c.SampleSeed
	if c.DryRun {
		return campaign, fitness.RequireText("name", campaign.Name, fitness.MaxNameLength)
	}
	return s.catalog.AddCampaignOnce(ctx, c.RequestID, campaign, fitness.Audit{Actor: caller.Actor()})
}

// Get returns a campaign, even a hidden one.
func (s *Service) Get(ctx context.Context, caller scope.Scope, id fitness.CampaignID) (fitness.Campaign, error) {
	if err := caller.Require(scope.ReadCampaigns); err != nil {
		return fitness.Campaign{}, err
	}
	campaign, err := s.catalog.Campaign(ctx, id)
	return campaign, apperr.First(err, campaign.CheckExists())
}

// List returns up to limit campaigns, newest first. It starts after the campaign that has after's date and id. Only an
// administrator may list hidden campaigns.
func (s *Service) List(ctx context.Context, caller scope.Scope, showHidden bool, after fitness.Campaign, limit int) ([]fitness.Campaign, error) {
	permission, list := scope.ReadCampaigns, s.catalog.Campaigns
	if showHidden {
		permission, list = scope.Administer, s.catalog.CampaignsWithHidden
	}
	if err := caller.Require(permission); err != nil {
		return nil, err
	}
	return list(ctx, after, limit)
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
	if _, err := s.Get(ctx, caller, id); err != nil {
		return nil, err
	}
	return s.catalog.CampaignChanges(ctx, id, before, limit)
}
