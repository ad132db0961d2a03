package auth

import (
	"fmt"

	"github.com/fitledger/fitledger/store"
)

// actorOf says how history names a token's holder. A token without a name is described by its role and whose it is.
// The web app translates these forms.
//
// A student's or guardian's token is never called by its name, which may be the child's and would outlast an erasure.
func actorOf(token *store.Token, schoolCode string) string {
	holder := token.Name
	switch {
	case token.Student != 0:
		holder = token.Role
	case holder != "":
	case token.School != 0:
		holder = token.Role + " of school " + schoolCode
	case token.Region != "":
		holder = token.Role + " of region " + token.Region
	case token.CreatedBy != "":
		holder = fmt.Sprintf("%s, issued by %.200s", token.Role, token.CreatedBy)
	default:
		holder = token.Role
	}
	return fmt.Sprintf("%s (token %d)", holder, token.ID)
}
