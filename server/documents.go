package server

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

const descriptorsContentType = "application/x-protobuf"

// documentHandler serves a description of the API.
func documentHandler(contentType string, document []byte) http.Handler {
	return withCompression(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write(document)
	}))
}

func serveDescriptors(w http.ResponseWriter, r *http.Request) {
	encoded, err := descriptorSet()
	if err != nil {
		writeError(w, err)
		return
	}
	documentHandler(descriptorsContentType, encoded).ServeHTTP(w, r)
}

// descriptorSet returns the API's files and the details of errors. Each file follows its imports, as protoc expects.
var descriptorSet = sync.OnceValues(func() ([]byte, error) {
	roots := []protoreflect.FileDescriptor{errdetails.File_google_rpc_error_details_proto}
	protoregistry.GlobalFiles.RangeFilesByPackage("fitledger.v1", func(file protoreflect.FileDescriptor) bool {
		roots = append(roots, file)
		return true
	})
	slices.SortFunc(roots, func(a, b protoreflect.FileDescriptor) int { return strings.Compare(a.Path(), b.Path()) })

	set := &descriptorpb.FileDescriptorSet{}
	added := map[string]bool{}
	var add func(protoreflect.FileDescriptor)
	add = func(file protoreflect.FileDescriptor) {
		if added[file.Path()] {
			return
		}
		added[file.Path()] = true
		for i := range file.Imports().Len() {
			add(file.Imports().Get(i).FileDescriptor)
		}
		set.File = append(set.File, protodesc.ToFileDescriptorProto(file))
	}
	for _, root := range roots {
		add(root)
	}
	return proto.Marshal(set)
})
