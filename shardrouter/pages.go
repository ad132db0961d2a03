package shardrouter

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// CampaignPage returns up to limit of a campaign's live scorecards after an id, in key order, however it is spread.
func (r *Router) CampaignPage(ctx context.Context, f store.CampaignFilter, after fitness.CardID, limit int) ([]fitness.Scorecard, error) {
	cards, err := gather(ctx, r, f, func(view *store.View, f store.CampaignFilter) ([]fitness.Scorecard, error) {
		return view.CampaignPage(ctx, f, after, limit)
	})
	slices.SortFunc(cards, func(a, b fitness.Scorecard) int { return cmp.Compare(a.ID, b.ID) })
	return cards[:min(limit, len(cards))], err
}

// Classes returns up to limit of a school's classes in a campaign, after a class. A class
// among the first of all is among the first on every view shard that has it, so its counts are whole.
func (r *Router) Classes(ctx context.Context, f store.CampaignFilter, after store.Class, limit int) ([]store.Class, error) {
	shares, err := gather(ctx, r, f, func(view *store.View, f store.CampaignFilter) ([]store.Class, error) {
		return view.Classes(ctx, f, after, limit)
	})
	slices.SortFunc(shares, store.Class.Compare)
	var classes []store.Class
	for _, share := range shares {
		if last := len(classes) - 1; last >= 0 && classes[last].Compare(share) == 0 {
			classes[last].Enrolled += share.Enrolled
			classes[last].Incomplete += share.Incomplete
		} else {
			classes = append(classes, share)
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

// gather reads each of a campaign's view shards, in parallel, for its own parts.
func gather[T any](
	ctx context.Context, r *Router, f store.CampaignFilter, read func(*store.View, store.CampaignFilter) ([]T, error),
) (all []T, err error) {
	err = r.Route(ctx, func(m *Map) (err error) {
		if _, spread := m.Views.Spreads[f.Campaign]; !spread {
			all, err = read(m.View(store.CampaignView, fitness.NewCardID(f.Campaign, 0)), f)
			return err
		}
		views := m.CampaignViews(f.Campaign)
		shares := make([][]T, len(views))
		var reads errgroup.Group
		next := 0
		for view, parts := range views {
			share, own := &shares[next], f
			own.Parts = parts
			next++
			reads.Go(func() (err error) {
				*share, err = read(view, own)
				return err
			})
		}
		err = reads.Wait()
		all = slices.Concat(shares...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}
