package shardrouter

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// CampaignPage returns up to limit of a campaign's live scorecards whose id is above after, in key order. For a spread
// campaign, it merges the pages of the view shards.
func (r *Router) CampaignPage(ctx context.Context, f store.CampaignFilter, after fitness.CardID, limit int) ([]fitness.Scorecard, error) {
	cards, err := readCampaignViews(ctx, r, f, func(view *store.View, f store.CampaignFilter) ([]fitness.Scorecard, error) {
		return view.CampaignPage(ctx, f, after, limit)
	})
	f.Sort(cards)
	return cards[:min(limit, len(cards))], err
}

// Classes returns up to limit of a school's classes in a campaign that sort past after. For a spread campaign, it adds
// up the counts of the view shards. The sums are complete, because a class in the merged page is also in the page of
// every view shard that has it.
func (r *Router) Classes(ctx context.Context, f store.CampaignFilter, after store.Class, limit int) ([]store.Class, error) {
	partials, err := readCampaignViews(ctx, r, f, func(view *store.View, f store.CampaignFilter) ([]store.Class, error) {
		return view.Classes(ctx, f, after, limit)
	})
	slices.SortFunc(partials, store.Class.Compare)
	var classes []store.Class
	for _, partial := range partials {
		if last := len(classes) - 1; last >= 0 && classes[last].Compare(partial) == 0 {
			classes[last].Enrolled += partial.Enrolled
			classes[last].Incomplete += partial.Incomplete
		} else {
			classes = append(classes, partial)
		}
	}
	return classes[:min(limit, len(classes))], err
}

// StudentPage is store.View.StudentPage on the view shard that owns the student.
func (r *Router) StudentPage(
	ctx context.Context, student fitness.StudentID, school fitness.SchoolID, after store.HistoryPosition, limit int,
) (cards []fitness.Scorecard, err error) {
	err = r.Route(ctx, func(m *Map) (err error) {
		cards, err = m.studentView(student).StudentPage(ctx, student, school, after, limit)
		return err
	})
	return cards, err
}

// StudentPageWithTombstones is store.View.StudentPageWithTombstones on the view shard that owns the student.
func (r *Router) StudentPageWithTombstones(
	ctx context.Context, student fitness.StudentID, school fitness.SchoolID, after store.HistoryPosition, limit int,
) (cards []fitness.Scorecard, err error) {
	err = r.Route(ctx, func(m *Map) (err error) {
		cards, err = m.studentView(student).StudentPageWithTombstones(ctx, student, school, after, limit)
		return err
	})
	return cards, err
}

// readCampaignViews calls read in parallel on each view shard of a campaign, with the filter limited to that shard's
// parts. It concatenates the results.
func readCampaignViews[T any](
	ctx context.Context, r *Router, f store.CampaignFilter, read func(*store.View, store.CampaignFilter) ([]T, error),
) (all []T, err error) {
	err = r.Route(ctx, func(m *Map) (err error) {
		if _, spread := m.Views.Spreads[f.Campaign]; !spread {
			all, err = read(m.View(store.CampaignView, fitness.NewCardID(f.Campaign, 0)), f)
			return err
		}
		views := m.CampaignViews(f.Campaign)
		partials := make([][]T, len(views))
		var reads errgroup.Group
		next := 0
		for view, parts := range views {
			partial, shardFilter := &partials[next], f
			shardFilter.Parts = parts
			next++
			reads.Go(func() (err error) {
				*partial, err = read(view, shardFilter)
				return err
			})
		}
		err = reads.Wait()
		all = slices.Concat(partials...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}
