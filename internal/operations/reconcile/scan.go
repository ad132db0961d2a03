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

// Rows in one read. A query costs ClickHouse as much as some thousand rows do.
const (
	viewPage      = 2000
	analyticsPage = 8000
)

// lineup is one scorecard as each database had it when it was read.
type lineup struct {
	id     fitness.CardID
	source *fitness.Scorecard
	// copies is indexed by destination.
	copies [store.Destinations + 1]*store.Copy
}

func (l *lineup) agrees() bool {
	return !slices.ContainsFunc(destinations, func(d store.Destination) bool { return !same(d, l.source, l.copies[d]) })
}

// cursor walks one database's rows, while another goroutine reads the next page.
type cursor[Row any] struct {
	pages chan []Row
	page  []Row
}

// newCursor starts reading. A cursor whose read fails ends only after ctx has, so its end is never taken for the data's.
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

// head returns the next row, or nil at the end.
func (c *cursor[Row]) head(ctx context.Context) (*Row, error) {
	for len(c.page) == 0 {
		select {
		case page, open := <-c.pages:
			if !open {
				return nil, nil //nolint:nilnil // the end is no error
			}
			c.page = page
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return &c.page[0], nil
}

// copyCursor walks a destination or, for a view, the part of it on one view shard.
type copyCursor struct {
	*cursor[store.Copy]
	destination store.Destination
	// view is nil for ClickHouse.
	view *store.View
}

// scan passes every scorecard after an id that any database has to visit, in key order. It stops early,
// and not at the end, if the shard map changes.
func (s *Service) scan(ctx context.Context, campaign fitness.CampaignID, after fitness.CardID, visit func(*lineup) error) (ended bool, err error) {
	m, err := s.Router.Reload(ctx)
	if err != nil {
		return false, err
	}
	reading, stop := context.WithCancel(ctx)
	defer stop()
	readers, reading := errgroup.WithContext(reading)
	source := newCursor(reading, readers, s.Ledger.Scan(reading, campaign, after))
	copies := []copyCursor{{destination: store.Analytics, cursor: newCursor(reading, readers,
		pagesOf(after, analyticsPage, func(after fitness.CardID) ([]store.Copy, error) {
			return asCopies(s.Analytics.Scan(reading, campaign, after, analyticsPage))
		}))}}
	for _, view := range m.AllViews() {
		for _, d := range []store.Destination{store.CampaignView, store.StudentView} {
			copies = append(copies, copyCursor{destination: d, view: view, cursor: newCursor(reading, readers,
				pagesOf(after, viewPage, func(after fitness.CardID) ([]store.Copy, error) {
					return view.ScanCopies(reading, d, campaign, after, viewPage)
				}))})
		}
	}
	readers.Go(panics.Recovering(func() error {
		// An old map only makes more suspects, so a run gets on however often the map changes.
		for next, visited := new(lineup), 0; visited < analyticsPage || s.Router.Map() == m; visited++ {
			if err := advance(reading, m, source, copies, next); err != nil {
				return err
			}
			if ended = next.id == 0; ended {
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

// advance takes the rows with the lowest id from the cursors. At the end, the id is 0.
func advance(ctx context.Context, m *shardrouter.Map, source *cursor[fitness.Scorecard], copies []copyCursor, next *lineup) error {
	*next = lineup{source: &noCard, copies: [...]*store.Copy{nil, &noCopy, &noCopy, &noCopy}}
	card, err := source.head(ctx)
	if err != nil {
		return err
	}
	if card != nil {
		next.id = card.ID
	}
	for _, c := range copies {
		held, err := c.head(ctx)
		if err != nil {
			return err
		}
		if held != nil && (next.id == 0 || held.ID < next.id) {
			next.id = held.ID
		}
	}
	if card != nil && card.ID == next.id {
		next.source, source.page = card, source.page[1:]
	}
	for _, c := range copies {
		if len(c.page) == 0 || c.page[0].ID != next.id {
			continue
		}
		if c.view == nil || c.view == m.View(c.destination, next.id) {
			next.copies[c.destination] = &c.page[0]
		}
		c.page = c.page[1:]
	}
	return nil
}

// pagesOf yields what read returns after an id, and then after each page's last row, until a page is not full.
func pagesOf(after fitness.CardID, size int, read func(after fitness.CardID) ([]store.Copy, error)) iter.Seq2[[]store.Copy, error] {
	return func(yield func([]store.Copy, error) bool) {
		for at := after; ; {
			page, err := read(at)
			if err == nil && len(page) == size {
				at = page[size-1].ID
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
