//go:build unix

// Withservers runs a command with the DSNs of a MySQL and a PostgreSQL server in its environment. It starts each
// server that the environment does not name already, and stops it afterwards. It only downloads ClickHouse, which
// starts so quickly that each test binary runs its own.
//
//	go run ./internal/testing/testenv/withservers go test ./...
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/platform/chembed"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const (
	pingTimeout    = 30 * time.Second
	interruptGrace = 10 * time.Second
)

var servers = []struct {
	variable string
	start    func(context.Context, testenv.ServerOptions) (*testenv.Server, error)
}{
	{testenv.MySQLVariable, testenv.StartMySQL},
	{testenv.PostgresVariable, testenv.StartPostgres},
}

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: withservers COMMAND [ARG...]")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "withservers:", err)
		os.Exit(1)
	}
}

func run(name string, args []string) (err error) {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer cancel()

	stops := make([]func() error, len(servers))
	defer func() {
		for _, stop := range stops {
			if stop != nil {
				err = errors.Join(err, stop())
			}
		}
	}()
	var starting errgroup.Group
	for i, server := range servers {
		starting.Go(func() error {
			if dsn := os.Getenv(server.variable); dsn != "" {
				return pingServer(ctx, server.variable, dsn)
			}
			started, err := server.start(ctx, testenv.ServerOptions{})
			if err != nil {
				return err
			}
			stops[i] = started.Stop
			return os.Setenv(server.variable, started.ServerDSN)
		})
	}
	starting.Go(func() error {
		if dsn := os.Getenv(testenv.ClickHouseVariable); dsn != "" {
			return pingServer(ctx, testenv.ClickHouseVariable, dsn)
		}
		_, err := chembed.Source{Progress: os.Stderr}.Fetch(ctx)
		return err
	})
	if err := starting.Wait(); err != nil {
		return err
	}

	cmd := exec.CommandContext(ctx, name, args...) //nolint:gosec // running the given command is this program's job
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = interruptGrace
	return cmd.Run()
}

func pingServer(ctx context.Context, variable, dsn string) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if err := (testenv.Engine{ServerDSN: dsn}).Ping(ctx); err != nil {
		return fmt.Errorf("the server in %s does not answer: %w", variable, err)
	}
	return nil
}
