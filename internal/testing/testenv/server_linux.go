package testenv

import "syscall"

// endWithParent makes Linux send the signal to the server if the test process dies without stopping it.
func endWithParent(attr *syscall.SysProcAttr, signal syscall.Signal) { attr.Pdeathsig = signal }
