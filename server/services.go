package server

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
)

// Backends do the work that the handlers ask for.
type Backends struct{}

// A service is a gRPC service with its REST routes.
type service struct {
	desc    *grpc.ServiceDesc
	handler any
	routes  func(context.Context, *runtime.ServeMux, *grpc.ClientConn) error
}

// services lists what is served. Each RPC also needs a line in the access table.
func services(b Backends) []service {
	return []service{}
}

// uploads lists the REST routes whose body is a file.
var uploads = []upload{}
