package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

// CampaignFilter selects scorecards of one campaign. A zero field selects all.
type CampaignFilter struct {
	Campaign   fitness.CampaignID
	School     fitness.SchoolID
	Grade      fitness.Grade
	Class      string
	Completion fitness.Completion
	// Search is part of a name or number, in any letter case.
	Search string
	// Parts are those of a spread campaign that one view shard is asked for.
	Parts Parts
}

func (f CampaignFilter) within(owned *holding) bool {
	return cmp.Or(f.Parts, allParts)&^owned.parts(f.Campaign) == 0
}

// liveRows selects the campaign's live rows after an id. Those of other parts may be there, half copied or not yet deleted.
func (v *View) liveRows(f CampaignFilter, after fitness.CardID) *conditions {
	live := campaignRange(f.Campaign, after).and("completion > 0")
	if f.Parts == 0 {
		return live
	}
	var parts []int64
	for part := range CampaignParts {
		if f.Parts.has(part) {
			parts = append(parts, int64(part))
		}
	}
	wanted := among(v.read(), "id % "+strconv.Itoa(CampaignParts), parts)
	return live.and(wanted.terms[0], wanted.args...)
}

// ownedCards returns the scorecards of a query that selects NULL and their bodies.
func (s session) ownedCards(ctx context.Context, owns func(*holding) bool, query string, args ...any) ([]fitness.Scorecard, error) {
	var cards []fitness.Scorecard
	var body sql.RawBytes
	err := s.eachOwned(ctx, owns, "NULL", []any{&body}, func() error {
		card, err := fitness.DecodeCard(body)
		cards = append(cards, card)
		return err
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return cards, nil
}

// CampaignPage returns up to limit live scorecards after an id, in key order.
// Like every read of a view, it fails with ErrNotOwner unless the view shard owned all that was asked for.
func (v *View) CampaignPage(ctx context.Context, f CampaignFilter, after fitness.CardID, limit int) ([]fitness.Scorecard, error) {
	query, args := v.campaignPageQuery(f, after, limit)
	cards, err := v.read().ownedCards(ctx, f.within, query, args...)
	slices.SortFunc(cards, func(a, b fitness.Scorecard) int { return cmp.Compare(a.ID, b.ID) })
	return cards, err
}

func (v *View) campaignPageQuery(f CampaignFilter, after fitness.CardID, limit int) (query string, args []any) {
	page, index, order := v.liveRows(f, after), "PRIMARY", "id"
	if f.School != 0 {
		// PostgreSQL takes no hint, and given an equality it may read the whole campaign in key
		// order to find one school. A list of one keeps the school in the order, and so in the index.
		school := among(v.read(), "school_id", []fitness.SchoolID{f.School})
		page, index, order = page.and(school.terms[0], school.args...), "campaign_view_by_school", "school_id, id"
		if f.Class != "" {
			index, order = "campaign_view_by_class", "school_id, class_name, id"
		}
	}
	page.
		andIf(f.Grade != 0, "grade = ?", f.Grade).
		andIf(f.Class != "", "class_name = ?", f.Class).
		andIf(f.Completion != 0, "completion = ?", f.Completion).
		andIf(f.Search != "", v.position+"(search_text, ?) > 0", strings.ToLower(f.Search))
	return "SELECT NULL, body FROM " + v.using("campaign_view", index) + page.String() + " ORDER BY " + order + " LIMIT ?", page.with(limit)
}

// Class is one class on a campaign's roster.
type Class struct {
	Grade                fitness.Grade
	Name                 string
	Enrolled, Incomplete int32
}

// Compare orders classes by grade and name.
func (c Class) Compare(other Class) int {
	return cmp.Or(cmp.Compare(c.Grade, other.Grade), cmp.Compare(c.Name, other.Name))
}

// Classes returns up to limit classes after a class, in order. Of the filter, only the campaign, school and parts count.
func (v *View) Classes(ctx context.Context, f CampaignFilter, after Class, limit int) ([]Class, error) {
	roster := v.liveRows(f, 0).and("school_id = ?", f.School).
		and("(grade > ? OR (grade = ? AND class_name > ?))", after.Grade, after.Grade, after.Name)
	var classes []Class
	var c Class
	err := v.read().eachOwned(ctx, f.within, "0, '', 0, 0", []any{&c.Grade, &c.Name, &c.Enrolled, &c.Incomplete},
		func() error { classes = append(classes, c); return nil },
		"SELECT NULL, grade, class_name, COUNT(*), COUNT(CASE WHEN completion = ? THEN 1 END) FROM "+
			v.using("campaign_view", "campaign_view_by_school")+roster.String()+" GROUP BY grade, class_name ORDER BY grade, class_name LIMIT ?",
		append([]any{fitness.Incomplete}, roster.with(limit)...)...)
	slices.SortFunc(classes, Class.Compare)
	return classes, err
}

// HistoryPosition is a place in a student's history. The zero value is before the newest entry.
type HistoryPosition struct {
	Date fitness.Date
	Card fitness.CardID
}

// StudentPage returns up to limit of a student's live scorecards, newest campaign date first.
// A school other than 0 selects only its own.
func (v *View) StudentPage(
	ctx context.Context, student fitness.StudentID, school fitness.SchoolID, after HistoryPosition, limit int,
) ([]fitness.Scorecard, error) {
	query, args := v.studentPageQuery(student, school, after, limit)
	owns := func(owned *holding) bool { return owned.has(StudentView, fitness.NewCardID(0, student)) }
	cards, err := v.readOften().ownedCards(ctx, owns, query, args...)
	slices.SortFunc(cards, func(a, b fitness.Scorecard) int { return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(b.ID, a.ID)) })
	return cards, err
}

func (v *View) studentPageQuery(student fitness.StudentID, school fitness.SchoolID, after HistoryPosition, limit int) (query string, args []any) {
	page := where("student_id = ? AND completion > 0", student).
		andIf(school != 0, "school_id = ?", school).
		andIf(after.Card != 0, "campaign_date <= ? AND (campaign_date < ? OR id < ?)", after.Date, after.Date, after.Card)
	return "SELECT NULL, body FROM " + v.using("student_view", "student_view_by_student") + page.String() +
		" ORDER BY campaign_date DESC, id DESC LIMIT ?", page.with(limit)
}
