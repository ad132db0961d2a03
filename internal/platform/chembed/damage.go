package chembed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	// dataDir has ClickHouse's own files. They are moved to setAsideDir while the engine tries to start without them.
	dataDir     = "data"
	setAsideDir = "damaged"
	// minDiscardInterval keeps a failing disk from being emptied and refilled over and over.
	minDiscardInterval = 10 * time.Minute
)

var (
	// engineException matches the start or the end of a ClickHouse error, because only the tail of the output is kept.
	engineException = regexp.MustCompile(`DB::\w*Exception|\([A-Z_]{5,}\)`)
	// passingCause matches the errors that the machine causes, and not the contents of a file.
	passingCause = regexp.MustCompile(`(?i)MEMORY_LIMIT_EXCEEDED|CANNOT_ALLOCATE_MEMORY|bad_alloc|NOT_ENOUGH_SPACE|NETWORK_ERROR|` +
		`CANNOT_SCHEDULE_TASK|cannot allocate|no space left|quota exceeded|too many open files|permission denied|` +
		`operation not permitted|read-only file system|address already in use|temporarily unavailable|cannot lock file`)
)

// suggestsDamage reports whether a failure to start may come from damaged files. A file that is cut short can cause almost any
// of ClickHouse's errors, so it rules out the other causes instead.
func suggestsDamage(err error) bool {
	return err != nil && engineException.MatchString(err.Error()) && !passingCause.MatchString(err.Error())
}

// launchOrDiscard launches the engine. It deletes the data if the engine fails twice with it, and then starts without it.
func (s *Server) launchOrDiscard(ctx context.Context) error {
	data, setAside := filepath.Join(s.dir, dataDir), filepath.Join(s.dir, setAsideDir)
	if err := os.RemoveAll(setAside); err != nil { // a crash may have left it
		return err
	}
	cause := s.launch(ctx)
	if suggestsDamage(cause) {
		cause = s.launch(ctx)
	}
	if !suggestsDamage(cause) || time.Since(s.lastDiscard) < minDiscardInterval {
		return cause
	}
	if err := os.Rename(data, setAside); err != nil {
		return errors.Join(cause, err)
	}
	if err := s.launch(ctx); err != nil {
		return errors.Join(cause, os.RemoveAll(data), os.Rename(setAside, data))
	}
	s.lastDiscard = time.Now()
	s.logger.ErrorContext(ctx, "the embedded ClickHouse's files were damaged; it has started empty", "error", cause)
	// An erasure could not reach these files, so they are not kept.
	if err := os.RemoveAll(setAside); err != nil {
		s.current.Load().kill()
		return fmt.Errorf("delete ClickHouse's damaged files: %w", err)
	}
	return nil
}

// removeOrphans deletes the files of tables whose definition is gone. ClickHouse ignores them, so no erasure would reach them.
// No client may be creating a table meanwhile.
func (s *Server) removeOrphans() error {
	data := os.DirFS(filepath.Join(s.dir, dataDir))
	var definitions strings.Builder
	for _, pattern := range []string{"metadata/*.sql", "store/*/*/*.sql"} {
		names, _ := fs.Glob(data, pattern) // fails only for a bad pattern
		for _, name := range names {
			text, err := fs.ReadFile(data, name)
			if err != nil {
				return err
			}
			definitions.Write(text)
		}
	}
	// Each of these directories is named by the UUID in its table's definition.
	tables, _ := fs.Glob(data, "store/*/*/format_version.txt")
	for _, name := range tables {
		if dir := filepath.Dir(name); !strings.Contains(definitions.String(), filepath.Base(dir)) {
			if err := os.RemoveAll(filepath.Join(s.dir, dataDir, dir)); err != nil {
				return err
			}
		}
	}
	return nil
}

// filesAreGone reports whether the directory was deleted under the running engine, which would then fail every write.
func (s *Server) filesAreGone() bool {
	_, err := os.Stat(filepath.Join(s.dir, dataDir, "metadata"))
	return errors.Is(err, fs.ErrNotExist)
}
