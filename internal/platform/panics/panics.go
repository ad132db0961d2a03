// Package panics turns a panic into an error, so that a bug fails one call or job and not the whole server.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Recover calls work. If work panics, Recover returns an error with the panic's value and stack.
func Recover(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// Recovering returns a function that calls work under Recover, to run on another goroutine.
func Recovering(work func() error) func() error {
	return func() error { return Recover(work) }
}
