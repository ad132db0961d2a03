package reports

import (
	"context"
	"strconv"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// itemCodes caches the catalog's items. Items are never changed or removed, so the cache is reloaded only on a miss.
type itemCodes struct {
	ids   map[string]fitness.ItemID
	codes map[fitness.ItemID]string
}

// cachedItems returns the cache, after reloading it if isHit reports false.
func (s *Service) cachedItems(ctx context.Context, isHit func(*itemCodes) bool) (*itemCodes, error) {
	if cache := s.items.Load(); cache != nil && isHit(cache) {
		return cache, nil
	}
	items, err := s.catalog.Items(ctx)
	if err != nil {
		return nil, err
	}
	cache := &itemCodes{map[string]fitness.ItemID{}, map[fitness.ItemID]string{}}
	for id, item := range items {
		cache.ids[item.Code], cache.codes[id] = id, item.Code
	}
	s.items.Store(cache)
	return cache, nil
}

func (s *Service) itemID(ctx context.Context, code string) (fitness.ItemID, error) {
	cache, err := s.cachedItems(ctx, func(cache *itemCodes) bool { return cache.ids[code] != 0 })
	if err != nil {
		return 0, err
	}
	if cache.ids[code] == 0 {
		return 0, apperr.InvalidField("item", "%.64q is not the code of an item in any standard", code)
	}
	return cache.ids[code], nil
}

// itemCode returns an item's code. For an unknown item it returns the id as text, so that damaged data stays visible.
func (s *Service) itemCode(ctx context.Context, id fitness.ItemID) (string, error) {
	cache, err := s.cachedItems(ctx, func(cache *itemCodes) bool { return cache.codes[id] != "" })
	if err != nil || cache.codes[id] == "" {
		return strconv.Itoa(int(id)), err
	}
	return cache.codes[id], nil
}
