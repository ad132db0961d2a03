package importer

import (
	"cmp"
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

// maxMoves limits the numbers that change in one school, which one transaction stores.
const maxMoves = 20_000

var errTooManyMoves = apperr.Errorf(apperr.Invalid, "TOO_MANY_NEW_NUMBERS", "the file changes more than %d of a school's numbers; split it by grade", maxMoves)

var errRenumberPastYear = apperr.Errorf(apperr.Precondition, "RENUMBER_PAST_YEAR",
	"numbers can be given anew only in the school's latest academic year; upload the file to that year's campaign")

// makePlan reads what the plan for one school's rows needs. It reads the shards, so it does not wait for the views.
func (j *importJob) makePlan(ctx context.Context, school fitness.SchoolID, claims []roster.Claim) (plan roster.Plan, _ error) {
	if _, denied := j.sender.Reach(scope.WriteRecords, school); denied != nil {
		return plan, nil //nolint:nilerr // the school's rows are rejected
	}
	asOnRoster, err := j.lookUpClaims(ctx, school, claims)
	if err != nil || (asOnRoster && !j.opts.GetWholeRoster() && !j.opts.GetRenumber()) {
		return plan, err
	}
	campaigns, err := j.placingCampaigns(ctx)
	if err != nil {
		return plan, err
	}
	members, err := j.readMembers(ctx, school, campaigns)
	if err != nil || len(members) == 0 {
		return plan, err
	}
	opts := roster.PlanOptions{
		Date: campaigns[0].Date, Renumber: j.opts.GetRenumber(), Overwrite: j.opts.GetOverwrite(), WholeRoster: j.opts.GetWholeRoster() && !j.lacksSheet(),
		PastYear: slices.ContainsFunc(members, func(m *roster.Member) bool { return m.Record.RenumberedAfter(campaigns[0].Date) }),
	}
	if !opts.PastYear {
		if opts.PastYear, err = j.hasLaterRoster(ctx, school, opts.Date); err != nil {
			return plan, err
		}
	}
	if opts.PastYear && opts.Renumber {
		return plan, errRenumberPastYear
	}
	if plan = roster.MakePlan(members, claims, opts); len(plan.Moves) > maxMoves {
		return plan, errTooManyMoves
	}
	return plan, nil
}

// lacksSheet reports whether a part of the file could not be read, so that its students would seem to be missing.
func (j *importJob) lacksSheet() bool {
	return slices.ContainsFunc(j.file.Problems, func(p intake.Problem) bool { return !p.Warning })
}

// lookUpClaims marks the claims whose number is a merged record's or another school's. It reports whether every row says
// only what the campaign's roster does, as most files of results do. They need no plan.
func (j *importJob) lookUpClaims(ctx context.Context, school fitness.SchoolID, claims []roster.Claim) (asOnRoster bool, _ error) {
	asOnRoster = true
	for chunk := range slices.Chunk(claims, rosterPageSize) {
		holders, ids, err := j.holdersOf(ctx, school, chunk)
		if err != nil {
			return false, err
		}
		cards, err := j.ledger.Cards(ctx, scope.System(j.run.Job.Creator), ids)
		if err != nil {
			return false, err
		}
		for i := range chunk {
			claim := &chunk[i]
			local, national := holders[fitness.Identity{LocalNo: claim.LocalNo}], holders[fitness.Identity{NationalNo: claim.NationalNo}]
			found := cmp.Or(national, local)
			claim.Student = cmp.Or(claim.Student, found.MergedInto)
			claim.OtherSchool = national.ID != 0 && national.School != school && national.MergedInto == 0
			card := cards[fitness.NewCardID(j.run.Job.Campaign, local.ID)]
			hasOwnNumber := claim.LocalNo == "" || (found == local && card.Live() && card.LocalNo == claim.LocalNo && isPlacedAs(claim, &card))
			asOnRoster = asOnRoster && hasOwnNumber && claim.Status <= fitness.Attends
		}
	}
	return asOnRoster, nil
}

func isPlacedAs(claim *roster.Claim, card *fitness.Scorecard) bool {
	return students.SameName(claim.Name, card.Name) && cmp.Or(claim.Grade, card.Grade) == card.Grade && cmp.Or(claim.Class, card.Class) == card.Class
}

// holdersOf returns the records that have the claims' numbers, by each number alone, and the ids of their scorecards.
func (j *importJob) holdersOf(
	ctx context.Context, school fitness.SchoolID, claims []roster.Claim,
) (holders map[fitness.Identity]fitness.Student, cards []fitness.CardID, _ error) {
	var national, local []string
	for i := range claims {
		national, local = append(national, claims[i].NationalNo), append(local, claims[i].LocalNo)
	}
	found, err := j.catalog.StudentsByNumber(ctx, school, slices.Compact(national), slices.Compact(local))
	holders = map[fitness.Identity]fitness.Student{}
	for _, s := range found {
		if s.Withdrawn {
			continue
		}
		if holders[fitness.Identity{NationalNo: s.NationalNo}] = s; s.School == school {
			holders[fitness.Identity{LocalNo: s.LocalNo}], cards = s, append(cards, fitness.NewCardID(j.run.Job.Campaign, s.ID))
		}
	}
	delete(holders, fitness.Identity{})
	slices.Sort(cards)
	return holders, slices.Compact(cards), err
}

// readMembers returns nothing for a school that has no students.
func (j *importJob) readMembers(ctx context.Context, school fitness.SchoolID, campaigns []fitness.Campaign) ([]*roster.Member, error) {
	system := scope.System(j.run.Job.Creator)
	b, err := j.newRosterBuilder(ctx, school, campaigns[0], maxRosterStudents)
	if err != nil || b.Len() == 0 {
		return nil, err
	}
	for _, campaign := range campaigns {
		for page, err := range j.ledger.ScanSchools(ctx, system, campaign.ID, school) {
			if err != nil {
				return nil, err
			}
			for i := range page {
				b.AddScorecard(campaign, &page[i])
			}
		}
	}
	corrected, err := j.students.CorrectedLocalNumbers(ctx, system, school)
	members, own := b.Members(), j.ownClasses[school]
	for _, m := range members {
		m.CorrectedNos, m.Foreign = corrected[m.ID], own != nil && !own.students[m.ID]
	}
	return members, err
}

// hasLaterRoster reports whether the school has a student in a campaign of a later academic year.
func (j *importJob) hasLaterRoster(ctx context.Context, school fitness.SchoolID, date fitness.Date) (bool, error) {
	latest, err := j.catalog.Campaigns(ctx, fitness.Campaign{}, maxEarlierCampaigns)
	for _, campaign := range slices.DeleteFunc(latest, fitness.Campaign.IsSpotCheck) {
		if campaign.Date.AcademicYear() <= date.AcademicYear() {
			break
		}
		for page, err := range j.ledger.ScanSchools(ctx, scope.System(j.run.Job.Creator), campaign.ID, school) {
			if err != nil || slices.ContainsFunc(page, func(card fitness.Scorecard) bool { return card.Live() }) {
				return true, err
			}
		}
	}
	return false, err
}
