package server

import (
	"net/http"
	"strings"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	// maxPublicCalls is how many calls that need no token one address may make each second. With the burst, a school of
	// several hundred can sign in at once.
	maxPublicCalls = 250
	// maxPublicBytes limits the request of a caller who is not known. A JWT fits.
	maxPublicBytes = maxHeaderBytes
)

// isPublicAPI reports whether a call of the API needs no token. Health checks and reflection are not part of the API.
func (t accessTable) isPublicAPI(method string) bool {
	return t[method] == public && strings.HasPrefix(method, "/fitledger.")
}

func (in *interceptor) limitPublicCall(address string) error {
	if !in.publicLimit.allow(address) {
		return errTooManyWithoutToken
	}
	return nil
}

var errTooManyWithoutToken = apperr.Errorf(apperr.Exhausted, reasonRateLimited, "too many calls without a valid token from this address; slow down")

// passwordRoutes are the REST routes that hash a password without a token.
var passwordRoutes = []string{"POST /v1/sessions", "POST /v1/invitations:accept"}

func withSmallBody(next http.Handler) http.Handler { return http.MaxBytesHandler(next, maxPublicBytes) }
