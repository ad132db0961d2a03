package server

import (
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// progressBytes is how much a client must send or read within the stall timeout. One byte would let it trickle for an hour.
const progressBytes = 64 << 10

var errStalled = apperr.Errorf(apperr.Exhausted, "TRANSFER_STALLED", "the transfer stopped or was too slow; check the network and try again")

// A stallClock adds up how long the server has waited for a client's next progressBytes. The server's own work does not count.
type stallClock struct {
	timeout, waited time.Duration
	received        int
}

func (c *stallClock) remaining() time.Duration { return c.timeout - c.waited }

func (c *stallClock) record(received int, waited time.Duration) {
	c.waited += waited
	if c.received += received; c.received >= progressBytes {
		c.received, c.waited = 0, 0
	}
}

// withStallTimeout ends a request whose client stops sending the body or reading the response. It ignores errors from setting
// deadlines, which fail only on a closed connection.
func withStallTimeout(timeout time.Duration, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		timed := &timedWriter{ResponseWriter: w, control: http.NewResponseController(w), timeout: timeout}
		if r.ContentLength != 0 {
			timed.body = &timedBody{ReadCloser: r.Body, control: timed.control, clock: stallClock{timeout: timeout}, http1: r.ProtoMajor == 1}
			r = r.WithContext(r.Context())
			r.Body = timed.body
		}
		defer timed.startDeadline() // for what is still buffered
		next.ServeHTTP(timed, r)
	})
}

type timedBody struct {
	io.ReadCloser
	control *http.ResponseController
	clock   stallClock
	http1   bool
	// err ended the body. After that, a read deadline on HTTP/1 would cancel the request.
	err error
}

func (b *timedBody) Read(p []byte) (n int, err error) {
	if b.err != nil {
		return 0, b.err
	}
	started := time.Now()
	_ = b.control.SetReadDeadline(started.Add(b.clock.remaining()))
	n, b.err = b.ReadCloser.Read(p)
	b.clock.record(n, time.Since(started))
	if !b.http1 { // an HTTP/2 deadline fires between reads too
		_ = b.control.SetReadDeadline(time.Time{})
	}
	if errors.Is(b.err, os.ErrDeadlineExceeded) {
		b.err = errStalled
	}
	return n, b.err
}

type timedWriter struct {
	http.ResponseWriter
	control *http.ResponseController
	timeout time.Duration
	body    *timedBody // nil if the request has none
}

func (w *timedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *timedWriter) WriteHeader(status int) {
	// To keep the connection, net/http would wait for the rest of the body before it answers.
	if w.body != nil && w.body.http1 && !errors.Is(w.body.err, io.EOF) && status >= http.StatusBadRequest {
		w.Header().Set("Connection", "close")
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *timedWriter) Write(p []byte) (written int, err error) {
	defer w.clearDeadline()
	for piece := range slices.Chunk(p, progressBytes) {
		w.startDeadline()
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w *timedWriter) Flush() {
	defer w.clearDeadline()
	w.startDeadline()
	_ = w.control.Flush() // a failure also cancels the request
}

func (w *timedWriter) startDeadline() { _ = w.control.SetWriteDeadline(time.Now().Add(w.timeout)) }

// clearDeadline lets a watch be silent while its job waits.
func (w *timedWriter) clearDeadline() { _ = w.control.SetWriteDeadline(time.Time{}) }
