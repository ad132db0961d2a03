package accounts

import (
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// ScopeOf returns what an account may do. It allows nothing while the account is disabled.
func ScopeOf(user *store.User) (scope.Scope, error) {
	var grants []scope.Grant
	for _, held := range user.Grants {
		if !held.Suspended && !user.Disabled {
			grants = append(grants, grantOf(held.Grant))
		}
	}
	return scope.New(user.Actor(), grants...)
}

func grantOf(g store.Grant) scope.Grant {
	return scope.Grant{
		Role: scope.Role(g.Role), Region: g.Region, School: g.School, Student: g.Student,
		Classes: lists.Map(g.Classes, func(c store.GrantedClass) scope.Class { return scope.Class(c) }),
	}
}
