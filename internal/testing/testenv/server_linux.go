package testenv

import "syscall"

// endWithParent has the server sent a signal if the test that started it dies without stopping it.
func endWithParent(attr *syscall.SysProcAttr, signal syscall.Signal) { attr.Pdeathsig = signal }
