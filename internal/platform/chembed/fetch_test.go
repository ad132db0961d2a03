package chembed

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

// A registry serves one small package the way npm does.
type registry struct {
	url       string
	integrity string
	downloads atomic.Int32
}

func newRegistry(t *testing.T) *registry {
	t.Helper()
	var tarball bytes.Buffer
	zipped := gzip.NewWriter(&tarball)
	archive := tar.NewWriter(zipped)
	for _, name := range []string{"index.js", libraryName, "package.json"} {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: "package/" + name, Size: int64(len(name))}))
		_, err := archive.Write([]byte(name))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, zipped.Close())
	sum := sha512.Sum512(tarball.Bytes())

	r := &registry{integrity: "sha512-" + base64.StdEncoding.EncodeToString(sum[:])}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.Path {
		case "/@chdb/lib-test":
			fmt.Fprintf(w, `{"versions": {%q: {"dist": {"integrity": %q}}}}`, engineVersion, r.integrity)
		case "/@chdb/lib-test/-/lib-test-" + engineVersion + ".tgz":
			r.downloads.Add(1)
			w.Header().Set("Content-Length", strconv.Itoa(tarball.Len()))
			_, _ = w.Write(tarball.Bytes())
		default:
			http.NotFound(w, req)
		}
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/"
	return r
}

func TestConcurrentFetchesDownloadOnce(t *testing.T) {
	t.Parallel()
	reg, dir := newRegistry(t), t.TempDir()
	var progress bytes.Buffer
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			_, err := Source{Mirror: reg.url, Progress: &progress}.fetch(t.Context(), release{"lib-test", reg.integrity}, dir)
			return err
		})
	}
	require.NoError(t, group.Wait())
	require.EqualValues(t, 1, reg.downloads.Load())
	require.Contains(t, progress.String(), "100%")
	library, err := os.ReadFile(filepath.Join(dir, libraryName))
	require.NoError(t, err)
	require.Equal(t, libraryName, string(library))
}

func TestFetchKeepsNothingItCannotVerify(t *testing.T) {
	t.Parallel()
	reg := newRegistry(t)
	reg.integrity = "sha512-published"
	for want, rel := range map[string]release{
		"not sha512-pinned":    {"lib-test", "sha512-pinned"},
		"not sha512-published": {"lib-test", ""},
		"404 Not Found":        {"lib-missing", "sha512-pinned"},
	} {
		dir := t.TempDir()
		_, err := Source{Mirror: reg.url}.fetch(t.Context(), rel, dir)
		require.ErrorContains(t, err, want)
		leftovers, err := filepath.Glob(filepath.Join(dir, libraryName+"*"))
		require.NoError(t, err)
		require.Empty(t, leftovers)
	}
}

func TestFetchUsesNPMsConfiguredRegistry(t *testing.T) {
	reg := newRegistry(t)
	t.Setenv("NPM_CONFIG_REGISTRY", reg.url)
	path, err := Source{}.fetch(t.Context(), release{name: "lib-test"}, t.TempDir())
	require.NoError(t, err)
	require.FileExists(t, path)
}
