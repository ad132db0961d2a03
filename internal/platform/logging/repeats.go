// Package logging suppresses repeated log records, so that an outage does not flood the log.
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
	trackedKeys    = 1000
)

// SuppressRepeats returns a handler that writes a repeated record once in each interval, with a count of
// the repeats that it left out. It treats two kinds of record as repeats, and writes all others:
//   - records that have the same message, and an error of kind Unavailable with the same message;
//   - warnings that have an error and are otherwise identical, such as the warnings of a retry loop.
func SuppressRepeats(next slog.Handler) slog.Handler {
	byKey, _ := simplelru.NewLRU[repeatKey, occurrences](trackedKeys, nil) // only a size below 1 fails
	return handler{next, &history{byKey: byKey}}
}

// repeatKey is equal for records that repeat each other. It omits an error's cause, whose text varies between
// connections.
type repeatKey struct{ message, subject string }

// repeatKeyOf returns a record's key. suppressible is false for a record that must always be written.
func repeatKeyOf(record slog.Record) (key repeatKey, suppressible bool) {
	var otherAttrs strings.Builder
	for attr := range record.Attrs {
		err, isError := attr.Value.Any().(error)
		if outage, ok := errors.AsType[*apperr.Error](err); ok && outage.Kind == apperr.Unavailable {
			return repeatKey{record.Message, outage.Message}, true
		}
		if isError {
			suppressible = record.Level == slog.LevelWarn
		} else {
			otherAttrs.WriteString(attr.String() + " ")
		}
	}
	return repeatKey{record.Message, otherAttrs.String()}, suppressible
}

type occurrences struct {
	lastWritten time.Time
	suppressed  int
}

type history struct {
	mu    sync.Mutex
	byKey *simplelru.LRU[repeatKey, occurrences]
}

// count records one occurrence. It reports whether to write it, and how many were suppressed before it.
func (h *history) count(key repeatKey, now time.Time) (suppressed int, write bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	last, seen := h.byKey.Get(key)
	if seen && now.Sub(last.lastWritten) < repeatInterval {
		h.byKey.Add(key, occurrences{last.lastWritten, last.suppressed + 1})
		return 0, false
	}
	h.byKey.Add(key, occurrences{lastWritten: now})
	return last.suppressed, true
}

type handler struct {
	slog.Handler
	history *history
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	if key, suppressible := repeatKeyOf(record); suppressible {
		suppressed, write := h.history.count(key, record.Time)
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
