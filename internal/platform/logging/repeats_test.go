package logging

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestAnOutageIsLoggedOnceInEachIntervalAndNothingElseIsLost(t *testing.T) {
	var out strings.Builder
	handler := SuppressRepeats(slog.NewTextHandler(&out, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey || a.Key == slog.LevelKey {
			return slog.Attr{}
		}
		return a
	}}))
	start := time.Now()
	log := func(after time.Duration, message string, err error) {
		record := slog.NewRecord(start.Add(after), slog.LevelError, message, 0)
		record.Add("error", err)
		require.NoError(t, handler.WithAttrs([]slog.Attr{slog.Int("job", 1)}).Handle(t.Context(), record))
	}
	down := func(name string, port int) error {
		return fmt.Errorf("read: %w", &apperr.Error{Kind: apperr.Unavailable, Message: name, Cause: fmt.Errorf("port %d", port)})
	}
	for port := range 100 {
		log(time.Duration(port)*interval/100, "call", down("s1", port))
	}
	log(0, "call", down("s2", 0))
	log(0, "relay", down("s1", 0))
	log(0, "call", errors.New("bug"))
	log(0, "call", errors.New("bug"))
	log(interval, "call", down("s1", 100))
	require.Equal(t, `msg=call job=1 error="read: s1: port 0"
msg=call job=1 error="read: s2: port 0"
msg=relay job=1 error="read: s1: port 0"
msg=call job=1 error=bug
msg=call job=1 error=bug
msg=call job=1 error="read: s1: port 100" repeats=99
`, out.String())
}
