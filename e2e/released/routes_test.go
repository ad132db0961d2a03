package released_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	_ "github.com/fitledger/fitledger/api/fitledger/v1" // registers the descriptors
)

// `buf breaking` does not look at the options that give an RPC its route.
func TestReleasedRoutesRemain(t *testing.T) {
	t.Parallel()
	var routes []string
	protoregistry.GlobalFiles.RangeFilesByPackage("fitledger.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			methods := file.Services().Get(i).Methods()
			for j := range methods.Len() {
				rule := proto.GetExtension(methods.Get(j).Options(), annotations.E_Http).(*annotations.HttpRule)
				routes = append(routes, routesOf(methods.Get(j), rule)...)
			}
		}
		return true
	})
	requireReleased(t, "routes.txt", routes)
}

func routesOf(method protoreflect.MethodDescriptor, rule *annotations.HttpRule) []string {
	if rule == nil {
		return nil
	}
	fields := rule.ProtoReflect()
	verb := fields.WhichOneof(fields.Descriptor().Oneofs().ByName("pattern"))
	route := fmt.Sprintf("%s %s %s", strings.ToUpper(string(verb.Name())), fields.Get(verb), method.Name())
	if rule.GetBody() != "" {
		route += " body=" + rule.GetBody()
	}
	routes := []string{route}
	for _, binding := range rule.GetAdditionalBindings() {
		routes = append(routes, routesOf(method, binding)...)
	}
	return routes
}
