//go:build unix && !linux

package testenv

import "syscall"

// endWithParent does nothing: only Linux can signal a process when its parent dies.
func endWithParent(*syscall.SysProcAttr, syscall.Signal) {}
