package server

import (
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

func TestOpenAPIV3IsValidAndHasEveryRoute(t *testing.T) {
	s := startServer(t, Options{}, &stubHandlers{})
	doc, err := openapi3.NewLoader().LoadFromData([]byte(s.call(t, "", "GET /openapi.v3.json", "").body))
	require.NoError(t, err)
	require.NoError(t, doc.Validate(t.Context()))

	operations := map[string]*openapi3.Operation{}
	for _, item := range doc.Paths.Map() {
		for _, operation := range item.Operations() {
			operations["/fitledger.v1."+operation.Tags[0]+"/"+operation.OperationID] = operation
		}
	}
	for method, permission := range access {
		if strings.HasPrefix(method, "/fitledger.") && assert.NotNil(t, operations[method], "%s is missing; run `make generate`", method) {
			security := operations[method].Security
			assert.Equal(t, permission == public, security != nil && len(*security) == 0, "%s: see publicRPCs in internal/tools/openapi3", method)
		}
	}
	for _, upload := range uploads {
		method, path, _ := strings.Cut(upload.pattern, " ")
		require.NotNil(t, doc.Paths.Value(path), path)
		assert.Contains(t, doc.Paths.Value(path).GetOperation(method).RequestBody.Value.Content, "multipart/form-data")
	}

	required := func(schema string) []string { return doc.Components.Schemas[schema].Value.Required }
	assert.Equal(t, []string{"version"}, required("CorrectResultBody"))
	assert.Contains(t, required("Result"), "band")
	assert.NotContains(t, required("Result"), "value")
	assert.Contains(t, required("Placement"), "class_name")
	assert.Empty(t, required("PlacementInput"))
}

func TestDescriptorSetLoadsAlone(t *testing.T) {
	s := startServer(t, Options{}, &stubHandlers{})
	var set descriptorpb.FileDescriptorSet
	require.NoError(t, proto.Unmarshal([]byte(s.call(t, "", "GET /descriptors.binpb", "").body), &set))
	files, err := protodesc.NewFiles(&set) // resolves imports from the set only
	require.NoError(t, err)

	names := []string{"google.rpc.LocalizedMessage"}
	for method := range access {
		if strings.HasPrefix(method, "/fitledger.") {
			names = append(names, strings.ReplaceAll(method[1:], "/", "."))
		}
	}
	for _, name := range names {
		_, err := files.FindDescriptorByName(protoreflect.FullName(name))
		assert.NoError(t, err, name)
	}
}
