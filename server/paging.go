package server

import (
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

type pageRequest interface {
	GetPageSize() int32
	GetPageToken() string
}

// readPage returns one page of a list that uses keyset pagination, and the token of the next page. fetch returns up to
// limit items after a position, where the zero position is the start of the list. positionOf returns an item's
// position.
func readPage[Item, Position any](
	req pageRequest, query pagetoken.Query,
	fetch func(after Position, limit int) ([]Item, error), positionOf func(*Item) Position,
) (items []Item, nextToken string, err error) {
	var after Position
	size, err := pagetoken.Size(req.GetPageSize())
	if err := apperr.First(err, query.Read(req.GetPageToken(), &after)); err != nil {
		return nil, "", err
	}
	// An extra item shows that another page follows.
	if items, err = fetch(after, size+1); err != nil || len(items) <= size {
		return items, "", err
	}
	return items[:size], query.Token(positionOf(&items[size-1])), nil
}

// readNumberedPage is readPage for a list whose items are numbered from 0 without gaps.
func readNumberedPage[Item any](req pageRequest, query pagetoken.Query, fetch func(from int64, limit int) ([]Item, error)) ([]Item, string, error) {
	var nextPageStart int64
	return readPage(req, query,
		func(from int64, limit int) ([]Item, error) {
			nextPageStart = from + int64(limit) - 1 // the limit includes one item of the next page
			return fetch(from, limit)
		},
		func(*Item) int64 { return nextPageStart })
}
