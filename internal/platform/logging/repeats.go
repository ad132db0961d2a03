// Package logging keeps a lasting fault, which fails every call or every retry alike, from flooding the log.
package logging

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	repeatInterval = 30 * time.Second
	trackedFaults  = 1000
)

// SuppressRepeats returns a handler that writes a repeated record once in each interval, with a count of
// the repeats that it left out. It treats two kinds of record as repeats, and writes all others:
//   - records with the same message about the same outage, which is an error of kind Unavailable;
//   - warnings that carry an error, as retry loops log them, and are the same apart from that error.
func SuppressRepeats(next slog.Handler) slog.Handler {
	faults, _ := simplelru.NewLRU[fault, occurrences](trackedFaults, nil) // only a size below 1 fails
	return handler{next, &history{faults: faults}}
}

// fault identifies the records that repeat each other. It leaves out an error's cause, whose text
// varies from one connection to the next.
type fault struct{ message, subject string }

// faultOf reports false for a record that is always written.
func faultOf(record slog.Record) (f fault, suppressible bool) {
	var others strings.Builder
	for attr := range record.Attrs {
		err, isError := attr.Value.Any().(error)
		if outage, ok := errors.AsType[*apperr.Error](err); ok && outage.Kind == apperr.Unavailable {
			return fault{record.Message, outage.Message}, true
		}
		if isError {
			suppressible = record.Level == slog.LevelWarn
		} else {
			others.WriteString(attr.String() + " ")
		}
	}
	return fault{record.Message, others.String()}, suppressible
}

type occurrences struct {
	lastWritten time.Time
	suppressed  int
}

type history struct {
	mu     sync.Mutex
	faults *simplelru.LRU[fault, occurrences]
}

// count records one occurrence. It reports whether to write it, and how many were suppressed before it.
func (h *history) count(f fault, now time.Time) (suppressed int, write bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	last, seen := h.faults.Get(f)
	if seen && now.Sub(last.lastWritten) < repeatInterval {
		h.faults.Add(f, occurrences{last.lastWritten, last.suppressed + 1})
		return 0, false
	}
	h.faults.Add(f, occurrences{lastWritten: now})
	return last.suppressed, true
}

type handler struct {
	slog.Handler
	history *history
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	if f, suppressible := faultOf(record); suppressible {
		suppressed, write := h.history.count(f, record.Time)
		if !write {
			return nil
		}
		if suppressed > 0 {
			record = record.Clone()
			record.AddAttrs(slog.Int("repeats", suppressed))
		}
	}
	return h.Handler.Handle(ctx, record)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs), h.history}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.history}
}
