package cluster

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/fitledger/fitledger/analytics"
)

// The names in a deployment's folder. They are part of the storage format.
const (
	shardsFolder    = "shards/"
	snapshotsFolder = "snapshots/"
	// markerFile is the object that a node reads to prove that it uses the same bucket as the servers.
	markerFile = "marker"
)

const (
	bucketTimeout = 30 * time.Second
	bucketTries   = 3
)

// bucket is a deployment's folder in the S3 bucket. Servers list and delete objects there, and write the marker. Only
// nodes read and write the data.
type bucket struct {
	storage   Storage
	client    *minio.Client
	transport *http.Transport
	// endpoint is the URL of the bucket, and folder is the start of every key. Both end in a slash.
	name, endpoint, folder string
}

func openBucket(storage Storage, deployment string) (*bucket, error) {
	address, err := url.Parse(storage.URL)
	if err != nil {
		return nil, err
	}
	name, root, _ := strings.Cut(strings.Trim(address.Path, "/"), "/")
	b := &bucket{
		storage: storage, name: name,
		endpoint: fmt.Sprintf("%s://%s/%s/", address.Scheme, address.Host, name), folder: path.Join(root, deployment) + "/",
	}
	lookup := minio.BucketLookupPath
	if storage.Addressing == VirtualHostedStyle {
		lookup, b.endpoint = minio.BucketLookupDNS, fmt.Sprintf("%s://%s.%s/", address.Scheme, name, address.Host)
	}
	secure := address.Scheme == "https"
	if b.transport, err = minio.DefaultTransport(secure); err != nil {
		return nil, err
	}
	b.client, err = minio.New(address.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(storage.AccessKeyID, storage.SecretAccessKey, ""),
		Secure: secure, Region: storage.Region, BucketLookup: lookup, Transport: b.transport, MaxRetries: bucketTries,
	})
	return b, err
}

func (b *bucket) close() { b.transport.CloseIdleConnections() }

func (b *bucket) prefixKey(prefix string) string { return b.folder + shardsFolder + prefix + "/" }

func (b *bucket) snapshotKey(file string) string { return b.folder + snapshotsFolder + file }

func (b *bucket) prefixURL(prefix string) string { return b.endpoint + b.prefixKey(prefix) }

func (b *bucket) markerURL() string { return b.endpoint + b.folder + markerFile }

// forNodes returns what a node needs in order to use the bucket.
func (b *bucket) forNodes() analytics.Bucket {
	return analytics.Bucket{
		Region: b.storage.Region, AccessKeyID: b.storage.AccessKeyID, SecretAccessKey: b.storage.SecretAccessKey,
		SnapshotsURL: b.endpoint + b.snapshotKey(""), VirtualHosted: b.storage.Addressing == VirtualHostedStyle,
	}
}

// call runs a request with a timeout, and reports any failure as an outage.
func (b *bucket) call(ctx context.Context, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, bucketTimeout)
	defer cancel()
	if err := request(ctx); err != nil {
		return unavailable(err, "the cluster's bucket is unavailable")
	}
	return nil
}

func (b *bucket) putMarker(ctx context.Context) error {
	const text = "Fitledger's analytics cluster keeps its data here.\n"
	return b.call(ctx, func(ctx context.Context) error {
		_, err := b.client.PutObject(ctx, b.name, b.folder+markerFile, strings.NewReader(text), int64(len(text)), minio.PutObjectOptions{})
		return err
	})
}

// isMissing reports whether the bucket answers that an object does not exist. It is false if the bucket does not answer.
func (b *bucket) isMissing(ctx context.Context, key string) bool {
	_, err := b.client.StatObject(ctx, b.name, key, minio.StatObjectOptions{})
	return minio.ToErrorResponse(err).Code == minio.NoSuchKey
}

// list returns the names of the files and folders that are directly in one of the deployment's folders.
func (b *bucket) list(ctx context.Context, folder string) (names []string, err error) {
	err = b.call(ctx, func(ctx context.Context) error {
		for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.folder + folder}) {
			if object.Err != nil {
				return object.Err
			}
			names = append(names, path.Base(object.Key))
		}
		return ctx.Err()
	})
	return names, err
}

// removeAll deletes every object whose key begins with start. If it times out, the next call deletes the rest.
func (b *bucket) removeAll(ctx context.Context, start string) (removed int, err error) {
	var objects []minio.ObjectInfo
	err = b.call(ctx, func(ctx context.Context) error {
		for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: start, Recursive: true}) {
			if object.Err != nil {
				return object.Err
			}
			objects = append(objects, object)
		}
		results, err := b.client.RemoveObjectsWithIter(ctx, b.name, slices.Values(objects), minio.RemoveObjectsOptions{})
		if err != nil {
			return err
		}
		for result := range results {
			if result.Err != nil {
				return result.Err
			}
		}
		return ctx.Err()
	})
	return len(objects), err
}
