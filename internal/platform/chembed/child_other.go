//go:build !linux && !darwin

package chembed

import (
	"context"
	"errors"
	"syscall"
)

func childAttributes() *syscall.SysProcAttr { return nil }

func threadStates(context.Context, int) string { return "" }

func runClickHouse(string, []string) error {
	return errors.New("the embedded ClickHouse runs on Linux and macOS only")
}
