package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const readyTimeout = 5 * time.Second

// healthService runs the same check as /readyz, for the whole server and for each of its services.
type healthService struct {
	healthpb.UnimplementedHealthServer
	opts   Options
	server *grpc.Server
}

func (h healthService) Check(ctx context.Context, req *healthpb.HealthCheckRequest) (*healthpb.HealthCheckResponse, error) {
	if _, known := h.server.GetServiceInfo()[req.GetService()]; !known && req.GetService() != "" {
		return nil, apperr.Errorf(apperr.NotFound, reasonUnknownRoute, "there is no such service")
	}
	response := &healthpb.HealthCheckResponse{Status: healthpb.HealthCheckResponse_SERVING}
	if checkReady(ctx, h.opts) != nil {
		response.Status = healthpb.HealthCheckResponse_NOT_SERVING
	}
	return response, nil
}

func readyHandler(opts Options) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := checkReady(r.Context(), opts)
		if err == nil {
			fmt.Fprintln(w, "ok")
			return
		}
		message := "not ready"
		if e, ok := errors.AsType[*apperr.Error](err); ok {
			message += ": " + e.Message
		}
		http.Error(w, message, http.StatusServiceUnavailable)
	}
}

func checkReady(ctx context.Context, opts Options) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	err := opts.Ready(ctx)
	if err != nil {
		opts.logger.WarnContext(ctx, "not ready", "error", err)
	}
	return err
}
