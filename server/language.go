package server

import (
	"context"
	"net/http"
	"strings"

	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/fitledger/fitledger/internal/platform/localize"
)

const (
	// languageHeader is both an HTTP header, which the gateway passes on, and a key of gRPC metadata.
	languageHeader  = "accept-language"
	contentLanguage = "Content-Language"
)

func acceptedLanguages(ctx context.Context) string {
	return strings.Join(metadata.ValueFromIncomingContext(ctx, languageHeader), ",")
}

// withLanguage states the language of a response's messages. The errors that no RPC raised are translated into it.
func withLanguage(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(contentLanguage, string(localize.Match(strings.Join(r.Header.Values(languageHeader), ","))))
		w.Header().Add("Vary", "Accept-Language")
		next.ServeHTTP(w, r)
	})
}

func localizeError(ctx context.Context, err error) error {
	failure := statusOf(err).Proto()
	localizeStatus(failure, localize.Match(acceptedLanguages(ctx)))
	return status.ErrorProto(failure)
}

func localizeResponse(ctx context.Context, resp any) {
	if message, ok := resp.(proto.Message); ok && len(localizedFields(message.ProtoReflect().Descriptor())) > 0 {
		localizeMessage(message, localize.Match(acceptedLanguages(ctx)))
	}
}
