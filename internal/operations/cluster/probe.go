package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/fitledger/fitledger/analytics"
)

const maxProblemBytes = 300

// probe checks that a node can read the bucket, and returns the id of the node's disk.
func (c *Cluster) probe(ctx context.Context, client *analytics.Node, name string) (disk string, err error) {
	if err := client.CheckRead(ctx, c.bucket.markerURL()); err != nil {
		if region := c.options.Storage.Region; region != defaultRegion && analytics.IsS3Error(err) {
			return "", fmt.Errorf("it cannot read the bucket; was it started with --s3-region %s? %s", region, c.problemText(err))
		}
		return "", err
	}
	return c.identify(ctx, client, name)
}

// identify checks that a node belongs to this deployment under the given name, and returns the id of its disk.
// A node with an empty disk gets a new label. The label is a stored format: the deployment, the node's name
// and a random disk id, separated by spaces.
func (c *Cluster) identify(ctx context.Context, client *analytics.Node, name string) (disk string, err error) {
	label, err := client.Claim(ctx, strings.Join([]string{c.catalog.Deployment(), name, rand.Text()}, " "))
	switch fields := strings.Fields(label); {
	case err != nil:
		return "", err
	case len(fields) != 3 || fields[0] != c.catalog.Deployment():
		return "", errors.New("it belongs to another deployment; remove it there, and start it with an empty disk")
	case fields[1] != name:
		return "", fmt.Errorf("it joined as %s; use that name, or remove that node and start it with an empty disk", fields[1])
	default:
		return fields[2], nil
	}
}

// problemText describes a failure for an operator, without the bucket's secret key.
func (c *Cluster) problemText(err error) string {
	if errors.Is(err, context.DeadlineExceeded) && !analytics.IsServerError(err) {
		return "it does not answer in time"
	}
	text := c.bucket.forNodes().ErrorText(rootCause(err))
	return strings.ToValidUTF8(text[:min(len(text), maxProblemBytes)], "")
}
