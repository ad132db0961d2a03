package server

import "github.com/fitledger/fitledger/internal/access/scope"

// Allows reports whether the access table lets a role make a call.
func Allows(method string, role scope.Role) bool { return role.Has(access[method]) }

// IsPublic reports whether a call needs no token.
func IsPublic(method string) bool { return access[method] == public }
