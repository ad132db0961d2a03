package derive

import (
	"context"
	"iter"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/fitness/classname"
	"github.com/fitledger/fitledger/internal/jobs"
)

const promotionKind = "promotion"

// promotion plans to carry a campaign's students some academic years forward.
type promotion struct {
	*Service
	system scope.Scope
	source fitness.Campaign
	std    *fitness.Standard
	years  int
}

func (s *Service) runPromotion(ctx context.Context, run *jobs.Run) (err error) {
	var details pb.PromotionDetails
	var from checkpoint
	if err := run.Load(&details, &from); err != nil {
		return err
	}
	p := &promotion{Service: s, system: scope.System(run.Job.Creator), years: int(details.GetYears())}
	if p.source, err = s.catalog.Campaign(ctx, fitness.CampaignID(details.GetSourceCampaignId())); err != nil {
		return err
	}
	if p.std, err = s.catalog.Standard(ctx, details.GetStandard()); err != nil {
		return err
	}
	details.Counts = resumedCounts(details.GetCounts(), from)
	f := &fill{Service: s, planner: p, run: run, system: p.system, cause: fitness.ByPromotion, details: &details, total: details.GetCounts()}
	return f.fillRosters(ctx, from, details.GetDryRun())
}

func (p *promotion) batches(ctx context.Context, after int64) iter.Seq2[batch, error] {
	return func(yield func(batch, error) bool) {
		for page, err := range p.ledger.Scan(ctx, p.system, p.source.ID, fitness.CardID(after)) {
			if err != nil {
				yield(batch{}, err)
				return
			}
			page = slices.DeleteFunc(page, func(card fitness.Scorecard) bool { return !card.Live() && card.Presence != fitness.Left })
			for cards := range slices.Chunk(page, p.cardsPerBatch) {
				if !yield(batch{cards: cards, checkpoint: int64(cards[len(cards)-1].ID)}, nil) {
					return
				}
			}
		}
	}
}

func (p *promotion) plan(ctx context.Context, cards []fitness.Scorecard) ([]move, error) {
	moves, err := p.movesOf(ctx, cards)
	if err != nil {
		return nil, err
	}
	// A leaver is carried forward only if they have transferred since.
	moves = slices.DeleteFunc(moves, func(m move) bool { return m.hasLeft && (m.fate != enrolled || m.to.School == m.from.School) })
	// A class's name is parsed once, and not for each of its students.
	promoted := map[scope.Class]scope.Class{}
	var transfers []*move
	for i := range moves {
		m := &moves[i]
		class := scope.Class{Grade: m.from.Grade, Name: m.from.Class}
		if _, known := promoted[class]; !known {
			promoted[class] = p.classAfter(class, p.years)
		}
		switch m.to.Grade, m.to.Class = promoted[class].Grade, promoted[class].Name; {
		case m.fate != enrolled:
		case m.to.Grade == 0:
			m.fate = left
		case !p.std.Covers(m.to.Sex, m.to.Grade):
			m.fate = skipped
		case m.to.School != m.from.School:
			transfers = append(transfers, m)
		}
	}
	return moves, p.placeTransfers(ctx, transfers)
}

// classAfter returns what a class has become after some years, or the zero Class if it has finished its stage.
func (p *promotion) classAfter(class scope.Class, years int) scope.Class {
	if years < 0 || int(class.Grade)+years > int(fitness.MaxGrade) {
		return scope.Class{}
	}
	grade := class.Grade + fitness.Grade(years)
	if !p.std.SameStage(class.Grade, grade) {
		return scope.Class{}
	}
	return scope.Class{Grade: grade, Name: classname.Promote(class.Name, class.Grade, grade)}
}

// placeTransfers gives each student who has changed school the class that the new school last had them in, or else none.
func (p *promotion) placeTransfers(ctx context.Context, transfers []*move) error {
	students := make([]fitness.Student, len(transfers))
	for i, m := range transfers {
		students[i] = m.student
	}
	newest, err := p.ledger.NewestScorecards(ctx, p.system, students)
	if err != nil {
		return err
	}
	for _, m := range transfers {
		m.to.Class = ""
		if card := newest[m.student.ID]; card != nil && card.Live() && card.Date >= p.source.Date {
			years := p.source.Date.AcademicYear() + p.years - card.Date.AcademicYear()
			if class := p.classAfter(scope.Class{Grade: card.Grade, Name: card.Class}, years); class.Grade == m.to.Grade {
				m.to.Class = class.Name
			}
		}
	}
	return nil
}
