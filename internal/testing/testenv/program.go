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

// A program is the executable of a database server, which may not be installed yet.
type program struct {
	executable     string
	versionArg     string         // the argument that prints the version, if that is not --version
	versionPattern *regexp.Regexp // matches the version output of a supported release
	requirement    string         // the supported releases, for an error message
	condaPackage   string         // the conda-forge package
	variable       string         // the environment variable that can name a running server instead, if there is one
	extraGlob      string         // matches the places outside PATH where packages install the executable
}

// find returns the path of a supported release that the user can run. It installs one if there is none.
func (p program) find(ctx context.Context, user *syscall.Credential) (string, error) {
	candidates, _ := filepath.Glob(p.extraGlob) // the pattern is constant
	if path, err := exec.LookPath(p.executable); err == nil {
		candidates = append([]string{path}, candidates...)
	}
	for _, candidate := range candidates {
		// Helper programs such as initdb are in the directory of the real file, not that of a symlink.
		if path, err := filepath.EvalSymlinks(candidate); err == nil && p.isSupported(ctx, path, user) {
			return path, nil
		}
	}
	return p.install(ctx, user)
}

func (p program) isSupported(ctx context.Context, path string, user *syscall.Credential) bool {
	cmd := exec.CommandContext(ctx, path, cmp.Or(p.versionArg, "--version"))
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: user}
	version, err := cmd.Output()
	return err == nil && p.versionPattern.Match(version)
}

func (p program) install(ctx context.Context, user *syscall.Credential) (string, error) {
	cache, err := os.UserCacheDir()
	if user != nil { // other users cannot read root's home directory
		cache, err = "/var/cache", nil
	}
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "fitledger", "servers", strings.ReplaceAll(p.condaPackage, "=", "-"))
	path, installedMarker := filepath.Join(prefix, "bin", p.executable), filepath.Join(prefix, "installed")

	if err := os.MkdirAll(filepath.Dir(prefix), 0o755); err != nil { //nolint:gosec // the server may run as another user
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	lock := flock.New(prefix + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(installedMarker); err == nil {
		return path, nil
	}

	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		var variableHint string
		if p.variable != "" {
			variableHint = "or name a running server in " + p.variable + ", "
		}
		return "", fmt.Errorf("the tests need %s: put its %s on PATH, %sor install micromamba, with which they fetch conda-forge's %s",
			p.requirement, p.executable, variableHint, p.condaPackage)
	}
	fmt.Fprintf(os.Stderr, "installing %s into %s\n", p.condaPackage, prefix)
	if err := os.RemoveAll(prefix); err != nil { // an interrupted install may have left files
		return "", err
	}
	cmd := exec.CommandContext(ctx, micromamba, "create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge", p.condaPackage)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("install %s: %w\n%s", p.condaPackage, err, output)
	}
	return path, os.WriteFile(installedMarker, nil, 0o600)
}
