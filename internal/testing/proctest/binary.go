// Package proctest runs the real fitledger binary in child processes, and injects faults into those processes and
// their database connections. The functions that take no [testing.TB] can also be used outside tests.
package proctest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// binaryVariable is the environment variable that names a fitledger binary to run, instead of building one.
const binaryVariable = "FITLEDGER_TEST_BINARY"

const module = "github.com/fitledger/fitledger"

// binaryPath returns the path of the fitledger binary. The first call builds it.
var binaryPath = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(binaryVariable); path != "" {
		return filepath.Abs(path)
	}
	root, err := goCommand("", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return "", err
	}
	sources, err := goCommand(root, "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}", "./cmd/fitledger")
	if err != nil {
		return "", err
	}
	for dir := range strings.Lines(sources) {
		// `go test` reuses a cached result unless a file that the test read has changed. Reading the source
		// directories makes it notice a change to the binary.
		_, _ = os.ReadDir(strings.TrimSpace(dir))
	}

	// The tests of all packages share this path, so only the first of them has to link the binary.
	path := filepath.Join(root, ".cache", "proctest", "fitledger")
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	_, err = goCommand(root, "build", "-buildvcs=false", "-o", path, "./cmd/fitledger")
	return path, err
})

func goCommand(dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(context.Background(), "go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	// Build as the release does, even when the race detector has turned cgo on for the tests.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

// Output is the output and exit status of a command.
type Output struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs the binary and waits for it to exit. The variables, in the form NAME=value, replace all FITLEDGER_
// environment variables. A non-zero exit status is not an error.
func Run(ctx context.Context, variables []string, args ...string) (Output, error) {
	cmd, err := command(ctx, variables, args...)
	if err != nil {
		return Output{}, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	exited, err := startChild(cmd)
	if err != nil {
		return Output{}, err
	}
	<-exited
	output := Output{Stdout: stdout.String(), Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}
	if !cmd.ProcessState.Exited() {
		return output, errors.Join(fmt.Errorf("fitledger %s: %s", strings.Join(args, " "), cmd.ProcessState), ctx.Err())
	}
	return output, nil
}

func command(ctx context.Context, variables []string, args ...string) (*exec.Cmd, error) {
	path, err := binaryPath()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "FITLEDGER_") })
	cmd.Env = append(cmd.Env, variables...)
	return cmd, nil
}
