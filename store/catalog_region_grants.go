package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// loadRegionGrants returns the grants in force that are limited to a region, by the region as they spell it.
func loadRegionGrants(ctx context.Context, s session) (map[string]fitness.RegionGrants, error) {
	all, now := map[string]fitness.RegionGrants{}, toMicros(time.Now())
	var region, name string
	var count int
	read := func(value any, add func(*fitness.RegionGrants), query string, args ...any) error {
		return s.eachRow(ctx, []any{&region, value}, func() error {
			grants := all[region]
			add(&grants)
			all[region] = grants
			return nil
		}, query, args...)
	}
	const fromValidRows = " FROM tokens WHERE region > '' AND revoked_at = 0 AND expires_at > ?"
	err := read(&name, func(g *fitness.RegionGrants) { g.Tokens = append(g.Tokens, name) },
		"SELECT region, name"+fromValidRows+" AND student_id = 0 ORDER BY region, id", now)
	if err != nil {
		return nil, err
	}
	err = read(&count, func(g *fitness.RegionGrants) { g.StudentTokens = count },
		"SELECT region, COUNT(*)"+fromValidRows+" AND student_id <> 0 GROUP BY region", now)
	if err != nil {
		return nil, err
	}
	return all, read(&name, func(g *fitness.RegionGrants) { g.People = append(g.People, name) },
		`SELECT g.region, u.login FROM user_grants g JOIN users u ON u.id = g.user_id WHERE g.region > ''
		UNION SELECT region, login FROM invitations WHERE region > '' AND state = 'open' AND expires_at > ?`, now)
}

// renameRegionInTokens changes the tokens whose region is from, in any spelling, and returns their audit entries.
func renameRegionInTokens(ctx context.Context, tx session, d *fitness.RegionDirectory, from, to string) (entries []fitness.AuditEntry, err error) {
	spellings := slices.DeleteFunc(slices.Sorted(maps.Keys(d.Grants)), func(name string) bool {
		return name == to || fitness.RegionSpelling(d.Names, name) != from
	})
	if !slices.Contains(spellings, from) {
		spellings = append(spellings, from)
	}
	for _, spelling := range spellings {
		change := []fitness.FieldChange{{Field: "region", Before: spelling, After: to}}
		// A region can have a token for each of its students, so those are covered by the region's own entry.
		tokens, err := queryAll(ctx, tx, tokenFields, selectTokens+" WHERE region = ? AND student_id = 0 AND revoked_at = 0 ORDER BY id"+tx.forUpdate, spelling)
		if err != nil {
			return nil, err
		}
		for i := range tokens {
			entries = append(entries, tokenAudit(&tokens[i], fitness.ActionUpdate, change))
		}
		if err := tx.run(ctx, "UPDATE tokens SET region = ? WHERE region = ? AND revoked_at = 0", to, spelling); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
