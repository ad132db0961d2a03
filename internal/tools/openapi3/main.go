// Command openapi3 writes the OpenAPI 3 document. It converts the OpenAPI 2 document that the gateway's generator wrote,
// and adds what that generator cannot know. `make generate` runs it:
//
//	openapi3 < with_uploads.swagger.json > api/openapi.v3.json
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
)

func main() {
	if err := convert(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "openapi3:", err)
		os.Exit(1)
	}
}

func convert(in io.Reader, out io.Writer) error {
	var source openapi2.T
	if err := json.NewDecoder(in).Decode(&source); err != nil {
		return err
	}
	// The generator makes up a path for each RPC without an HTTP rule. Only its schemas are wanted.
	maps.DeleteFunc(source.Paths, func(path string, _ *openapi2.PathItem) bool { return !strings.HasPrefix(path, "/v1/") })
	doc, err := openapi2conv.ToV3(&source)
	if err != nil {
		return err
	}
	addUploads(doc)
	describeStreams(doc)
	describeSecurity(doc)
	markResponseFields(doc)

	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(doc)
}
