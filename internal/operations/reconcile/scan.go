package reconcile

import (
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// The number of rows in one read. ClickHouse gets larger pages, because a query costs it as much as several thousand rows.
const (
	viewPage      = 2000
	analyticsPage = 8000
)

// joinedRow is one scorecard as it was read from the shard and from each destination.
type joinedRow struct {
	id     fitness.CardID
	source *fitness.Scorecard
	// copies is indexed by destination.
	copies [store.Destinations + 1]*store.Copy
}

func (l *joinedRow) allMatch() bool {
	return !slices.ContainsFunc(destinations, func(d store.Destination) bool { return !matches(d, l.source, l.copies[d]) })
}

// cursor iterates over one database's rows, while a goroutine reads the next page.
type cursor[Row any] struct {
	pages chan []Row
	page  []Row
}

// newCursor starts reading pages. If a read fails, the channel stays open and the errgroup cancels ctx, so a failure is
// never mistaken for the end of the data.
func newCursor[Row any](ctx context.Context, readers *errgroup.Group, pages iter.Seq2[[]Row, error]) *cursor[Row] {
	c := &cursor[Row]{pages: make(chan []Row)}
	readers.Go(panics.Recovering(func() error {
		for page, err := range pages {
			if err != nil {
				return err
			}
			select {
			case c.pages <- page:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		close(c.pages)
		return nil
	}))
	return c
}

// peek returns the next row without consuming it, or nil at the end.
func (c *cursor[Row]) peek(ctx context.Context) (*Row, error) {
	for len(c.page) == 0 {
		select {
		case page, open := <-c.pages:
			if !open {
				return nil, nil //nolint:nilnil // reaching the end is not an error
			}
			c.page = page
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return &c.page[0], nil
}

// copyCursor iterates over ClickHouse, or over one view on one view shard.
type copyCursor struct {
	*cursor[store.Copy]
	destination store.Destination
	// view is nil for ClickHouse.
	view *store.View
}

// scan calls visit, in key order, for every scorecard after the given id that exists in any database. If the shard map
// changes, scan stops early and returns false.
func (s *Service) scan(ctx context.Context, campaign fitness.CampaignID, after fitness.CardID, visit func(*joinedRow) error) (ended bool, err error) {
	shardMap, err := s.Router.Reload(ctx)
	if err != nil {
		return false, err
	}
	readCtx, stop := context.WithCancel(ctx)
	defer stop()
	readers, readCtx := errgroup.WithContext(readCtx)
	source := newCursor(readCtx, readers, s.Ledger.Scan(readCtx, readerScope, campaign, after))
	copies := []copyCursor{{destination: store.Analytics, cursor: newCursor(readCtx, readers,
		pagesOf(after, analyticsPage, func(after fitness.CardID) ([]store.Copy, error) {
			return asCopies(s.Analytics.Scan(readCtx, campaign, after, analyticsPage))
		}))}}
	for _, view := range shardMap.AllViews() {
		for _, d := range []store.Destination{store.CampaignView, store.StudentView} {
			copies = append(copies, copyCursor{destination: d, view: view, cursor: newCursor(readCtx, readers,
				pagesOf(after, viewPage, func(after fitness.CardID) ([]store.Copy, error) {
					return view.ScanCopies(readCtx, d, campaign, after, viewPage)
				}))})
		}
	}
	readers.Go(panics.Recovering(func() error {
		// An outdated map only causes extra suspects. Visit at least one page with it, so that the job makes progress
		// however often the map changes.
		for next, visited := new(joinedRow), 0; visited < analyticsPage || s.Router.Map() == shardMap; visited++ {
			if err := joinNext(readCtx, shardMap, source, copies, next); err != nil {
				return err
			}
			ended = next.id == 0
			if ended {
				return nil
			}
			if err := visit(next); err != nil {
				return err
			}
		}
		return errMapChanged
	}))
	if err := readers.Wait(); err != errMapChanged { //nolint:errorlint // it is never wrapped
		return ended, err
	}
	return false, nil
}

var errMapChanged = apperr.Errorf(apperr.Unavailable, "BUCKET_MOVING", "the shard map has changed")

var (
	noCard fitness.Scorecard
	noCopy store.Copy
)

// joinNext consumes the rows with the lowest id from the cursors, and stores them in next. At the end, next.id is 0.
func joinNext(ctx context.Context, shardMap *shardrouter.Map, source *cursor[fitness.Scorecard], copies []copyCursor, next *joinedRow) error {
	*next = joinedRow{source: &noCard, copies: [...]*store.Copy{nil, &noCopy, &noCopy, &noCopy}}
	card, err := source.peek(ctx)
	if err != nil {
		return err
	}
	if card != nil {
		next.id = card.ID
	}
	for _, c := range copies {
		stored, err := c.peek(ctx)
		if err != nil {
			return err
		}
		if stored != nil && (next.id == 0 || stored.ID < next.id) {
			next.id = stored.ID
		}
	}
	if card != nil && card.ID == next.id {
		next.source, source.page = card, source.page[1:]
	}
	for _, c := range copies {
		if len(c.page) == 0 || c.page[0].ID != next.id {
			continue
		}
		if c.view == nil || c.view == shardMap.View(c.destination, next.id) {
			next.copies[c.destination] = &c.page[0]
		}
		c.page = c.page[1:]
	}
	return nil
}

// pagesOf calls read repeatedly, each time after the last row of the previous page, until a page is not full.
func pagesOf(after fitness.CardID, size int, read func(after fitness.CardID) ([]store.Copy, error)) iter.Seq2[[]store.Copy, error] {
	return func(yield func([]store.Copy, error) bool) {
		for last := after; ; {
			page, err := read(last)
			if err == nil && len(page) == size {
				last = page[size-1].ID
			}
			if !yield(page, err) || err != nil || len(page) < size {
				return
			}
		}
	}
}

func asCopies(cards []fitness.Scorecard, err error) ([]store.Copy, error) {
	copies := make([]store.Copy, len(cards))
	for i := range cards {
		copies[i].Scorecard = cards[i]
	}
	return copies, err
}
