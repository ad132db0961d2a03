package server

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/auth"
	"github.com/fitledger/fitledger/internal/reports"
	"github.com/fitledger/fitledger/store"
)

// Backends do the work that the handlers ask for.
type Backends struct {
	Auth    *auth.Authenticator
	Catalog *store.Catalog
	Reports *reports.Service
}

// A service is a gRPC service with its REST routes.
type service struct {
	desc    *grpc.ServiceDesc
	handler any
	routes  func(context.Context, *runtime.ServeMux, *grpc.ClientConn) error
}

// services lists what is served. Each RPC also needs a line in the access table.
func services(b Backends) []service {
	return []service{
		{&pb.TokenService_ServiceDesc, &tokenService{auth: b.Auth, catalog: b.Catalog}, pb.RegisterTokenServiceHandler},
		{&pb.ReportService_ServiceDesc, &reportService{reports: b.Reports, catalog: b.Catalog}, pb.RegisterReportServiceHandler},
	}
}

// uploads lists the REST routes whose body is a file.
var uploads = []upload{}
