// Package api holds the OpenAPI description of the REST API. The protobuf sources and the Go code
// generated from them are in fitledger/v1.
package api

import _ "embed"

// OpenAPI is the OpenAPI 2.0 document generated from the protobuf sources.
//
//go:embed openapi.json
var OpenAPI []byte
