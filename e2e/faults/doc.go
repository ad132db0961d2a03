// Package faults tests real server processes while the servers, their databases or the connections between them fail.
// docs/programmers/testing.md says what each test checks.
package faults
