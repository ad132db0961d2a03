package testenv

import (
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
)

// SeedVariable holds the seed of a random test that is to be run again.
const SeedVariable = "FITLEDGER_TEST_SEED"

// Seed returns the seed of a random test: the usual one, unless [SeedVariable] gives a number or
// says "random". If the test fails, it says how to run it again.
func Seed(tb testing.TB, usual uint64, packagePath string) uint64 {
	tb.Helper()
	seed := usual
	switch given := os.Getenv(SeedVariable); given {
	case "":
	case "random":
		seed = uint64(rand.Uint32())
	default:
		var err error
		if seed, err = strconv.ParseUint(given, 10, 64); err != nil {
			tb.Fatalf("%s must be a number or \"random\": %v", SeedVariable, err)
		}
	}
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Logf("seed %d; to run it again:\n\t%s=%[1]d make test-go PACKAGES=%[3]s TESTFLAGS='-run %s'", seed, SeedVariable, packagePath, tb.Name())
		}
	})
	return seed
}
