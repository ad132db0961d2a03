package password

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	saltBytes = 16
	keyBytes  = 32
	// maxMemoryKiB and maxPasses limit the work that a stored hash can ask for.
	maxMemoryKiB = 256 << 10
	maxPasses    = 16
	// maxRunning limits the memory of all hashes together to 76 MiB.
	maxRunning = 4
	// maxWaiting is about half a minute of work for one core.
	maxWaiting = 1000
)

type parameters struct {
	memoryKiB, passes uint32
	lanes             uint8
}

const parametersFormat = "m=%d,t=%d,p=%d"

// current are the parameters that OWASP's Password Storage Cheat Sheet gives for Argon2id.
var current = parameters{memoryKiB: 19 << 10, passes: 2, lanes: 1}

// hashes is shared by the whole process, because its memory and its cores are. Half of the cores stay free for other calls.
var hashes = newQueue(min(max(runtime.GOMAXPROCS(0)/2, 1), maxRunning), maxWaiting)

// Hash returns a password's Argon2id hash as a PHC string. It waits for its turn, or fails if too many hashes are waiting.
func Hash(ctx context.Context, password string) (string, error) {
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // it never fails
	key, err := current.derive(ctx, password, salt)
	if err != nil {
		return "", err
	}
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+parametersFormat+"$%s$%s",
		argon2.Version, current.memoryKiB, current.passes, current.lanes, encode(salt), encode(key)), nil
}

// Verify reports whether a password has that hash. An empty hash matches nothing and takes as long as any other, so that
// timing does not reveal whether an account exists.
func Verify(ctx context.Context, password, hash string) (bool, error) {
	if hash == "" {
		_, err := Hash(ctx, password)
		return false, err
	}
	params, salt, want, err := parse(hash)
	if err != nil {
		return false, err
	}
	key, err := params.derive(ctx, password, salt)
	return err == nil && subtle.ConstantTimeCompare(key, want) == 1, err
}

func parse(hash string) (p parameters, salt, key []byte, err error) {
	rest, isArgon2id := strings.CutPrefix(hash, fmt.Sprintf("$argon2id$v=%d$", argon2.Version))
	fields := strings.Split(rest, "$")
	if !isArgon2id || len(fields) != 3 {
		return p, nil, nil, errMalformedHash
	}
	_, paramsErr := fmt.Sscanf(fields[0], parametersFormat, &p.memoryKiB, &p.passes, &p.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(fields[1])
	key, keyErr := base64.RawStdEncoding.DecodeString(fields[2])
	if errors.Join(paramsErr, saltErr, keyErr) != nil || len(key) != keyBytes ||
		p.passes == 0 || p.passes > maxPasses || p.lanes == 0 || p.memoryKiB > maxMemoryKiB {
		return p, nil, nil, errMalformedHash
	}
	return p, salt, key, nil
}

var errMalformedHash = errors.New("the stored password hash is malformed")

func (p parameters) derive(ctx context.Context, password string, salt []byte) (key []byte, err error) {
	err = hashes.run(ctx, func() {
		key = argon2.IDKey(norm.NFC.Bytes([]byte(password)), salt, p.passes, p.memoryKiB, p.lanes, keyBytes)
	})
	return key, err
}

// A queue limits how many functions run at once, and how many wait.
type queue struct{ admitted, running chan struct{} }

func newQueue(running, waiting int) queue {
	return queue{admitted: make(chan struct{}, running+waiting), running: make(chan struct{}, running)}
}

func (q queue) run(ctx context.Context, work func()) error {
	select {
	case q.admitted <- struct{}{}:
		defer func() { <-q.admitted }()
	default:
		return apperr.Errorf(apperr.Exhausted, "SIGN_IN_BUSY", "too many people are signing in; try again in a moment")
	}
	select {
	case q.running <- struct{}{}:
		defer func() { <-q.running }()
	case <-ctx.Done():
		return ctx.Err()
	}
	work()
	return nil
}
