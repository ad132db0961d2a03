// Package api holds the OpenAPI descriptions of the REST API. The protobuf sources and the Go code
// generated from them are in fitledger/v1.
package api

import _ "embed"

// OpenAPI is the OpenAPI 2.0 document generated from the protobuf sources.
//
//go:embed openapi.json
var OpenAPI []byte

// OpenAPIV3 is the OpenAPI 3.0 document. It also has the uploads, and says which fields a response always has.
//
//go:embed openapi.v3.json
var OpenAPIV3 []byte
