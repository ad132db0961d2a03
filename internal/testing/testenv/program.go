//go:build unix

package testenv

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const installTimeout = 15 * time.Minute

// A program is a database server that may or may not be installed.
type program struct {
	executable string
	versionArg string         // what makes it print its version, if not --version
	accepts    *regexp.Regexp // matches the version of a release that will do
	needs      string         // the same, in words
	conda      string         // the conda-forge package
	variable   string         // names a running server to use instead, if one will do
	offPath    string         // a glob for where packages put it without adding it to PATH
}

// find returns the path of a release that will do and that user can run, installing one if it must.
func (p program) find(ctx context.Context, user *syscall.Credential) (string, error) {
	candidates, _ := filepath.Glob(p.offPath) // the pattern is constant
	if path, err := exec.LookPath(p.executable); err == nil {
		candidates = append([]string{path}, candidates...)
	}
	for _, candidate := range candidates {
		// The server's other programs lie beside the real file, not beside a link to it.
		if path, err := filepath.EvalSymlinks(candidate); err == nil && p.willDo(ctx, path, user) {
			return path, nil
		}
	}
	return p.install(ctx, user)
}

func (p program) willDo(ctx context.Context, path string, user *syscall.Credential) bool {
	cmd := exec.CommandContext(ctx, path, cmp.Or(p.versionArg, "--version"))
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: user}
	version, err := cmd.Output()
	return err == nil && p.accepts.Match(version)
}

func (p program) install(ctx context.Context, user *syscall.Credential) (string, error) {
	cache, err := os.UserCacheDir()
	if user != nil { // root's home is closed to other users
		cache, err = "/var/cache", nil
	}
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "fitledger", "servers", strings.ReplaceAll(p.conda, "=", "-"))
	path, done := filepath.Join(prefix, "bin", p.executable), filepath.Join(prefix, "installed")

	if err := os.MkdirAll(filepath.Dir(prefix), 0o755); err != nil { //nolint:gosec // another user may run it
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	lock := flock.New(prefix + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(done); err == nil {
		return path, nil
	}

	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		var orName string
		if p.variable != "" {
			orName = "or name a running server in " + p.variable + ", "
		}
		return "", fmt.Errorf("the tests need %s: put its %s on PATH, %sor install micromamba, with which they fetch conda-forge's %s",
			p.needs, p.executable, orName, p.conda)
	}
	fmt.Fprintf(os.Stderr, "installing %s into %s\n", p.conda, prefix)
	if err := os.RemoveAll(prefix); err != nil { // what an interrupted install left
		return "", err
	}
	cmd := exec.CommandContext(ctx, micromamba, "create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge", p.conda)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("install %s: %w\n%s", p.conda, err, output)
	}
	return path, os.WriteFile(done, nil, 0o600)
}
