package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// restInput describes a REST request's query string and body. The generated gateway silently ignores input that the
// route does not use, so a misspelt filter would return everything. refuseIgnoredInput prevents that.
type restInput struct {
	query   url.Values
	hasBody bool
	isGet   bool
}

type restInputKey struct{}

// withCheckedBody limits and validates a JSON body.
func withCheckedBody(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !utf8.ValidString(r.URL.Path) {
			writeError(w, malformed("the path must be percent-encoded UTF-8"))
			return
		}
		body, err := readJSON(w, r)
		if err != nil {
			writeError(w, err)
			return
		}
		query, err := parseQuery(r)
		if err != nil {
			writeError(w, err)
			return
		}
		input := restInput{query: query, hasBody: len(body) > 0 && string(body) != "{}", isGet: r.Method == http.MethodGet}
		r = r.WithContext(context.WithValue(r.Context(), restInputKey{}, input))
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.Header.Del("Content-Type") // `curl -d` labels JSON as a form, and the gateway would parse it as a form
		next.ServeHTTP(w, r)
	})
}

func readJSON(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > maxRequestBytes {
		return nil, &http.MaxBytesError{Limit: maxRequestBytes}
	}
	body, err := io.ReadAll(claimingReader{http.MaxBytesReader(w, r.Body, maxRequestBytes), restClaim(r.Context())})
	if err != nil {
		return nil, bodyError(err)
	}
	// Windows editors begin a saved file with a byte order mark.
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	// The gateway would decode the first value and ignore whatever follows it.
	if len(body) > 0 && !json.Valid(body) {
		return nil, malformed("the body is not JSON: %v", json.Unmarshal(body, new(json.RawMessage)))
	}
	return body, nil
}

func bodyError(err error) error {
	_, isRefusal := errors.AsType[*apperr.Error](err)
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge || isRefusal {
		return err
	}
	return malformed("the body did not arrive whole")
}

func parseQuery(r *http.Request) (url.Values, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, malformed("the query string is damaged: %v", err)
	}
	for name, values := range query {
		if !utf8.ValidString(strings.Join(values, " ")) {
			return nil, apperr.InvalidField(name, "must be percent-encoded UTF-8")
		}
	}
	return query, nil
}

func malformed(format string, args ...any) error {
	return apperr.Errorf(apperr.Invalid, reasonMalformed, format, args...)
}

// refuseIgnoredInput returns an error if a REST request has a body or a query parameter that its RPC would ignore.
func refuseIgnoredInput(ctx context.Context, fullMethod string) error {
	input, ok := ctx.Value(restInputKey{}).(restInput)
	if !ok || len(input.query) == 0 && !input.hasBody {
		return nil
	}
	method, err := findMethod(fullMethod)
	if err != nil {
		return err
	}
	rule, _ := proto.GetExtension(method.Options(), annotations.E_Http).(*annotations.HttpRule)
	switch {
	case input.hasBody && rule.GetBody() == "":
		return malformed("this route takes query parameters, and no body")
	case len(input.query) > 0 && rule.GetBody() == "*":
		return apperr.InvalidField(slices.Min(slices.Collect(maps.Keys(input.query))),
			"this route takes a JSON body, and no query parameters")
	}
	return refuseUnknownParameters(method.Input(), input.query)
}

func refuseUnknownParameters(request protoreflect.MessageDescriptor, query url.Values) error {
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !hasField(request, name) {
			return apperr.InvalidField(name, "is not a parameter of this route")
		}
	}
	return nil
}

// hasField reports whether a path such as "filter.grade" names a field.
func hasField(message protoreflect.MessageDescriptor, path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		if message == nil {
			return false
		}
		field := message.Fields().ByTextName(name)
		if field == nil {
			field = message.Fields().ByJSONName(name)
		}
		if field == nil {
			return false
		}
		message = field.Message()
	}
	return true
}

func findMethod(fullMethod string) (protoreflect.MethodDescriptor, error) {
	name := strings.ReplaceAll(strings.TrimPrefix(fullMethod, "/"), "/", ".")
	found, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(name))
	method, ok := found.(protoreflect.MethodDescriptor)
	if !ok {
		return nil, fmt.Errorf("find the method %s: %w", name, err)
	}
	return method, nil
}
