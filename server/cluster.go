package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

type clusterService struct {
	pb.UnimplementedClusterServiceServer
	// cluster is nil in a deployment that has none.
	cluster *cluster.Cluster
}

var errNoCluster = apperr.Errorf(apperr.Precondition, "NO_CLUSTER", "this deployment has no analytics cluster; set cluster.storage in its configuration")

func (s *clusterService) GetCluster(ctx context.Context, _ *pb.GetClusterRequest) (*pb.Cluster, error) {
	if s.cluster == nil {
		return &pb.Cluster{}, nil
	}
	return s.cluster.Status(ctx)
}

func (s *clusterService) AddNode(ctx context.Context, req *pb.AddNodeRequest) (*pb.AddNodeResponse, error) {
	if s.cluster == nil {
		return nil, errNoCluster
	}
	return &pb.AddNodeResponse{}, s.cluster.AddNode(ctx, auth.FromContext(ctx).Actor, req.GetName(), req.GetDsn(), req.GetGroup())
}

func (s *clusterService) RemoveNode(ctx context.Context, req *pb.RemoveNodeRequest) (*pb.RemoveNodeResponse, error) {
	if s.cluster == nil {
		return nil, errNoCluster
	}
	return &pb.RemoveNodeResponse{}, s.cluster.RemoveNode(ctx, auth.FromContext(ctx).Actor, req.GetName())
}

func (s *clusterService) PinWriter(ctx context.Context, req *pb.PinWriterRequest) (*pb.PinWriterResponse, error) {
	if s.cluster == nil {
		return nil, errNoCluster
	}
	return &pb.PinWriterResponse{}, s.cluster.PinWriter(ctx, auth.FromContext(ctx).Actor, int(req.GetShard()), req.GetNode())
}

func (s *clusterService) CreateSchemaJob(ctx context.Context, req *pb.CreateSchemaJobRequest) (*pb.SchemaJob, error) {
	if s.cluster == nil {
		return nil, errNoCluster
	}
	return s.cluster.StartJob(ctx, auth.FromContext(ctx).Actor, int(req.GetShardCount()), req.GetCompression())
}

func (s *clusterService) CancelSchemaJob(ctx context.Context, req *pb.CancelSchemaJobRequest) (*pb.SchemaJob, error) {
	if s.cluster == nil {
		return nil, errNoCluster
	}
	return s.cluster.CancelJob(ctx, auth.FromContext(ctx).Actor, req.GetId())
}
