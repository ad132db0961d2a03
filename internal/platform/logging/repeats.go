// Package logging keeps an outage, which fails every call and every retry alike, from flooding the log.
package logging

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	interval     = 30 * time.Second
	trackedLines = 1000
)

// SuppressRepeats returns a handler that passes on one record in each interval of those with the same message and the same
// error of kind apperr.Unavailable, and says in it how many it has left out. Other records all pass.
func SuppressRepeats(next slog.Handler) slog.Handler {
	lines, _ := simplelru.NewLRU[line, tally](trackedLines, nil) // only a size below 1 fails
	return handler{next, &history{lines: lines}}
}

// line leaves out the error's cause, whose text varies from one connection to the next.
type line struct{ message, outage string }

type tally struct {
	written time.Time
	repeats int
}

type history struct {
	mu    sync.Mutex
	lines *simplelru.LRU[line, tally]
}

func (h *history) admit(l line, now time.Time) (repeats int, due bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	last, seen := h.lines.Get(l)
	if seen && now.Sub(last.written) < interval {
		h.lines.Add(l, tally{last.written, last.repeats + 1})
		return 0, false
	}
	h.lines.Add(l, tally{written: now})
	return last.repeats, true
}

type handler struct {
	slog.Handler
	history *history
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	if outage := outageIn(record); outage != nil {
		repeats, due := h.history.admit(line{record.Message, outage.Message}, record.Time)
		if !due {
			return nil
		}
		if repeats > 0 {
			record = record.Clone()
			record.AddAttrs(slog.Int("repeats", repeats))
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

func outageIn(record slog.Record) *apperr.Error {
	for attr := range record.Attrs {
		err, _ := attr.Value.Any().(error)
		if e, ok := errors.AsType[*apperr.Error](err); ok && e.Kind == apperr.Unavailable {
			return e
		}
	}
	return nil
}
