// Package fingerprint hashes the fields of a request, so that it can be recognised when it is sent again.
//
// Fingerprints are stored and handed to clients, so they must not change from one release to the next.
// They depend only on the names and values given here, never on a Go name. A field with a zero value is
// left out, so adding a field to a request keeps the fingerprints of requests that do not use it.
package fingerprint

import (
	"crypto/sha256"
	"fmt"
	"net/url"
)

// Size is the length of a fingerprint in bytes.
const Size = 8

// Field is a named value. The name is part of the stored format: never change it.
type Field struct {
	Name string
	// Value is an int64, a string or a bool.
	Value any
}

// Int returns a field for a number, an id or an enum value.
func Int[T ~int | ~int32 | ~int64 | ~uint8](name string, value T) Field {
	return Field{name, int64(value)}
}

// Text returns a field for a string.
func Text[T ~string](name string, value T) Field { return Field{name, string(value)} }

// Bool returns a field for a boolean.
func Bool(name string, value bool) Field { return Field{name, value} }

// Of returns the fingerprint of one kind of request. It hashes a text such as "kind?a=1&b=x", whose
// fields are sorted by name and escaped as in a URL.
func Of(kind string, fields ...Field) [Size]byte {
	values := make(url.Values, len(fields))
	for _, field := range fields {
		switch field.Value {
		case int64(0), "", false:
		default:
			values.Add(field.Name, fmt.Sprint(field.Value))
		}
	}
	return OfText(kind + "?" + values.Encode())
}

// OfText returns the first bytes of a text's SHA-256 hash.
func OfText(text string) [Size]byte {
	sum := sha256.Sum256([]byte(text))
	return [Size]byte(sum[:])
}
