package cluster

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fitledger/fitledger/analytics"
)

// failureMemory is how long a node is tried last for reports, after it has failed to answer one.
const failureMemory = 30 * time.Second

// nodeClient is this server's client of one node.
type nodeClient struct {
	*analytics.Node
	lastFailure atomic.Pointer[time.Time]
}

func (c *nodeClient) failedRecently() bool {
	failed := c.lastFailure.Load()
	return failed != nil && time.Since(*failed) < failureMemory
}

// clientCache keeps one client for each node, and opens it on first use.
type clientCache struct {
	bucket analytics.Bucket

	mu    sync.Mutex
	byDSN map[string]*nodeClient
}

func (c *clientCache) get(n node) (*nodeClient, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if client := c.byDSN[n.dsn]; client != nil {
		return client, nil
	}
	opened, err := analytics.OpenNode(n.dsn, c.bucket)
	if err != nil {
		return nil, err
	}
	c.byDSN[n.dsn] = &nodeClient{Node: opened}
	return c.byDSN[n.dsn], nil
}

// closeExcept closes the client of every node that is not in nodes.
func (c *clientCache) closeExcept(nodes []node) (err error) {
	var unused []*nodeClient
	c.mu.Lock()
	for dsn, client := range c.byDSN {
		if !slices.ContainsFunc(nodes, func(n node) bool { return n.dsn == dsn }) {
			unused = append(unused, client)
			delete(c.byDSN, dsn)
		}
	}
	c.mu.Unlock()
	for _, client := range unused {
		err = errors.Join(err, client.Close())
	}
	return err
}
