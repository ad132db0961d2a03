package auth

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
)

// rolesOf returns the roles that the claims give, from the most powerful down.
func (p *provider) rolesOf(c claims) []scope.Role {
	raw := c.find(p.roleClaim())
	var object claims
	if json.Unmarshal(raw, &object) == nil {
		return p.rolesNamed(p.roleNamesIn(object))
	}
	roles := p.rolesNamed(valuesOf(raw))
	// A name can contain a space, so a string is split only if it is not a name as a whole.
	var text string
	if len(roles) == 0 && json.Unmarshal(raw, &text) == nil {
		return p.rolesNamed(strings.Fields(text))
	}
	return roles
}

// roleNamesIn reads an object of roles. Zitadel's keys are the names. Keycloak's realm_access has a list under "roles",
// and its resource_access has such an object for each client, of which only this service's count.
func (p *provider) roleNamesIn(object claims) []string {
	names := object.values("roles")
	for key, value := range object {
		var client claims
		switch {
		case json.Unmarshal(value, &client) == nil && client["roles"] != nil:
			if key == p.opts.Audience || key == p.opts.ClientID {
				names = append(names, client.values("roles")...)
			}
		case key != "roles" && string(value) != "false" && string(value) != "null":
			names = append(names, key)
		}
	}
	return names
}

func (p *provider) rolesNamed(names []string) []scope.Role {
	return slices.DeleteFunc(scope.Roles(), func(role scope.Role) bool {
		return !slices.ContainsFunc(p.opts.Roles[string(role)], func(name string) bool { return slices.Contains(names, name) })
	})
}
