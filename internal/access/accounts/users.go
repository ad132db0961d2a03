package accounts

import (
	"context"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// User is an account as one caller may see it.
type User struct {
	ID          int64
	Login, Name string
	// Grants has only those that the caller could give, unless the account is their own.
	Grants   []*Grant
	Disabled bool
	// Manageable is set if the caller may reset, disable, enable and delete the account.
	Manageable bool
	Created    time.Time
}

// Filter selects accounts or invitations. They must match every field that is set.
type Filter struct {
	// Query is the start of a login or of a name.
	Query  string
	Login  string
	Role   scope.Role
	School fitness.SchoolID
}

// within limits the filter to the grants that the caller could give.
func (f Filter) within(caller Caller) (store.PeopleFilter, error) {
	reach, err := caller.Reach(scope.ManagePeople, f.School)
	query := strings.TrimSpace(f.Query)
	if err := apperr.First(err, fitness.CheckText("query", query, fitness.MaxNameLength)); err != nil {
		return store.PeopleFilter{}, err
	}
	within := store.PeopleFilter{All: reach.All, Schools: reach.Schools, Role: string(f.Role), LoginPrefix: foldLogin(query), NamePrefix: query}
	if !reach.All && f.School == 0 {
		within.Regions = caller.RegionsWith(scope.ManagePeople)
	}
	if f.Login != "" {
		within.Login, err = NormalizeLogin(f.Login)
	}
	return within, err
}

var errNoUser = apperr.Errorf(apperr.NotFound, "USER_NOT_FOUND", "there is no such person")

// userFor returns an account as the caller may see it, without the names in its grants. It refuses one that they may not see.
func userFor(caller Caller, stored *store.User) (User, error) {
	own := stored.ID == caller.User
	user := User{
		ID: stored.ID, Login: stored.Login, Name: stored.Name, Disabled: stored.Disabled, Created: stored.Created,
		Manageable: !own && caller.CheckAbove(heldGrants(stored)) == nil,
	}
	for _, held := range stored.Grants {
		if grant := grantOf(held.Grant); own || caller.CheckGrant(grant) == nil {
			user.Grants = append(user.Grants, &Grant{Grant: grant, ID: held.ID})
		}
	}
	if len(user.Grants) == 0 && !user.Manageable && !own {
		return User{}, errNoUser
	}
	return user, nil
}

func (s *Service) describe(ctx context.Context, caller Caller, stored *store.User) (User, error) {
	user, err := userFor(caller, stored)
	if err != nil {
		return User{}, err
	}
	return user, s.addNames(ctx, user.Grants)
}

// User returns an account that has a grant which the caller could give.
func (s *Service) User(ctx context.Context, caller Caller, id int64) (User, error) {
	if err := caller.Require(scope.ManagePeople); err != nil {
		return User{}, err
	}
	stored, err := s.catalog.User(ctx, id)
	if err != nil {
		return User{}, err
	}
	return s.describe(ctx, caller, &stored)
}

// Users returns up to limit accounts that have a grant which the caller could give, in order of id and starting past after.
func (s *Service) Users(ctx context.Context, caller Caller, filter Filter, after int64, limit int) (users []User, err error) {
	within, err := filter.within(caller)
	if err != nil {
		return nil, err
	}
	stored, err := s.catalog.Users(ctx, within, after, limit)
	if err != nil {
		return nil, err
	}
	var grants []*Grant
	for i := range stored {
		if user, err := userFor(caller, &stored[i]); err == nil {
			users, grants = append(users, user), append(grants, user.Grants...)
		}
	}
	return users, s.addNames(ctx, grants)
}
