// Package upload sends a file over a client-streaming RPC. The first message has the options, and each later message
// has a chunk of the file.
package upload

import (
	"errors"
	"io"

	"google.golang.org/grpc"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const chunkBytes = 64 << 10

// Send sends the first message and then the file, and returns the RPC's response. wrap puts a chunk in a message.
// After an error the caller must cancel the stream's context, so that the server discards the partial file.
func Send[Request, Response any](
	stream grpc.ClientStreamingClient[Request, Response], first *Request, file io.Reader, wrap func(chunk []byte) *Request,
) (*Response, error) {
	err := stream.Send(first)
	for err == nil {
		chunk, readErr := io.ReadAll(io.LimitReader(file, chunkBytes))
		if readErr != nil {
			return nil, readErr
		}
		if len(chunk) == 0 {
			break
		}
		err = stream.Send(wrap(chunk))
	}
	// io.EOF means that the server ended the call early. CloseAndRecv returns the reason.
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return stream.CloseAndRecv()
}

type message[Options any] interface {
	GetOptions() *Options
	GetChunk() []byte
}

// Receive returns the options from a stream's first message, and a reader of the file that follows.
func Receive[Options any, Message message[Options]](receive func() (Message, error)) (*Options, io.Reader, error) {
	first, err := receive()
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	if first.GetOptions() == nil {
		return nil, nil, apperr.InvalidField("options", "must be the first message")
	}
	return first.GetOptions(), &chunkReader{next: func() ([]byte, error) {
		later, err := receive()
		if later.GetOptions() != nil {
			return nil, apperr.InvalidField("options", "must be sent only once")
		}
		return later.GetChunk(), err
	}}, nil
}

type chunkReader struct {
	next   func() ([]byte, error)
	unread []byte
}

func (r *chunkReader) Read(p []byte) (n int, err error) {
	for len(r.unread) == 0 && err == nil {
		r.unread, err = r.next()
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, err
}

// TooLarge returns the error for a file of more than maxBytes.
func TooLarge(maxBytes int64) error {
	return apperr.Errorf(apperr.Exhausted, "FILE_TOO_LARGE", "the file is larger than the limit of %d MiB: split it", maxBytes>>20)
}

// Limit returns a reader that fails with TooLarge once the file exceeds maxBytes.
func Limit(file io.Reader, maxBytes int64) io.Reader {
	return &limitedReader{file: file, maxBytes: maxBytes}
}

type limitedReader struct {
	file           io.Reader
	read, maxBytes int64
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	if r.read += int64(n); r.read > r.maxBytes {
		return 0, TooLarge(r.maxBytes)
	}
	return n, err
}
