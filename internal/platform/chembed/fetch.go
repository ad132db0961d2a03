package chembed

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	engineVersion   = "26.7.3-stable.1"
	defaultRegistry = "https://registry.npmjs.org"
	libraryName     = "libchdb.so" // the name is the same on macOS
	maxLibraryBytes = 2 << 30
	maxIndexBytes   = 8 << 20
	stallTimeout    = time.Minute
)

// A release is the npm package in which chDB's makers publish the engine for one platform.
type release struct {
	name string
	// integrity is the tarball's checksum, in npm's notation. If it is empty, the download is checked against the
	// checksum that the registry publishes, as `npm install` does.
	integrity string
}

var releases = map[string]release{
	"linux/amd64": {
		name:      "lib-linux-x64-gnu",
		integrity: "sha512-XP97mMqnc5tZpKQywR8N7cLTsHNiTmHr30pC5mzo3jWmukjKn2IBa60c2B/gWUNcuFjOMjWoorQICCqBVj5wpw==",
	},
	"linux/arm64":  {name: "lib-linux-arm64-gnu"},
	"darwin/amd64": {name: "lib-darwin-x64"},
	"darwin/arm64": {name: "lib-darwin-arm64"},
}

// Source says where the engine's library comes from. The zero value downloads it from npm, and shows no progress.
type Source struct {
	// Library is the path of an existing libchdb.so, for machines with no network.
	Library string
	// Mirror is the URL of an npm registry. The default is $NPM_CONFIG_REGISTRY, then the public one.
	Mirror string
	// Progress, if set, receives a progress bar during the download.
	Progress io.Writer
}

// Fetch returns the path of the engine's library, downloading it into the user's cache the first time.
func (s Source) Fetch(ctx context.Context) (string, error) {
	if s.Library != "" {
		if _, err := os.Stat(s.Library); err != nil {
			return "", fmt.Errorf("find the ClickHouse library: %w", err)
		}
		return filepath.Abs(s.Library)
	}
	platform := runtime.GOOS + "/" + runtime.GOARCH
	rel, ok := releases[platform]
	if !ok {
		return "", fmt.Errorf("there is no embedded ClickHouse for %s: configure an external one", platform)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a cache directory for ClickHouse: %w", err)
	}
	path, err := s.fetch(ctx, rel, filepath.Join(cache, "fitledger", "chdb", rel.name+"-"+engineVersion))
	if err != nil {
		return "", fmt.Errorf("fetch ClickHouse (offline, configure the path of %s from the npm package @chdb/%s@%s): %w",
			libraryName, rel.name, engineVersion, err)
	}
	return path, nil
}

func (s Source) fetch(ctx context.Context, rel release, dir string) (string, error) {
	path := filepath.Join(dir, libraryName)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(path); err == nil {
		return path, nil // another process downloaded it while this one waited for the lock
	}

	partial := path + ".partial"
	defer os.Remove(partial)
	if err := s.download(ctx, rel, partial); err != nil {
		return "", err
	}
	return path, os.Rename(partial, path)
}

func (s Source) download(ctx context.Context, rel release, path string) error {
	// A slow connection may take as long as it needs. The download fails only if no data arrives for stallTimeout.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("the download stalled")) })
	defer stall.Stop()

	registry := strings.TrimRight(
		cmp.Or(s.Mirror, os.Getenv("NPM_CONFIG_REGISTRY"), os.Getenv("npm_config_registry"), defaultRegistry), "/")
	want := rel.integrity
	if want == "" {
		var err error
		if want, err = publishedIntegrity(ctx, registry+"/@chdb%2f"+rel.name); err != nil {
			return err
		}
	}
	resp, err := get(ctx, fmt.Sprintf("%s/@chdb/%s/-/%[2]s-%s.tgz", registry, rel.name, engineVersion))
	if err != nil {
		return err
	}
	defer resp.Body.Close()

	sum := sha512.New()
	tarball := io.TeeReader(resp.Body, io.MultiWriter(sum, s.progressBar(resp.ContentLength), stallResetter{stall}))
	if err := extractLibrary(tarball, path); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if _, err := io.Copy(io.Discard, tarball); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if got := "sha512-" + base64.StdEncoding.EncodeToString(sum.Sum(nil)); got != want {
		return fmt.Errorf("the download's checksum is %s, not %s", got, want)
	}
	return nil
}

// A stallResetter restarts the stall timer on every write.
type stallResetter struct{ timer *time.Timer }

func (w stallResetter) Write(p []byte) (int, error) {
	w.timer.Reset(stallTimeout)
	return len(p), nil
}

func (s Source) progressBar(size int64) io.Writer {
	if s.Progress == nil {
		return io.Discard
	}
	redrawInterval := 5 * time.Second // a log file keeps every redraw, so redraw seldom
	if f, ok := s.Progress.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		redrawInterval = 100 * time.Millisecond
	}
	return progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(s.Progress),
		progressbar.OptionSetDescription("Fetching ClickHouse (once)"),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(redrawInterval),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionOnCompletion(func() { fmt.Fprintln(s.Progress) }),
	)
}

func publishedIntegrity(ctx context.Context, url string) (string, error) {
	resp, err := get(ctx, url)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	var index struct {
		Versions map[string]struct {
			Dist struct {
				Integrity string `json:"integrity"`
			} `json:"dist"`
		} `json:"versions"`
	}
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxIndexBytes)).Decode(&index); err != nil {
		return "", fmt.Errorf("read the package's versions: %w", err)
	}
	integrity := index.Versions[engineVersion].Dist.Integrity
	if integrity == "" {
		return "", fmt.Errorf("the registry has no checksum for version %s", engineVersion)
	}
	return integrity, nil
}

func get(ctx context.Context, url string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	req.Close = true // no further request will reuse the connection
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, fmt.Errorf("GET %s: %s", req.URL.Redacted(), resp.Status)
	}
	return resp, nil
}

func extractLibrary(tarball io.Reader, path string) error {
	unzipped, err := gzip.NewReader(tarball)
	if err != nil {
		return err
	}
	archive := tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if err != nil {
			return fmt.Errorf("find %s in the package: %w", libraryName, err)
		}
		if header.Name == "package/"+libraryName {
			break
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, io.LimitReader(archive, maxLibraryBytes))
	return errors.Join(err, file.Sync(), file.Close())
}
