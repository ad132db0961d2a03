package server

import (
	"net/http"

	"github.com/klauspost/compress/gzhttp"
	_ "google.golang.org/grpc/encoding/gzip" // gRPC answers with gzip only when the client's request uses it
)

// compressibleTypes leave out workbooks, which are zip files already.
var compressibleTypes = []string{"application/json", "text/csv", descriptorsContentType}

// withCompression compresses the responses to GET requests. Other responses may hold a new token or invitation beside
// text that the caller chose, and their compressed size could give the secret away, as in the BREACH attack.
func withCompression(next http.Handler) http.Handler {
	compress, err := gzhttp.NewWrapper(gzhttp.ContentTypes(compressibleTypes), gzhttp.EnableZstd(false))
	if err != nil {
		panic(err) // the options are constant
	}
	compressed := compress(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			compressed.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}
