package server

import (
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/pagetoken"
)

type pageRequest interface {
	GetPageSize() int32
	GetPageToken() string
}

// page serves one page of a list in keyset order. fetch returns up to limit items after a
// position, whose zero value is the start, and position gives an item's own.
func page[Item, Position any](
	req pageRequest, query pagetoken.Query,
	fetch func(after Position, limit int) ([]Item, error), position func(*Item) Position,
) (items []Item, nextToken string, err error) {
	var after Position
	size, err := pagetoken.Size(req.GetPageSize())
	if err := fitness.FirstError(err, query.Read(req.GetPageToken(), &after)); err != nil {
		return nil, "", err
	}
	// One more than is wanted says whether another page follows.
	if items, err = fetch(after, size+1); err != nil || len(items) <= size {
		return items, "", err
	}
	return items[:size], query.Token(position(&items[size-1])), nil
}
