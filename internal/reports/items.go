package reports

import (
	"context"
	"strconv"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// itemCodes is a copy of the catalog's items. They are only ever added to, so it is fetched again on a miss.
type itemCodes struct {
	ids   map[string]fitness.ItemID
	codes map[fitness.ItemID]string
}

func (s *Service) itemsWith(ctx context.Context, enough func(*itemCodes) bool) (*itemCodes, error) {
	if known := s.items.Load(); known != nil && enough(known) {
		return known, nil
	}
	items, err := s.catalog.Items(ctx)
	if err != nil {
		return nil, err
	}
	known := &itemCodes{map[string]fitness.ItemID{}, map[fitness.ItemID]string{}}
	for id, item := range items {
		known.ids[item.Code], known.codes[id] = id, item.Code
	}
	s.items.Store(known)
	return known, nil
}

func (s *Service) itemID(ctx context.Context, code string) (fitness.ItemID, error) {
	known, err := s.itemsWith(ctx, func(known *itemCodes) bool { return known.ids[code] != 0 })
	if err != nil {
		return 0, err
	}
	if known.ids[code] == 0 {
		return 0, apperr.InvalidField("item", "%.64q is not the code of an item in any standard", code)
	}
	return known.ids[code], nil
}

// itemCode gives an id that no standard has as its number: a damaged copy is shown, not hidden.
func (s *Service) itemCode(ctx context.Context, id fitness.ItemID) (string, error) {
	known, err := s.itemsWith(ctx, func(known *itemCodes) bool { return known.codes[id] != "" })
	if err != nil || known.codes[id] == "" {
		return strconv.Itoa(int(id)), err
	}
	return known.codes[id], nil
}
