package server

import (
	"context"
	"runtime"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// gRPC queues a response and lets its call end, so a client that reads nothing could pile responses up without limit. This
// file counts each one for its caller until gRPC frees it. A response is never refused, because its call may have changed
// something. The caller's next requests are refused instead.

// minUnsentBytes is about what the smallest buffer and its stream take.
const minUnsentBytes = 4 << 10

// A countedResponse is a response that counts against a limit while gRPC has it.
type countedResponse struct {
	message any
	hold    func(bytes int) (release func())
}

// counted returns what to give gRPC in place of a response.
func (c *claim) counted(response any) any {
	if c.holdUnsent == nil {
		return response
	}
	return countedResponse{response, c.holdUnsent}
}

// countBytes makes a gRPC call's requests and unsent responses count against a pool.
func (c *claim) countBytes(memory *pool) {
	who := c.who
	c.memory, c.holdUnsent = memory, func(bytes int) func() { return memory.overdraw(who, int64(max(bytes, minUnsentBytes))) }
}

// limitCompression lets gRPC compress a call's responses only while there is room for what it may leave unsent. gRPC sends a
// compressed copy, and only the garbage collector can tell when it is done with that. A refusal on so late a count would be
// wrong, so the call is answered uncompressed instead, which is counted exactly.
func (in *interceptor) limitCompression(ctx context.Context, requests *receiver, unsentBytes func() int) error {
	if name := requests.wire.RecvCompress(); name == "" || name == encoding.Identity {
		return nil
	}
	room, group, size := in.pools.compressedBytes, requests.claim.who.group, int64(max(unsentBytes(), minUnsentBytes))
	if room.Acquire(group, size) != nil {
		return grpc.SetSendCompressor(ctx, encoding.Identity)
	}
	// The stream's context has the interrupter, and gRPC keeps the stream until it has sent everything.
	runtime.AddCleanup(requests.interrupter, func(size int64) { room.Release(group, size) }, size)
	return nil
}

// sizeOf puts off measuring a response, because most are not compressed.
func sizeOf(response any) func() int {
	message, _ := response.(proto.Message)
	return func() int { return proto.Size(message) }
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
	if !isCounted && mem.IsBelowBufferPoolingThreshold(length) {
		return c.CodecV2.Marshal(v)
	}
	// gRPC returns only a buffer of over 1 KiB to its pool. The smallest here has 2 KiB, but Get(0) would not use it.
	data := responseBuffers.Get(max(length, 1))
	*data = (*data)[:length]
	if _, err := (proto.MarshalOptions{UseCachedSize: true}).MarshalAppend((*data)[:0], message); err != nil {
		return nil, err
	}
	if !isCounted {
		return mem.BufferSlice{mem.NewBuffer(data, responseBuffers)}, nil
	}
	owner := &unsentBuffer{BufferPool: responseBuffers, release: sync.OnceFunc(response.hold(length))}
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
