// Package auth says who a caller is and what lies in their scope. Which role may make which call is
// the server's access table.
package auth

import (
	"context"
	"strconv"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Role is the kind of caller. Its text is stored with tokens.
type Role string

// The roles.
const (
	Admin   Role = "admin"   // everything
	Analyst Role = "analyst" // reports, for all regions or one
	Teacher Role = "teacher" // one school's results and reports
	Student Role = "student" // their own results
)

// Principal is an authenticated caller. The zero Principal has nothing in scope.
type Principal struct {
	// ID tells callers apart in logs, rate limits and job records, as in "token:12". It names no one.
	ID string
	// Actor is how history names the caller.
	Actor string
	Role  Role
	// School is set for a teacher only.
	School fitness.SchoolID
	// Region is set only for an analyst who is held to one.
	Region string
	// Student is set for a student only.
	Student fitness.StudentID
	// Expires is when the caller's token ends. It is zero for the first admin token.
	Expires time.Time
}

type contextKey struct{}

// NewContext returns a context that carries p.
func NewContext(ctx context.Context, p Principal) context.Context {
	return context.WithValue(ctx, contextKey{}, p)
}

// FromContext returns the caller of an RPC.
func FromContext(ctx context.Context) Principal {
	p, _ := ctx.Value(contextKey{}).(Principal)
	return p
}

// SchoolFilter returns the school to use when a request names requested, where 0 is none in
// particular. A teacher gets their own and may name no other. An analyst's region is a separate
// matter: see [Principal.RegionFilter].
func (p Principal) SchoolFilter(requested fitness.SchoolID) (fitness.SchoolID, error) {
	switch {
	case p.Role == Admin || p.Role == Analyst:
		return requested, nil
	case p.Role == Teacher && (requested == 0 || requested == p.School):
		return p.School, nil
	}
	return 0, OutOfScope("school")
}

// RegionFilter returns the region to use when a request names requested, where "" is none in
// particular. An analyst who is held to a region gets that one and may name no other.
func (p Principal) RegionFilter(requested string) (string, error) {
	switch {
	case p.Role != Admin && p.Role != Analyst && p.Role != Teacher:
	case p.Region == "":
		return requested, nil
	case requested == "" || requested == p.Region:
		return p.Region, nil
	}
	return "", OutOfScope("region")
}

// StudentID reads a request's student_id, which is a number or "me". A student may name no other.
func (p Principal) StudentID(ref string) (fitness.StudentID, error) {
	if ref == "me" {
		if p.Role != Student {
			return 0, apperr.InvalidField("student_id", `"me" needs a student's token`)
		}
		return p.Student, nil
	}
	n, err := strconv.ParseInt(ref, 10, 32)
	if err != nil || n <= 0 {
		return 0, apperr.InvalidField("student_id", `must be a student's id or "me"`)
	}
	if p.Role == Student && fitness.StudentID(n) != p.Student {
		return 0, OutOfScope("student")
	}
	return fitness.StudentID(n), nil
}

// OutOfScope is the refusal of something, such as a "school", that the caller's token does not cover.
func OutOfScope(what string) error {
	return apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "that %s is outside your scope", what)
}
