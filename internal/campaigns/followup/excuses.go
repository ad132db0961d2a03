package followup

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
)

// ExcuseFilter selects results that have no value.
type ExcuseFilter struct {
	// Status is Exempt, Deferred or Absent, or 0 for the first two.
	Status fitness.Status
	// MissingDetails selects only the exemptions and deferrals that lack one of their details.
	MissingDetails bool
}

// Excused is a student with the results that match an ExcuseFilter.
type Excused struct {
	Card   *fitness.Scorecard
	Groups []ExcuseGroup
}

func (e Excused) scorecard() *fitness.Scorecard { return e.Card }

// ExcuseGroup is those results of a student that have the same status and excuse.
type ExcuseGroup struct {
	Status fitness.Status
	Excuse fitness.Excuse
	Items  []*fitness.Item
	// WholeTest is set if Items has every item that the total needs.
	WholeTest bool
}

// MissingDetails returns the names of the blank details. An absence needs none.
func (g ExcuseGroup) MissingDetails() (names []string) {
	details := g.Excuse.Details()
	for _, detail := range [][2]string{{"reason", details.Reason}, {"certificate", details.Certificate}, {"approved_by", details.ApprovedBy}} {
		if g.Status.Excused() && detail[1] == "" {
			names = append(names, detail[0])
		}
	}
	return names
}

// Excuses returns a page of the excused students, from the campaign view.
func (s *Service) Excuses(ctx context.Context, caller scope.Scope, q ledger.CampaignQuery, f ExcuseFilter, after Position) ([]Excused, Position, error) {
	_, std, err := s.Ledger.Campaign(ctx, q.Campaign)
	if err != nil {
		return nil, Position{}, err
	}
	return readPage(ctx, s.Ledger, caller, q, after, func(cards []fitness.Scorecard) ([]Excused, error) { return f.Choose(std, cards), nil })
}

// Choose returns the students among cards who match the filter.
func (f ExcuseFilter) Choose(std *fitness.Standard, cards []fitness.Scorecard) (chosen []Excused) {
	for i := range cards {
		if groups := f.groups(std, &cards[i]); groups != nil {
			chosen = append(chosen, Excused{&cards[i], groups})
		}
	}
	return chosen
}

func (f ExcuseFilter) groups(std *fitness.Standard, card *fitness.Scorecard) (groups []ExcuseGroup) {
	for _, r := range card.Results {
		item, group := std.Item(r.Item), ExcuseGroup{Status: r.Status, Excuse: r.Excuse}
		hasStatus := r.Status == f.Status || (f.Status == 0 && r.Status.Excused())
		if !hasStatus || item == nil || (f.MissingDetails && group.MissingDetails() == nil) {
			continue
		}
		i := slices.IndexFunc(groups, func(g ExcuseGroup) bool { return g.Status == r.Status && g.Excuse == r.Excuse })
		if i < 0 {
			i, groups = len(groups), append(groups, group)
		}
		groups[i].Items = append(groups[i].Items, item)
	}
	for i := range groups {
		required := std.Required(card.Sex, card.Grade)
		groups[i].WholeTest = required != nil && !slices.ContainsFunc(required, func(item *fitness.Item) bool { return !slices.Contains(groups[i].Items, item) })
	}
	return groups
}
