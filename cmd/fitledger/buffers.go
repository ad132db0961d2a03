package main

import (
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

// gRPC zeroes a whole pooled buffer for each message. Its default pool has no size between 32 KiB and 1 MiB, and a
// page of results falls in that range, so this adds those sizes. gRPC allows the pool to be replaced only during init.
func init() {
	pool, err := mem.NewBinaryTieredBufferPool(8, 12, 14, 15, 16, 17, 18, 19, 20)
	if err != nil {
		panic(err)
	}
	experimental.SetDefaultBufferPool(pool)
}
