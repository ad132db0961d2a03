// Package faults tests real server processes while they, their databases and the connections
// between them fail. docs/programmers/testing.md says what each test holds.
package faults
