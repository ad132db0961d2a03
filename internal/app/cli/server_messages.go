package cli

import (
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/status"
)

// messageOf returns an error's message in the locale's language. A translation lacks what a library or a database said,
// so that is added in brackets.
func messageOf(failure *statuspb.Status) string {
	message, diagnostic := failure.GetMessage(), ""
	for _, detail := range status.FromProto(failure).Details() {
		switch detail := detail.(type) {
		case *errdetails.LocalizedMessage:
			message = detail.GetMessage()
		case *errdetails.ErrorInfo:
			diagnostic = detail.GetMetadata()["diagnostic"]
		}
	}
	if message != failure.GetMessage() && !strings.Contains(message, diagnostic) {
		return message + " (" + diagnostic + ")"
	}
	return message
}
