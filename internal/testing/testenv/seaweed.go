//go:build unix

package testenv

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

var seaweedProgram = program{
	executable: "weed",
	versionArg: "version",
	accepts:    regexp.MustCompile(` 4\.(1[89]|[2-9]\d) `),
	needs:      "SeaweedFS 4.18 or later",
	conda:      "seaweedfs=4.18",
}

const bucketName, bucketRegion, bucketUser = "fitledger", "us-east-1", "fitledger"

// Storage converts to cluster.Storage, which this package cannot import.
type Storage struct{ URL, Region, AccessKeyID, SecretAccessKey string }

// A Bucket is an empty S3 bucket, on a private SeaweedFS.
type Bucket struct {
	*Server
	// Storage names a folder in it.
	Storage Storage
	Client  *minio.Client
	Name    string
}

// StartBucket starts SeaweedFS on loopback, installing it first if there is none. It ends with the test.
func StartBucket(tb testing.TB) *Bucket {
	tb.Helper()
	b, stop, err := startBucket(tb.Context())
	if stop != nil {
		tb.Cleanup(func() {
			if err := stop(); err != nil {
				tb.Error(err)
			}
		})
	}
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

func startBucket(ctx context.Context) (_ *Bucket, stop func() error, err error) {
	weed, err := seaweedProgram.find(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	transport, err := minio.DefaultTransport(false)
	if err != nil {
		return nil, nil, err
	}
	s, err := newServer(ctx, "seaweedfs", nil)
	if err != nil {
		return nil, nil, err
	}
	ports, err := freePorts(ctx, "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port", "s3.port.grpc")
	stop = func() error {
		transport.CloseIdleConnections()
		for _, port := range ports { // it puts these in /tmp, whatever it is told
			sockets, _ := filepath.Glob(fmt.Sprintf("/tmp/seaweedfs-*-grpc-%d.sock", port))
			for _, socket := range sockets {
				_ = os.Remove(socket)
			}
		}
		return s.Stop()
	}
	if err != nil {
		return nil, stop, err
	}
	s.quit = syscall.SIGKILL
	s.command = []string{
		weed, "server", "-dir=" + s.dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.raftHashicorp", "-master.electionTimeout=1s", "-master.volumeSizeLimitMB=256", "-volume.max=32",
		"-s3", "-s3.config=" + s.path("users.json"), "-s3.port.iceberg=0", "-s3.localSocket=" + s.path("s3"), "-filer.localSocket=" + s.path("filer"),
	}
	for flag, port := range ports {
		s.command = append(s.command, fmt.Sprintf("-%s=%d", flag, port))
	}

	// The key has characters that SQL and the driver's placeholders would trip over.
	host, secret := fmt.Sprint("127.0.0.1:", ports["s3.port"]), s.password+"/+'?$1"
	b := &Bucket{Server: s, Name: bucketName, Storage: Storage{
		URL: "http://" + host + "/" + bucketName + "/tests", Region: bucketRegion, AccessKeyID: bucketUser, SecretAccessKey: secret,
	}}
	b.Client, err = minio.New(host, &minio.Options{Creds: credentials.NewStaticV4(bucketUser, secret, ""), Region: bucketRegion, Transport: transport, MaxRetries: 1})
	if err != nil {
		return nil, stop, err
	}
	s.ready = b.prepare
	users := fmt.Sprintf(`{"identities": [{"name": %[1]q, "credentials": [{"accessKey": %[1]q, "secretKey": %q}], "actions": ["Admin"]}]}`, bucketUser, secret)
	_, err = s.create(ctx, map[string]string{"users.json": users}, weed, "version")
	return b, stop, err
}

// prepare makes the bucket, and stores an object twice: a fresh SeaweedFS stalls its second write for up to 20 seconds.
func (b *Bucket) prepare(ctx context.Context) error {
	made := b.Client.MakeBucket(ctx, b.Name, minio.MakeBucketOptions{})
	for range 2 {
		if _, err := b.Client.PutObject(ctx, b.Name, "ready", strings.NewReader("1"), 1, minio.PutObjectOptions{}); err != nil {
			return errors.Join(made, err)
		}
	}
	return b.Client.RemoveObject(ctx, b.Name, "ready", minio.RemoveObjectOptions{})
}

// Objects returns the size of each object whose key starts so.
func (b *Bucket) Objects(tb testing.TB, prefix string) map[string]int64 {
	tb.Helper()
	sizes := map[string]int64{}
	for object := range b.Client.ListObjectsIter(tb.Context(), b.Name, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		if object.Err != nil {
			tb.Errorf("list the bucket: %v", object.Err)
			break
		}
		sizes[object.Key] = object.Size
	}
	return sizes
}

func freePorts(ctx context.Context, names ...string) (map[string]int, error) {
	ports := map[string]int{}
	for _, name := range names {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() // only at the end, so that they differ
		ports[name] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports, nil
}
