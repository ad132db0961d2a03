package logging

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// logged calls write, and returns the log output after suppression. write runs on synctest's clock.
func logged(t *testing.T, write func(*slog.Logger)) string {
	var out strings.Builder
	text := slog.NewTextHandler(&out, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey || a.Key == slog.LevelKey {
			return slog.Attr{}
		}
		return a
	}})
	synctest.Test(t, func(*testing.T) { write(slog.New(SuppressRepeats(text))) })
	return out.String()
}

func TestOutageIsLoggedOncePerIntervalAndOtherErrorsAlways(t *testing.T) {
	down := func(name string, port int) error {
		return fmt.Errorf("read: %w", &apperr.Error{Kind: apperr.Unavailable, Message: name, Cause: fmt.Errorf("port %d", port)})
	}
	require.Equal(t, `msg=call job=1 error="read: s1: port 0"
msg=call error="read: s2: port 0"
msg=relay error="read: s1: port 0"
msg=call error=bug
msg=call error=bug
msg=call error="read: s1: port 100" repeats=99
`, logged(t, func(log *slog.Logger) {
		for port := range 100 {
			log.With("job", 1).Error("call", "error", down("s1", port))
			time.Sleep(repeatInterval / 100)
		}
		log.Error("call", "error", down("s2", 0))
		log.Error("relay", "error", down("s1", 0))
		log.Error("call", "error", errors.New("bug"))
		log.Error("call", "error", errors.New("bug"))
		log.Error("call", "error", down("s1", 100))
	}))
}

func TestRetryWarningIsLoggedOncePerIntervalAndSubject(t *testing.T) {
	require.Equal(t, `msg=retrying node=a error="attempt 0"
msg=retrying node=b error="attempt 0"
msg=moved
msg=moved
msg=retrying node=a error="attempt 3" repeats=2
`, logged(t, func(log *slog.Logger) {
		for attempt := range 3 {
			log.Warn("retrying", "node", "a", "error", fmt.Errorf("attempt %d", attempt))
		}
		log.Warn("retrying", "node", "b", "error", errors.New("attempt 0"))
		log.Warn("moved")
		log.Warn("moved")
		time.Sleep(repeatInterval)
		log.Warn("retrying", "node", "a", "error", errors.New("attempt 3"))
	}))
}
