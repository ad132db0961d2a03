// Package proctest runs the real fitledger binary as processes, and breaks them and their
// connections on purpose. Functions that take no [testing.TB] serve programs too.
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

// BinaryVariable names a fitledger binary to run in place of one built from the source tree.
const BinaryVariable = "FITLEDGER_TEST_BINARY"

const module = "github.com/fitledger/fitledger"

// Binary returns the path of the fitledger binary, building it the first time.
func Binary() (string, error) { return binary() }

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(BinaryVariable); path != "" {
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
		// `go test` reuses an earlier result unless something that the test itself read has changed.
		_, _ = os.ReadDir(strings.TrimSpace(dir))
	}

	// One place for all packages' tests, so that only the first of them links it.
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
	var problems bytes.Buffer
	cmd := exec.CommandContext(context.Background(), "go", args...)
	cmd.Dir, cmd.Stderr = dir, &problems
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &problems)
	}
	return strings.TrimSpace(string(output)), nil
}

// Output is how a command ended.
type Output struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs the binary to its end, with variables (NAME=value) as its only FITLEDGER_ settings.
// A non-zero exit is not an error.
func Run(ctx context.Context, variables []string, args ...string) (Output, error) {
	cmd, err := command(ctx, variables, args...)
	if err != nil {
		return Output{}, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	exited, err := startTied(cmd)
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
	path, err := Binary()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "FITLEDGER_") })
	cmd.Env = append(cmd.Env, variables...)
	return cmd, nil
}
