package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// newClusterService returns the cluster's handlers. c is nil if the deployment has no analytics cluster.
func newClusterService(c *cluster.Cluster) pb.ClusterServiceServer {
	if c == nil {
		return noClusterService{}
	}
	return &clusterService{cluster: c}
}

type clusterService struct {
	pb.UnimplementedClusterServiceServer
	cluster *cluster.Cluster
}

func (s *clusterService) GetCluster(ctx context.Context, _ *pb.GetClusterRequest) (*pb.Cluster, error) {
	return s.cluster.Status(ctx)
}

func (s *clusterService) AddNode(ctx context.Context, req *pb.AddNodeRequest) (*pb.AddNodeResponse, error) {
	return &pb.AddNodeResponse{}, s.cluster.AddNode(ctx, callerOf(ctx), req.GetName(), req.GetDsn(), req.GetGroup())
}

func (s *clusterService) RemoveNode(ctx context.Context, req *pb.RemoveNodeRequest) (*pb.RemoveNodeResponse, error) {
	return &pb.RemoveNodeResponse{}, s.cluster.RemoveNode(ctx, callerOf(ctx), req.GetName())
}

func (s *clusterService) PinWriter(ctx context.Context, req *pb.PinWriterRequest) (*pb.PinWriterResponse, error) {
	return &pb.PinWriterResponse{}, s.cluster.PinWriter(ctx, callerOf(ctx), int(req.GetShard()), req.GetNode())
}

func (s *clusterService) CreateSchemaJob(ctx context.Context, req *pb.CreateSchemaJobRequest) (*pb.SchemaJob, error) {
	return s.cluster.StartJob(ctx, callerOf(ctx), int(req.GetShardCount()), req.GetCompression())
}

func (s *clusterService) CancelSchemaJob(ctx context.Context, req *pb.CancelSchemaJobRequest) (*pb.SchemaJob, error) {
	return s.cluster.CancelJob(ctx, callerOf(ctx), req.GetId())
}

// noClusterService has the handlers for a deployment without an analytics cluster.
type noClusterService struct {
	pb.UnimplementedClusterServiceServer
}

var errNoCluster = apperr.Errorf(apperr.Precondition, "NO_CLUSTER", "this deployment has no analytics cluster; set cluster.storage in its configuration")

func (noClusterService) GetCluster(context.Context, *pb.GetClusterRequest) (*pb.Cluster, error) {
	return &pb.Cluster{}, nil
}

func (noClusterService) AddNode(context.Context, *pb.AddNodeRequest) (*pb.AddNodeResponse, error) {
	return nil, errNoCluster
}

func (noClusterService) RemoveNode(context.Context, *pb.RemoveNodeRequest) (*pb.RemoveNodeResponse, error) {
	return nil, errNoCluster
}

func (noClusterService) PinWriter(context.Context, *pb.PinWriterRequest) (*pb.PinWriterResponse, error) {
	return nil, errNoCluster
}

func (noClusterService) CreateSchemaJob(context.Context, *pb.CreateSchemaJobRequest) (*pb.SchemaJob, error) {
	return nil, errNoCluster
}

func (noClusterService) CancelSchemaJob(context.Context, *pb.CancelSchemaJobRequest) (*pb.SchemaJob, error) {
	return nil, errNoCluster
}
