// Bench measures the real fitledger binary, and baselines on the same database servers. docs/performance.md describes
// each row of the output.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// rounds is how many times each figure is measured. Fitledger and its baseline alternate.
const rounds = 3

type bench struct {
	full bool
	// named is set if -only chose the suites. That also runs one that otherwise needs -full.
	named bool
	// shrink divides every size, for a quick test of the benchmark itself.
	shrink   int
	profiles string

	mysql, postgres, sqlite testenv.Engine
	table                   table
}

type suite struct {
	name string
	run  func(*bench, context.Context) error
}

var suites = []suite{
	{"import", (*bench).imports},
	{"files", (*bench).files},
	{"correct", (*bench).corrections},
	{"drain", (*bench).drain},
	{"pages", (*bench).pages},
	{"day", (*bench).resultsDay},
	{"lag", (*bench).lag},
	{"signin", (*bench).signIns},
	{"large", (*bench).large},
	{"province", (*bench).province},
	{"promote", (*bench).promote},
	{"flood", (*bench).flood},
}

func main() {
	if dsn := os.Getenv(bareServerVariable); dsn != "" {
		if err := serveBare(context.Background(), dsn); err != nil {
			log.Fatal(err)
		}
		return
	}
	b := &bench{sqlite: testenv.SQLite}
	flag.BoolVar(&b.full, "full", false, "also measure promotion, memory, a flood from one caller, and growth to 20 million results")
	flag.IntVar(&b.shrink, "shrink", 1, "divide every size by this; the figures then mean nothing")
	flag.StringVar(&b.profiles, "profiles", "", "write the server's CPU profiles into this directory")
	only := flag.String("only", "", "run only these, comma-separated: import, files, correct, drain, pages, day, lag, signin, large, province, promote, flood")
	flag.Parse()
	b.named = *only != ""

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx, *only)
	stop()
	b.table.print(os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context, only string) (err error) {
	mysql, err := testenv.StartMySQL(ctx, testenv.ServerOptions{Durable: true, Args: []string{
		"--innodb-buffer-pool-size=4G", "--innodb-redo-log-capacity=2G", "--performance-schema=OFF",
	}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, mysql.Stop()) }()
	postgres, err := testenv.StartPostgres(ctx, testenv.ServerOptions{Durable: true, Args: []string{"--shared_buffers=1GB", "--max_wal_size=4GB"}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, postgres.Stop()) }()
	b.mysql, b.postgres = mysql.Engine, postgres.Engine

	for _, s := range suites {
		if only == "" || slices.Contains(strings.Split(only, ","), s.name) {
			log.Println("measuring:", s.name)
			if err := s.run(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

func (b *bench) size(n int) int { return max(n/b.shrink, 1) }

// expect returns an error unless got equals want. Every benchmark uses it to check the responses that it times.
func expect[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("wrong answer: %s is %v, not %v", what, got, want)
	}
	return nil
}
