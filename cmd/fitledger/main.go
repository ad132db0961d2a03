// Fitledger keeps, scores and reports on school fitness-test results.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/fitledger/fitledger/internal/app/cli"
	"github.com/fitledger/fitledger/internal/platform/chembed"
)

func main() {
	chembed.RunIfChild()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // after the first signal, a second one ends the process at once
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Environment{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}))
}
