package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/fitledger/fitledger/internal/fitness"
)

// PeopleFilter selects accounts or invitations by a grant and by the person. They must match every field that is set.
type PeopleFilter struct {
	// Unless All is set, the grant must be limited to one of Schools or to one of Regions.
	All     bool
	Schools []fitness.SchoolID
	Regions []string

	Role string
	// Login is a whole login.
	Login string
	// Either the login must start with LoginPrefix or the name with NamePrefix. Set both or neither.
	LoginPrefix, NamePrefix string
}

// A filterPart is one query of a PeopleFilter. Schools and regions are read apart, so that each has an index.
type filterPart struct {
	from  string
	match *conditions
}

// parts returns the queries for a table that has the columns of a grant. people is the table that has the logins and names.
func (f *PeopleFilter) parts(s session, table, people string) (parts []filterPart) {
	if f.All {
		parts = append(parts, filterPart{table, where("1 = 1")})
	}
	if len(f.Schools) > 0 {
		parts = append(parts, filterPart{s.withIndex(table, table+"_by_school"), whereIn(s, "school_id", f.Schools)})
	}
	if len(f.Regions) > 0 {
		parts = append(parts, filterPart{s.withIndex(table, table+"_by_region"), whereIn(s, "region", f.Regions)})
	}
	for _, part := range parts {
		f.matchPerson(part.match.andIf(f.Role != "", "role = ?", f.Role), people)
	}
	return parts
}

// orderBy returns the expression that orders a page by a column. With a narrow filter it hides the column, or PostgreSQL
// would scan the whole table in that order instead of using the filter's index.
func (f *PeopleFilter) orderBy(column string) string {
	if f.All && f.NamePrefix == "" {
		return column
	}
	return column + " + 0"
}

func (f *PeopleFilter) matchPerson(match *conditions, table string) *conditions {
	const last = string(unicode.MaxRune)
	name := strings.ToLower(f.NamePrefix)
	const byLogin, byName = "login >= ? AND login < ?", "search_name >= ? AND search_name < ?"
	search := "(" + byLogin + " OR " + byName + ")"
	if f.All {
		// Nothing else narrows the search. Each index needs its own query, because PostgreSQL's bitmap scans are off.
		selectIDs := "SELECT id FROM " + table + " WHERE "
		search = table + ".id IN (SELECT id FROM (" + selectIDs + byLogin + " UNION " + selectIDs + byName + ") AS matches)"
	}
	return match.andIf(f.Login != "", "login = ?", f.Login).andIf(name != "", search, f.LoginPrefix, f.LoginPrefix+last, name, name+last)
}

// Users returns up to limit matching accounts with all their grants, in order of id and starting past after.
func (c *Catalog) Users(ctx context.Context, filter PeopleFilter, after int64, limit int) ([]User, error) {
	ids, err := userIDs(ctx, c.read(), &filter, after, limit)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return queryUsers(ctx, c.read(), whereIn(c.read(), "id", ids))
}

func userIDs(ctx context.Context, s session, filter *PeopleFilter, after int64, limit int) (ids []int64, err error) {
	if filter.All && filter.Role == "" { // this includes the accounts that have no grant
		page := filter.matchPerson(where(filter.orderBy("id")+" > ?", after), usersTable.name)
		return queryAll(ctx, s, singleColumn[int64], "SELECT id FROM users"+page.String()+" ORDER BY "+filter.orderBy("id")+" LIMIT ?", page.argsWith(limit)...)
	}
	for _, part := range filter.parts(s, userGrantsTable.name, usersTable.name) {
		page := part.match.and(filter.orderBy("user_id")+" > ?", after)
		found, err := queryAll(ctx, s, singleColumn[int64],
			"SELECT DISTINCT "+filter.orderBy("user_id")+" FROM "+part.from+" JOIN users ON users.id = user_id"+page.String()+" ORDER BY 1 LIMIT ?", page.argsWith(limit)...)
		if err != nil {
			return nil, err
		}
		ids = append(ids, found...)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return ids[:min(limit, len(ids))], nil
}

// Invitations returns up to limit matching invitations, newest first, whose id is below before unless that is 0. It leaves
// out password resets.
func (c *Catalog) Invitations(ctx context.Context, filter PeopleFilter, withClosed bool, before int64, limit int) (all []Invitation, err error) {
	for _, part := range filter.parts(c.read(), invitationsTable.name, invitationsTable.name) {
		page := part.match.and("role <> ''").andIf(before != 0, filter.orderBy("id")+" < ?", before).andIf(!withClosed, "state = ?", string(InvitationOpen))
		found, err := queryAll(ctx, c.read(), invitationFields,
			"SELECT "+invitationColumns+" FROM "+part.from+page.String()+" ORDER BY "+filter.orderBy("id")+" DESC LIMIT ?", page.argsWith(limit)...)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, func(a, b Invitation) int { return cmp.Compare(b.ID, a.ID) })
	return all[:min(limit, len(all))], nil
}
