//go:build unix

package testenv

import (
	"context"
	"errors"
	"fmt"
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
	executable:     "weed",
	versionArg:     "version",
	versionPattern: regexp.MustCompile(` 4\.(1[89]|[2-9]\d) `),
	requirement:    "SeaweedFS 4.18 or later",
	condaPackage:   "seaweedfs=4.18",
}

const bucketName, bucketRegion, bucketUser = "fitledger", "us-east-1", "fitledger"

// Storage has the same fields as cluster.Storage, so that a test can convert it. Importing package cluster here would
// cause an import cycle.
type Storage struct{ URL, Region, Addressing, AccessKeyID, SecretAccessKey string }

// A Bucket is an empty S3 bucket, on a private SeaweedFS.
type Bucket struct {
	*Server
	// Storage is the location of a folder in the bucket, with the credentials for it.
	Storage Storage
	Client  *minio.Client
	Name    string
}

// StartBucket starts SeaweedFS on loopback, and stops it when the test ends. It installs SeaweedFS first if necessary.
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
	ports := map[string]int{} // by the name of the flag
	stop = func() error {
		transport.CloseIdleConnections()
		for _, port := range ports { // SeaweedFS always creates these sockets in /tmp
			sockets, _ := filepath.Glob(fmt.Sprintf("/tmp/seaweedfs-*-grpc-%d.sock", port))
			for _, socket := range sockets {
				_ = os.Remove(socket)
			}
		}
		return s.Stop()
	}
	for _, flag := range []string{
		"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port", "s3.port.grpc",
	} {
		if ports[flag], err = s.reservePort(ctx); err != nil {
			return nil, stop, err
		}
	}
	s.stopSignal = syscall.SIGKILL
	s.command = []string{
		weed, "server", "-dir=" + s.dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.raftHashicorp", "-master.electionTimeout=1s", "-master.volumeSizeLimitMB=256", "-volume.max=32",
		"-s3", "-s3.config=" + s.path("users.json"), "-s3.port.iceberg=0", "-s3.localSocket=" + s.path("s3"), "-filer.localSocket=" + s.path("filer"),
	}
	for flag, port := range ports {
		s.command = append(s.command, fmt.Sprintf("-%s=%d", flag, port))
	}

	// The secret key includes characters that are special in SQL and in the driver's placeholders, to test quoting.
	host, secret := fmt.Sprint("127.0.0.1:", ports["s3.port"]), s.password+"/+'?$1"
	b := &Bucket{Server: s, Name: bucketName, Storage: Storage{
		URL: "http://" + host + "/" + bucketName + "/tests", Region: bucketRegion, Addressing: "path", AccessKeyID: bucketUser, SecretAccessKey: secret,
	}}
	b.Client, err = minio.New(host, &minio.Options{Creds: credentials.NewStaticV4(bucketUser, secret, ""), Region: bucketRegion, Transport: transport, MaxRetries: 1})
	if err != nil {
		return nil, stop, err
	}
	s.checkReady = b.prepare
	users := fmt.Sprintf(`{"identities": [{"name": %[1]q, "credentials": [{"accessKey": %[1]q, "secretKey": %q}], "actions": ["Admin"]}]}`, bucketUser, secret)
	_, err = s.create(ctx, map[string]string{"users.json": users}, weed, "version")
	return b, stop, err
}

// prepare creates the bucket and stores an object twice. A new SeaweedFS can stall its second write for up to 20
// seconds, and that must not happen during a test.
func (b *Bucket) prepare(ctx context.Context) error {
	createErr := b.Client.MakeBucket(ctx, b.Name, minio.MakeBucketOptions{})
	for range 2 {
		if _, err := b.Client.PutObject(ctx, b.Name, "ready", strings.NewReader("1"), 1, minio.PutObjectOptions{}); err != nil {
			return errors.Join(createErr, err)
		}
	}
	return b.Client.RemoveObject(ctx, b.Name, "ready", minio.RemoveObjectOptions{})
}

// Objects returns the size of each object whose key starts with prefix.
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
