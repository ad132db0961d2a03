package campaigns

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// LoadStandard parses a standard's definition and, unless validateOnly is set, stores it.
func (s *Service) LoadStandard(ctx context.Context, caller scope.Scope, definition []byte, validateOnly bool) (*fitness.Standard, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return nil, err
	}
	std, err := fitness.ParseStandard(definition)
	if err != nil || validateOnly {
		return std, err
	}
	return s.catalog.AddStandard(ctx, std)
}

// Standard returns the standard with a reference such as "cn-2014@1". A name alone means its newest version.
func (s *Service) Standard(ctx context.Context, caller scope.Scope, ref string) (*fitness.Standard, error) {
	if err := caller.Require(scope.ReadCampaigns); err != nil {
		return nil, err
	}
	return s.catalog.Standard(ctx, ref)
}

// Standards returns the standards that sort after a name and version.
func (s *Service) Standards(ctx context.Context, caller scope.Scope, afterName string, afterVersion int) ([]*fitness.Standard, error) {
	if err := caller.Require(scope.ReadCampaigns); err != nil {
		return nil, err
	}
	all, err := s.catalog.Standards(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(std *fitness.Standard) bool {
		return cmp.Or(cmp.Compare(std.Name, afterName), cmp.Compare(std.Version, afterVersion)) <= 0
	}), nil
}

// Items returns the items of all standards, in order of id.
func (s *Service) Items(ctx context.Context, caller scope.Scope) ([]*fitness.Item, error) {
	if err := caller.Require(scope.ReadCampaigns); err != nil {
		return nil, err
	}
	items, err := s.catalog.Items(ctx)
	return slices.SortedFunc(maps.Values(items), func(a, b *fitness.Item) int { return cmp.Compare(a.ID, b.ID) }), err
}
