package store

import (
	"context"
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
}

// CampaignPage returns up to limit live scorecards after an id, in key order.
func (v *View) CampaignPage(ctx context.Context, f CampaignFilter, after fitness.CardID, limit int) ([]fitness.Scorecard, error) {
	query, args := v.campaignPageQuery(f, after, limit)
	return queryCards(ctx, v.read(), query, args...)
}

func (v *View) campaignPageQuery(f CampaignFilter, after fitness.CardID, limit int) (query string, args []any) {
	index := "PRIMARY"
	if f.School != 0 && f.Class != "" {
		index = "campaign_view_by_class"
	} else if f.School != 0 {
		index = "campaign_view_by_school"
	}
	page := campaignRange(f.Campaign, after).
		and("completion > 0").
		andIf(f.School != 0, "school_id = ?", f.School).
		andIf(f.Grade != 0, "grade = ?", f.Grade).
		andIf(f.Class != "", "class_name = ?", f.Class).
		andIf(f.Completion != 0, "completion = ?", f.Completion).
		andIf(f.Search != "", v.position+"(search_text, ?) > 0", strings.ToLower(f.Search))
	return "SELECT body FROM " + v.using("campaign_view", index) + page.String() + " ORDER BY id LIMIT ?", page.with(limit)
}

// Class is one class on a campaign's roster.
type Class struct {
	Grade                fitness.Grade
	Name                 string
	Enrolled, Incomplete int32
}

// Classes returns up to limit of a school's classes in a campaign, by grade and name, after a class.
func (v *View) Classes(ctx context.Context, campaign fitness.CampaignID, school fitness.SchoolID, after Class, limit int) ([]Class, error) {
	roster := campaignRange(campaign, 0).and("school_id = ? AND completion > 0", school).
		and("(grade > ? OR (grade = ? AND class_name > ?))", after.Grade, after.Grade, after.Name)
	return collect(ctx, v.read(), func(c *Class) []any { return []any{&c.Grade, &c.Name, &c.Enrolled, &c.Incomplete} },
		"SELECT grade, class_name, COUNT(*), COUNT(CASE WHEN completion = ? THEN 1 END) FROM "+v.using("campaign_view", "campaign_view_by_school")+
			roster.String()+" GROUP BY grade, class_name ORDER BY grade, class_name LIMIT ?",
		append([]any{fitness.Incomplete}, roster.with(limit)...)...)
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
	return queryCards(ctx, v.read(), query, args...)
}

func (v *View) studentPageQuery(student fitness.StudentID, school fitness.SchoolID, after HistoryPosition, limit int) (query string, args []any) {
	page := where("student_id = ? AND completion > 0", student).
		andIf(school != 0, "school_id = ?", school).
		andIf(after.Card != 0, "campaign_date <= ? AND (campaign_date < ? OR id < ?)", after.Date, after.Date, after.Card)
	return "SELECT body FROM " + v.using("student_view", "student_view_by_student") + page.String() +
		" ORDER BY campaign_date DESC, id DESC LIMIT ?", page.with(limit)
}
