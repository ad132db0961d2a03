package testenv

import (
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
)

// seedVariable is the environment variable that overrides the seed of a randomized test.
const seedVariable = "FITLEDGER_TEST_SEED"

// Seed returns the seed for a randomized test. That is defaultSeed, unless FITLEDGER_TEST_SEED is set to a number or to
// "random". If the test fails, Seed logs the command that repeats it.
func Seed(tb testing.TB, defaultSeed uint64, packagePath string) uint64 {
	tb.Helper()
	seed := defaultSeed
	switch override := os.Getenv(seedVariable); override {
	case "":
	case "random":
		seed = uint64(rand.Uint32())
	default:
		var err error
		if seed, err = strconv.ParseUint(override, 10, 64); err != nil {
			tb.Fatalf("%s must be a number or \"random\": %v", seedVariable, err)
		}
	}
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Logf("seed %d; to run it again:\n\t%s=%[1]d make test-go PACKAGES=%[3]s TESTFLAGS='-run %s'", seed, seedVariable, packagePath, tb.Name())
		}
	})
	return seed
}
