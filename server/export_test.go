package server

import "github.com/fitledger/fitledger/internal/access/auth"

// Allows reports whether the access table lets a role make a call.
func Allows(method string, role auth.Role) bool { return access[method]&roleBits[role] != 0 }
