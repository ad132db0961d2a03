package server

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// wireStream is the part of grpc-go's transport stream that its own parser reads from. The library has no hook between a
// message's length and its bytes, so the server reads messages itself. grpc-go does not promise these methods, and every
// call in this package's tests fails if they change.
type wireStream interface {
	ReadMessageHeader(header []byte) error
	Read(n int) (mem.BufferSlice, error)
	RecvCompress() string
}

// An interrupter ends the reads from one stream.
type interrupter struct {
	interrupt context.CancelCauseFunc
	// cause returns why reads have ended, or nil.
	cause func() error
}

type interrupterKey struct{}

// makeInterruptible is gRPC's tap handle. A read from a stream waits on the context that the handle returns, and on no later one.
func makeInterruptible(ctx context.Context, _ *tap.Info) (context.Context, error) {
	ctx, interrupt := context.WithCancelCause(ctx)
	return context.WithValue(ctx, interrupterKey{}, &interrupter{interrupt, func() error { return context.Cause(ctx) }}), nil
}

// A receiver reads a call's requests. It refuses one that is too large before reading it, counts the bytes as they arrive,
// and gives up on a client that stalls.
type receiver struct {
	*interrupter
	wire     wireStream
	claim    *claim
	maxBytes int
	clock    stallClock
}

func newReceiver(ctx context.Context, held *claim, maxBytes int, stallTimeout time.Duration) (*receiver, error) {
	wire, isWire := grpc.ServerTransportStreamFromContext(ctx).(wireStream)
	reads, isTapped := ctx.Value(interrupterKey{}).(*interrupter)
	if !isWire || !isTapped {
		return nil, errors.New("this version of gRPC does not let the server read a stream")
	}
	return &receiver{interrupter: reads, wire: wire, claim: held, maxBytes: maxBytes, clock: stallClock{timeout: stallTimeout}}, nil
}

// receive reads the next request, whose bytes replace the last one's in the claim. It returns io.EOF at the end of a client's
// stream. If only is set, the call must have exactly one request.
func (r *receiver) receive(ctx context.Context, request any, only bool) error {
	r.claim.releaseBytes()
	stall := time.AfterFunc(r.clock.remaining(), func() { r.interrupt(errStalled) })
	defer stall.Stop()
	defer context.AfterFunc(ctx, func() { r.interrupt(context.Cause(ctx)) })()

	err := r.readMessage(request, stall)
	if only && err == nil {
		if err = r.wire.ReadMessageHeader(make([]byte, 1)); errors.Is(err, io.EOF) {
			return nil
		}
	}
	switch {
	case r.cause() != nil:
		return r.cause()
	case errors.Is(err, io.ErrUnexpectedEOF), only && (err == nil || errors.Is(err, io.EOF)):
		return malformed("the body did not arrive whole")
	}
	return err
}

// readMessage reads gRPC's framing: a byte that says whether the message is compressed, four bytes of length, and the message.
func (r *receiver) readMessage(request any, stall *time.Timer) error {
	started := time.Now()
	var header [5]byte
	if err := r.wire.ReadMessageHeader(header[:]); err != nil {
		return err
	}
	length := int64(binary.BigEndian.Uint32(header[1:]))
	if length > int64(r.maxBytes) {
		return tooLarge(int64(r.maxBytes))
	}
	var data mem.BufferSlice
	defer func() { data.Free() }()
	for left := int(length); ; {
		n := min(left, progressBytes)
		if err := r.claim.takeBytes(max(n, 1)); err != nil { // an overdrawn caller's empty request is refused too
			return err
		}
		piece, err := r.wire.Read(n)
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		} else if err != nil {
			return err
		}
		data = append(data, piece...)
		r.clock.record(n, time.Since(started))
		if left -= n; left == 0 {
			return r.decode(data, header[0] != 0, request)
		}
		started = time.Now()
		stall.Reset(r.clock.remaining())
	}
}

func (r *receiver) decode(data mem.BufferSlice, compressed bool, request any) error {
	if compressed {
		plain, err := r.decompress(data)
		if err != nil {
			return err
		}
		data = mem.BufferSlice{mem.SliceBuffer(plain)}
	}
	if err := wireCodec.Unmarshal(data, request); err != nil {
		return status.Errorf(codes.Internal, "grpc: failed to unmarshal the received message: %v", err)
	}
	return nil
}

func (r *receiver) decompress(data mem.BufferSlice) ([]byte, error) {
	compressor := encoding.GetCompressor(r.wire.RecvCompress())
	if compressor == nil {
		return nil, status.Error(codes.Internal, "grpc: compressed flag set with identity or empty encoding")
	}
	reader, err := compressor.Decompress(bytes.NewReader(data.Materialize()))
	var plain []byte
	if err == nil {
		plain, err = io.ReadAll(claimingReader{io.LimitReader(reader, int64(r.maxBytes)+1), r.claim})
	}
	switch {
	case len(plain) > r.maxBytes:
		return nil, tooLarge(int64(r.maxBytes))
	case err != nil && !apperr.IsKind(err, apperr.Exhausted):
		return nil, status.Errorf(codes.Internal, "grpc: failed to decompress the received message: %v", err)
	}
	return plain, err
}

// A claimingReader adds what it reads to a claim.
type claimingReader struct {
	io.Reader
	claim *claim
}

func (r claimingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return n, apperr.First(r.claim.takeBytes(n), err)
}

func tooLarge(limit int64) error {
	return apperr.Errorf(apperr.Exhausted, reasonTooLarge, "the body is larger than %d bytes", limit)
}
