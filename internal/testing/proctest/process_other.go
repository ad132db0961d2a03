//go:build !linux

package proctest

import "os/exec"

// dieWithParent does nothing: only Linux can signal a process when its parent dies.
func dieWithParent(*exec.Cmd) {}
