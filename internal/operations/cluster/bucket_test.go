//go:build unix

package cluster

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/minio/minio-go/v7/pkg/signer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/chembed"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// Not every machine resolves names under localhost. With this bucket and service, the virtual host is 127.0.0.1.
const strictBucket, strictService, strictFolder, strictRegion = "127", "0.0.1", "tests", "ap-guangzhou"

// strictStore is a proxy for SeaweedFS that serves only virtual-hosted requests that are signed for strictRegion.
type strictStore struct {
	*httptest.Server
	refused atomic.Int64
}

func startStrictStore(t *testing.T, s3 *testenv.Bucket) *strictStore {
	backend := s3.Client.EndpointURL()
	proxy := &httputil.ReverseProxy{Transport: &http.Transport{DisableKeepAlives: true}, Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL = &url.URL{Scheme: backend.Scheme, Host: backend.Host, Path: "/" + s3.Name + r.In.URL.Path, RawQuery: r.In.URL.RawQuery}
		r.Out.Host = backend.Host
		if source := r.In.Header.Get("X-Amz-Copy-Source"); source != "" {
			r.Out.Header.Set("X-Amz-Copy-Source", strings.Replace(source, strictBucket, s3.Name, 1))
		}
		for _, header := range []string{"Authorization", "Content-Length", "Expect"} {
			r.Out.Header.Del(header)
		}
		if strings.HasPrefix(r.In.Header.Get("X-Amz-Content-Sha256"), "STREAMING-AWS4") {
			// Each chunk has a signature too, which would not match the new one.
			r.Out.Body = io.NopCloser(httputil.NewChunkedReader(r.In.Body))
			r.Out.ContentLength, _ = strconv.ParseInt(r.In.Header.Get("X-Amz-Decoded-Content-Length"), 10, 64)
			r.Out.Header.Set("X-Amz-Content-Sha256", "UNSIGNED-PAYLOAD")
			r.Out.Header.Del("Content-Encoding")
		}
		r.Out = signer.SignV4(*r.Out, s3.Storage.AccessKeyID, s3.Storage.SecretAccessKey, "", s3.Storage.Region)
	}}
	store := &strictStore{}
	store.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A path-style client takes the folder for the bucket, so its list or bulk delete goes to the folder's path.
		pathStyle := !strings.HasPrefix(r.Host, strictBucket+"."+strictService+":") || strings.Trim(r.URL.Path, "/") == strictFolder ||
			strings.HasPrefix(r.URL.Path, "/"+strictBucket)
		if pathStyle || !strings.Contains(r.Header.Get("Authorization"), "/"+strictRegion+"/s3/aws4_request") {
			store.refused.Add(1)
			http.Error(w, "<Error><Code>AccessDenied</Code><Message>wrong region or style</Message></Error>", http.StatusForbidden)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(store.Close)
	return store
}

func storeThatChecksRegionAndStyle(t *testing.T, s3 *testenv.Bucket) {
	store := startStrictStore(t, s3)
	address := store.Listener.Addr().String()
	// Send the nodes' and the server's requests to the store, whichever host they name.
	t.Setenv("http_proxy", store.URL)
	t.Setenv("no_proxy", "")
	open := func(addressing string) *fixture {
		f := &fixture{t: t, s3: s3, catalog: openCatalog(t, testenv.SQLite)}
		f.storage = Storage(s3.Storage)
		f.storage.URL = "http://" + strings.TrimPrefix(address, strictBucket+".") + "/" + strictBucket + "/" + strictFolder
		f.storage.Region, f.storage.Addressing = strictRegion, addressing
		f.Cluster = f.newServer(f.catalog)
		f.bucket.transport.Proxy = nil
		f.bucket.transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, address)
		}
		return f
	}
	f := open(VirtualHostedStyle)
	f.dsns = map[string]string{"a": startNode(t, chembed.Options{S3Region: strictRegion}).DSN()}
	f.createTables()
	f.insert(cardWithJump(1, 20000))
	snapshot, err := f.snapshot()
	require.NoError(t, err)
	sum, err := f.sumOfJumps(snapshot)
	require.NoError(t, err)
	assert.EqualValues(t, 20000, sum)
	assert.NotEmpty(t, f.objects(f.shard().prefix))
	require.NoError(t, f.DropSnapshot(t.Context(), snapshot.SnapshotID))
	assert.Empty(t, s3.Objects(t, f.bucket.snapshotKey("")))
	assert.Zero(t, store.refused.Load())

	err = f.AddNode(t.Context(), scope.System("admin"), "b", startNode(t, chembed.Options{}).DSN(), "ingest")
	require.ErrorContains(t, err, "--s3-region "+strictRegion)
	require.Error(t, open(PathStyle).bucket.putMarker(t.Context()))
}
