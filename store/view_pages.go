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

// CampaignFilter selects scorecards of one campaign. Any other field that is zero matches every scorecard.
type CampaignFilter struct {
	Campaign   fitness.CampaignID
	School     fitness.SchoolID
	Grade      fitness.Grade
	Class      string
	Completion fitness.Completion
	// ToBeTested selects the students who lack a required item or have deferred one.
	ToBeTested bool
	// Search matches a substring of the student's name or numbers, ignoring case.
	Search string
	// Tombstones selects the scorecards that are off the roster, instead of the live ones.
	Tombstones bool
	// Parts limits the query to these parts of a spread campaign.
	Parts Parts
	// Subset narrows the query to what a caller may see.
	Subset *Subset
}

// Subset is several schools, or some classes of a filter's school. An empty list matches every scorecard.
type Subset struct {
	// Schools takes the place of the filter's School. The page is then in order of school and id.
	Schools []fitness.SchoolID
	// Classes are matched by grade and name.
	Classes []Class
}

func (f CampaignFilter) schools() []fitness.SchoolID {
	switch {
	case f.School != 0:
		return []fitness.SchoolID{f.School}
	case f.Subset != nil:
		return f.Subset.Schools
	}
	return nil
}

func (f CampaignFilter) searchTerms() (typed, asNumber string) {
	return strings.ToLower(f.Search), strings.ToLower(cmp.Or(fitness.NormalizeNumber(f.Search), f.Search))
}

// MatchesSearch applies Search to a scorecard that was not read from the view.
func (f CampaignFilter) MatchesSearch(c *fitness.Scorecard) bool {
	if f.Search == "" {
		return true
	}
	typed, asNumber := f.searchTerms()
	return strings.Contains(searchText(c), typed) || strings.Contains(searchText(c), asNumber)
}

// Sort puts scorecards in the order of the filter's pages.
func (f CampaignFilter) Sort(cards []fitness.Scorecard) {
	bySchool := len(f.schools()) > 1
	slices.SortFunc(cards, func(a, b fitness.Scorecard) int {
		if bySchool && a.School != b.School {
			return cmp.Compare(a.School, b.School)
		}
		return cmp.Compare(a.ID, b.ID)
	})
}

// isCoveredBy reports whether owned has every part of the campaign that the filter asks for.
func (f CampaignFilter) isCoveredBy(owned *rowSet) bool {
	return cmp.Or(f.Parts, allParts)&^owned.partsOf(f.Campaign) == 0
}

// liveRows returns the condition for the campaign's live rows whose id is above after. It leaves out the parts that
// were not requested, because a move may have left incomplete or stale rows of them here.
func (v *View) liveRows(f CampaignFilter, after fitness.CardID) *conditions {
	live := campaignRange(f.Campaign, after).andIf(!f.Tombstones, "completion > 0").andIf(f.Tombstones, "completion = 0")
	if f.Subset != nil && len(f.Subset.Classes) > 0 {
		var args []any
		for _, class := range f.Subset.Classes {
			args = append(args, class.Grade, class.Name)
		}
		live.and("("+strings.Join(slices.Repeat([]string{"grade = ? AND class_name = ?"}, len(f.Subset.Classes)), " OR ")+")", args...)
	}
	if f.Parts == 0 {
		return live
	}
	var parts []int64
	for part := range CampaignParts {
		if f.Parts.has(part) {
			parts = append(parts, int64(part))
		}
	}
	wanted := whereIn(v.read(), "id % "+strconv.Itoa(CampaignParts), parts)
	return live.and(wanted.terms[0], wanted.args...)
}

// queryOwnedCards decodes the scorecards of a query that selects NULL and body. It checks ownership as eachOwnedRow
// does.
func (v *View) queryOwnedCards(ctx context.Context, s session, owns func(*rowSet) bool, query string, args ...any) ([]fitness.Scorecard, error) {
	var cards []fitness.Scorecard
	var body sql.RawBytes
	err := v.eachOwnedRow(ctx, s, owns, "NULL", []any{&body}, func() error {
		card, err := fitness.DecodeCard(body)
		cards = append(cards, card)
		return err
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return cards, nil
}

// CampaignPage returns up to limit live scorecards whose id is above after, in key order. Like Classes and StudentPage,
// it returns ErrNotOwner unless the view shard owned all the requested rows.
func (v *View) CampaignPage(ctx context.Context, f CampaignFilter, after fitness.CardID, limit int) ([]fitness.Scorecard, error) {
	query, args := v.campaignPageQuery(f, after, limit)
	cards, err := v.queryOwnedCards(ctx, v.read(), f.isCoveredBy, query, args...)
	f.Sort(cards)
	return cards, err
}

func (v *View) campaignPageQuery(f CampaignFilter, after fitness.CardID, limit int) (query string, args []any) {
	page, index, order := v.liveRows(f, after), "PRIMARY", "id"
	if schools := f.schools(); len(schools) > 0 {
		// PostgreSQL has no index hints. Given school_id = ?, it drops school_id from the ORDER BY and may scan the
		// whole campaign by primary key. A one-element list keeps school_id in the sort order, so the school's index is
		// used.
		school := whereIn(v.read(), "school_id", schools)
		page, index, order = page.and(school.terms[0], school.args...), "campaign_view_by_school", "school_id, id"
		if f.Class != "" {
			index, order = "campaign_view_by_class", "school_id, class_name, id"
		}
	}
	typed, asNumber := f.searchTerms()
	page.
		andIf(f.Grade != 0, "grade = ?", f.Grade).
		andIf(f.Class != "", "class_name = ?", f.Class).
		andIf(f.Completion != 0, "completion = ?", f.Completion).
		andIf(f.ToBeTested, "completion IN (?, ?)", fitness.Incomplete, fitness.Postponed).
		andIf(f.Search != "", "("+v.substringPosition+"(search_text, ?) > 0 OR "+v.substringPosition+"(search_text, ?) > 0)", typed, asNumber)
	return "SELECT NULL, body FROM " + v.withIndex("campaign_view", index) + page.String() + " ORDER BY " + order + " LIMIT ?", page.argsWith(limit)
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

// Classes returns up to limit classes that sort past after, in order. It uses only the filter's Campaign, School,
// Parts and Subset.
func (v *View) Classes(ctx context.Context, f CampaignFilter, after Class, limit int) ([]Class, error) {
	roster := v.liveRows(f, 0).and("school_id = ?", f.School).
		and("(grade > ? OR (grade = ? AND class_name > ?))", after.Grade, after.Grade, after.Name)
	var classes []Class
	var c Class
	err := v.eachOwnedRow(ctx, v.read(), f.isCoveredBy, "0, '', 0, 0", []any{&c.Grade, &c.Name, &c.Enrolled, &c.Incomplete},
		func() error { classes = append(classes, c); return nil },
		"SELECT NULL, grade, class_name, COUNT(*), COUNT(CASE WHEN completion IN (?, ?) THEN 1 END) FROM "+
			v.withIndex("campaign_view", "campaign_view_by_school")+roster.String()+" GROUP BY grade, class_name ORDER BY grade, class_name LIMIT ?",
		append([]any{fitness.Incomplete, fitness.Postponed}, roster.argsWith(limit)...)...)
	slices.SortFunc(classes, Class.Compare)
	return classes, err
}

// HistoryPosition is where a page of a student's history ended. The zero value starts at the newest entry.
type HistoryPosition struct {
	Date fitness.Date
	Card fitness.CardID
}

// StudentPage returns up to limit of a student's live scorecards, newest campaign date first. If school is not zero, it
// returns only that school's scorecards.
func (v *View) StudentPage(
	ctx context.Context, student fitness.StudentID, school fitness.SchoolID, after HistoryPosition, limit int,
) ([]fitness.Scorecard, error) {
	return v.studentPage(ctx, student, studentFilter(student, school, after).and("completion > 0"), limit)
}

// StudentPageWithTombstones is StudentPage, with the scorecards that are off their rosters included.
func (v *View) StudentPageWithTombstones(
	ctx context.Context, student fitness.StudentID, school fitness.SchoolID, after HistoryPosition, limit int,
) ([]fitness.Scorecard, error) {
	return v.studentPage(ctx, student, studentFilter(student, school, after), limit)
}

func (v *View) studentPage(ctx context.Context, student fitness.StudentID, filter *conditions, limit int) ([]fitness.Scorecard, error) {
	query := "SELECT NULL, body FROM " + v.withIndex("student_view", "student_view_by_student") + filter.String() +
		" ORDER BY campaign_date DESC, id DESC LIMIT ?"
	owns := func(owned *rowSet) bool { return owned.has(StudentView, fitness.NewCardID(0, student)) }
	cards, err := v.queryOwnedCards(ctx, v.readPrepared(), owns, query, filter.argsWith(limit)...)
	slices.SortFunc(cards, func(a, b fitness.Scorecard) int { return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(b.ID, a.ID)) })
	return cards, err
}

func studentFilter(student fitness.StudentID, school fitness.SchoolID, after HistoryPosition) *conditions {
	return where("student_id = ?", student).
		andIf(school != 0, "school_id = ?", school).
		andIf(after.Card != 0, "campaign_date <= ? AND (campaign_date < ? OR id < ?)", after.Date, after.Date, after.Card)
}
