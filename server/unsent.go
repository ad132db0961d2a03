package server

import (
	"runtime"
	"sync"

	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// gRPC queues a response and lets its call end, so a client that reads nothing could pile responses up without limit. This
// file counts each one for its caller until gRPC frees it. A response is never refused, because its call may have changed
// something. The caller's next requests are refused instead.

// A countedResponse is a response whose encoded bytes count against a pool.
type countedResponse struct {
	message any
	memory  *pool
	who     holder
}

// counted returns what to give gRPC in place of a response.
func (c *claim) counted(response any) any {
	if c.memory == nil {
		return response
	}
	return countedResponse{response, c.memory, c.who}
}

// countingCodec is the protobuf codec, and also encodes a countedResponse.
type countingCodec struct{ encoding.CodecV2 }

var wireCodec = countingCodec{encoding.GetCodecV2(protocodec.Name)}

// responseBuffers has a size for each power of two. gRPC's default pool would give a download's chunk a whole MiB.
var responseBuffers, _ = mem.NewBinaryTieredBufferPool(11, 12, 13, 14, 15, 16, 17, 18, 19, 20) // only an exponent beyond the word size fails

func (c countingCodec) Marshal(v any) (mem.BufferSlice, error) {
	response, isCounted := v.(countedResponse)
	if isCounted {
		v = response.message
	}
	message, _ := v.(proto.Message)
	length := proto.Size(message)
	if mem.IsBelowBufferPoolingThreshold(length) { // gRPC does not say when it has sent such a small buffer
		return c.CodecV2.Marshal(v)
	}
	data := responseBuffers.Get(length)
	if _, err := (proto.MarshalOptions{UseCachedSize: true}).MarshalAppend((*data)[:0], message); err != nil {
		return nil, err
	}
	if !isCounted {
		return mem.BufferSlice{mem.NewBuffer(data, responseBuffers)}, nil
	}
	owner := &unsentBuffer{BufferPool: responseBuffers, release: sync.OnceFunc(response.memory.overdraw(response.who, int64(length)))}
	// When a connection breaks, gRPC may leave its buffers to the garbage collector.
	owner.cleanup = runtime.AddCleanup(owner, func(release func()) { release() }, owner.release)
	return mem.BufferSlice{mem.NewBuffer(data, owner)}, nil
}

// An unsentBuffer poses as the pool of one buffer, to learn when gRPC is done with it.
type unsentBuffer struct {
	mem.BufferPool
	release func()
	cleanup runtime.Cleanup
}

func (b *unsentBuffer) Put(data *[]byte) {
	b.cleanup.Stop()
	b.BufferPool.Put(data)
	b.release()
}
