package server

import (
	"math"
	"net/http"
	"strconv"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/fitledger/fitledger/internal/access/scope"
)

// Most student_id fields are numbers, and the gateway parses them before the caller is known. So it passes "me" on as
// this number, which is no student's id, and the interceptor replaces it.
const ownStudentMarker = math.MinInt32

// markOwnStudent replaces a student_id of "me" in a route's path or query string.
func markOwnStudent(next runtime.HandlerFunc) runtime.HandlerFunc {
	marker := strconv.Itoa(ownStudentMarker)
	return func(w http.ResponseWriter, r *http.Request, pathParams map[string]string) {
		if pathParams["student_id"] == "me" {
			pathParams["student_id"] = marker
		}
		query := r.URL.Query()
		for _, name := range []string{"student_id", "studentId"} {
			if values := query[name]; len(values) == 1 && values[0] == "me" {
				query.Set(name, marker)
				r = r.Clone(r.Context())
				r.URL.RawQuery = query.Encode()
			}
		}
		next(w, r, pathParams)
	}
}

// fillOwnStudent puts the caller's own student in a request whose student_id is "me". An unset student_id means the same,
// except to staff, for whom it is a filter that selects everyone.
func fillOwnStudent(caller scope.Scope, req any) error {
	message, ok := req.(proto.Message)
	if !ok {
		return nil
	}
	fields := message.ProtoReflect()
	field := fields.Descriptor().Fields().ByName("student_id")
	if field == nil {
		return nil
	}
	value := fields.Get(field).Interface()
	isMe := value == int32(ownStudentMarker) || value == strconv.Itoa(ownStudentMarker) || value == "me"
	readsOnlyOwnRecords := caller.Has(scope.ReadRecords) && !caller.Has(scope.ListRecords)
	if !isMe && (fields.Has(field) || !readsOnlyOwnRecords) {
		return nil
	}
	own, err := caller.OwnStudent()
	if field.Kind() == protoreflect.StringKind {
		fields.Set(field, protoreflect.ValueOfString(strconv.Itoa(int(own))))
	} else {
		fields.Set(field, protoreflect.ValueOfInt32(int32(own)))
	}
	return err
}
