package proctest

import (
	"bytes"
	"slices"
	"sync/atomic"
)

// A trap springs once, on the first connection that sends its marker. Markers are looked for in the
// bytes on the wire, so the DSN must not turn on TLS or compression.
type trap struct {
	marker   []byte
	atCommit bool // not at the marker, but at the COMMIT that follows it
	spring   func(*watch) (passes bool)
}

// LoseCommitAnswer lets the next transaction that sends marker commit, and drops its connection in
// place of the answer. The empty marker matches any. The channel closes when that has happened.
func (p *Proxy) LoseCommitAnswer(marker string) <-chan struct{} {
	done := make(chan struct{})
	p.set(&trap{marker: []byte(marker), atCommit: true, spring: func(w *watch) bool {
		w.loseAnswer.Store(&done)
		return true
	}})
	return done
}

// LoseCommit drops the connection of the next transaction that sends marker, in place of its COMMIT.
func (p *Proxy) LoseCommit(marker string) <-chan struct{} {
	done := make(chan struct{})
	p.set(&trap{marker: []byte(marker), atCommit: true, spring: func(*watch) bool {
		close(done)
		return false
	}})
	return done
}

// Before calls act when a client next sends marker, and holds those bytes back until act returns.
// The channel closes then.
func (p *Proxy) Before(marker string, act func()) <-chan struct{} { return p.hold(marker, false, act) }

// BeforeCommit is Before for the COMMIT of the next transaction that sends marker, when it holds all its locks.
func (p *Proxy) BeforeCommit(marker string, act func()) <-chan struct{} {
	return p.hold(marker, true, act)
}

func (p *Proxy) hold(marker string, atCommit bool, act func()) <-chan struct{} {
	done := make(chan struct{})
	p.set(&trap{marker: []byte(marker), atCommit: atCommit, spring: func(*watch) bool {
		act()
		close(done)
		return true
	}})
	return done
}

func (p *Proxy) set(t *trap) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traps = append(p.traps, t)
}

// A watch follows one connection for its proxy's traps.
type watch struct {
	proxy      *Proxy
	marked     []*trap // by the open transaction
	loseAnswer atomic.Pointer[chan struct{}]
}

func (w *watch) sent(data []byte) (passes bool) {
	t := w.sprung(data)
	return t == nil || t.spring(w)
}

func (w *watch) sprung(data []byte) *trap {
	p := w.proxy
	p.mu.Lock()
	defer p.mu.Unlock()
	commit := isStatement(data, "COMMIT")
	if commit || isStatement(data, "ROLLBACK") {
		defer func() { w.marked = nil }()
	}
	for i, t := range p.traps {
		if bytes.Contains(data, t.marker) && !slices.Contains(w.marked, t) {
			w.marked = append(w.marked, t)
		}
		if slices.Contains(w.marked, t) && (commit || !t.atCommit) {
			p.traps = slices.Delete(p.traps, i, i+1)
			return t
		}
	}
	return nil
}

func (w *watch) answered([]byte) (passes bool) {
	done := w.loseAnswer.Swap(nil)
	if done != nil {
		close(*done)
	}
	return done == nil
}

// isStatement tells whether data is a one-word query. MySQL and PostgreSQL both put five bytes before it.
func isStatement(data []byte, word string) bool {
	const header = 5
	return len(data) > header && bytes.EqualFold(bytes.Trim(data[header:], "\x00\x01"), []byte(word))
}
