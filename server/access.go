package server

import (
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	oldreflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1alpha"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
)

// roles is a set of the roles that may make a call.
type roles uint8

const (
	admin roles = 1 << iota
	analyst
	teacher
	student
	// public needs no token.
	public

	anyRole = admin | analyst | teacher | student
)

var roleBits = map[auth.Role]roles{auth.Admin: admin, auth.Analyst: analyst, auth.Teacher: teacher, auth.Student: student}

type accessTable map[string]roles

// access says who may make each call, over gRPC and REST alike. A call that is not here is refused.
// Each handler then holds the caller to their school, region or self, through auth.Principal.
var access = accessTable{
	healthpb.Health_Check_FullMethodName:                                 public,
	healthpb.Health_List_FullMethodName:                                  public,
	healthpb.Health_Watch_FullMethodName:                                 public,
	reflectionpb.ServerReflection_ServerReflectionInfo_FullMethodName:    public,
	oldreflectionpb.ServerReflection_ServerReflectionInfo_FullMethodName: public,

	// A teacher who could issue a student's token could read that student's years at other schools.
	pb.TokenService_GetCaller_FullMethodName:         anyRole,
	pb.TokenService_CreateToken_FullMethodName:       admin,
	pb.TokenService_CreateClassTokens_FullMethodName: admin,
	pb.TokenService_ListTokens_FullMethodName:        admin,
	pb.TokenService_RevokeToken_FullMethodName:       admin,

	pb.SchoolService_CreateSchool_FullMethodName: admin,
	pb.SchoolService_GetSchool_FullMethodName:    admin | analyst | teacher,
	pb.SchoolService_ListSchools_FullMethodName:  admin | analyst | teacher,
	pb.SchoolService_UpdateSchool_FullMethodName: admin,

	pb.StudentService_CreateStudent_FullMethodName:     admin | teacher,
	pb.StudentService_GetStudent_FullMethodName:        admin | teacher | student,
	pb.StudentService_ListStudents_FullMethodName:      admin | teacher,
	pb.StudentService_UpdateStudent_FullMethodName:     admin | teacher,
	pb.StudentService_EraseStudent_FullMethodName:      admin,
	pb.StudentService_GetStudentHistory_FullMethodName: admin | teacher | student,

	pb.CampaignService_CreateCampaign_FullMethodName:      admin,
	pb.CampaignService_GetCampaign_FullMethodName:         anyRole,
	pb.CampaignService_ListCampaigns_FullMethodName:       anyRole,
	pb.CampaignService_UpdateCampaign_FullMethodName:      admin,
	pb.CampaignService_LockCampaign_FullMethodName:        admin,
	pb.CampaignService_ReopenCampaign_FullMethodName:      admin,
	pb.CampaignService_RescoreCampaign_FullMethodName:     admin,
	pb.CampaignService_ListCampaignChanges_FullMethodName: admin,

	pb.StandardService_CreateStandard_FullMethodName: admin,
	pb.StandardService_GetStandard_FullMethodName:    anyRole,
	pb.StandardService_ListStandards_FullMethodName:  anyRole,
	pb.StandardService_ListItems_FullMethodName:      anyRole,

	pb.ResultService_CreateResult_FullMethodName:       admin | teacher,
	pb.ResultService_GetResult_FullMethodName:          admin | teacher | student,
	pb.ResultService_CorrectResult_FullMethodName:      admin | teacher,
	pb.ResultService_DeleteResult_FullMethodName:       admin | teacher,
	pb.ResultService_BatchWriteResults_FullMethodName:  admin | teacher,
	pb.ResultService_ListResultVersions_FullMethodName: admin | teacher,
	pb.ResultService_ListResults_FullMethodName:        admin | teacher,

	pb.ScorecardService_CreateScorecard_FullMethodName:  admin | teacher,
	pb.ScorecardService_GetScorecard_FullMethodName:     admin | teacher | student,
	pb.ScorecardService_CorrectScorecard_FullMethodName: admin | teacher,
	pb.ScorecardService_DeleteScorecard_FullMethodName:  admin | teacher,
	pb.ScorecardService_ListScorecards_FullMethodName:   admin | teacher,
	pb.ScorecardService_ListClasses_FullMethodName:      admin | teacher,

	pb.BackfillService_CreateBackfill_FullMethodName:       admin,
	pb.BackfillService_ListBackfillProblems_FullMethodName: admin,

	pb.ExportService_ExportResults_FullMethodName:  admin | teacher,
	pb.ExportService_ExportTemplate_FullMethodName: admin | teacher,

	pb.ShardService_ListShards_FullMethodName:      admin,
	pb.ShardService_AddShard_FullMethodName:        admin,
	pb.ShardService_RebalanceShards_FullMethodName: admin,
	pb.ShardService_DrainShard_FullMethodName:      admin,
	pb.ShardService_SpreadCampaign_FullMethodName:  admin,

	pb.ClusterService_GetCluster_FullMethodName:      admin,
	pb.ClusterService_AddNode_FullMethodName:         admin,
	pb.ClusterService_RemoveNode_FullMethodName:      admin,
	pb.ClusterService_PinWriter_FullMethodName:       admin,
	pb.ClusterService_CreateSchemaJob_FullMethodName: admin,
	pb.ClusterService_CancelSchemaJob_FullMethodName: admin,

	pb.JobService_GetJob_FullMethodName:    admin | teacher,
	pb.JobService_ListJobs_FullMethodName:  admin | teacher,
	pb.JobService_WatchJob_FullMethodName:  admin | teacher,
	pb.JobService_CancelJob_FullMethodName: admin | teacher,

	pb.ImportService_CreateImport_FullMethodName:          admin | teacher,
	pb.ImportService_ListImportSheets_FullMethodName:      admin | teacher,
	pb.ImportService_ListImportProblems_FullMethodName:    admin | teacher,
	pb.ImportService_DownloadErrorWorkbook_FullMethodName: admin | teacher,

	pb.OperationsService_GetStatus_FullMethodName:           admin,
	pb.OperationsService_ListParkedEvents_FullMethodName:    admin,
	pb.OperationsService_ReplayParkedEvents_FullMethodName:  admin,
	pb.OperationsService_ReconcileCampaign_FullMethodName:   admin,
	pb.OperationsService_ListDifferences_FullMethodName:     admin,
	pb.OperationsService_RebuildDestinations_FullMethodName: admin,

	pb.ReportService_GetReport_FullMethodName:           admin | analyst | teacher,
	pb.ReportService_GetCompletionReport_FullMethodName: admin | analyst | teacher,
	pb.ReportService_GetRankingReport_FullMethodName:    admin | analyst | teacher,
	pb.ReportService_GetTrendReport_FullMethodName:      admin | analyst | teacher,
	pb.ReportService_ExportReport_FullMethodName:        admin | analyst | teacher,
	pb.ReportService_RefreshReport_FullMethodName:       admin,
}
