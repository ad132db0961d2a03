package server

import (
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	oldreflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1alpha"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
)

// public marks a call that needs no token. It is not a real permission, and no role has it.
const public = ^scope.Permission(0)

type accessTable map[string]scope.Permission

// access lists the permission that each call needs, over both gRPC and REST. A call that is not listed is refused. The
// service behind each handler also checks that the data is within the caller's scope.
var access = accessTable{
	healthpb.Health_Check_FullMethodName:                                 public,
	healthpb.Health_List_FullMethodName:                                  public,
	healthpb.Health_Watch_FullMethodName:                                 public,
	reflectionpb.ServerReflection_ServerReflectionInfo_FullMethodName:    public,
	oldreflectionpb.ServerReflection_ServerReflectionInfo_FullMethodName: public,

	// Staff tokens also need Administer. A link is limited to its issuer's school or region.
	pb.TokenService_GetCaller_FullMethodName:           scope.ReadCampaigns,
	pb.TokenService_CreateToken_FullMethodName:         scope.ManagePeople,
	pb.TokenService_CreateClassTokens_FullMethodName:   scope.ManagePeople,
	pb.TokenService_ListTokens_FullMethodName:          scope.ManagePeople,
	pb.TokenService_RevokeToken_FullMethodName:         scope.ManagePeople,
	pb.TokenService_RevokeStudentTokens_FullMethodName: scope.ManagePeople,

	// Every role has ReadCampaigns. The service decides whose sessions a caller may see.
	pb.SessionService_GetSignInOptions_FullMethodName: public,
	pb.SessionService_CreateSession_FullMethodName:    public,
	pb.SessionService_ListSessions_FullMethodName:     scope.ReadCampaigns,
	pb.SessionService_DeleteSession_FullMethodName:    scope.ReadCampaigns,
	pb.SessionService_EndSessions_FullMethodName:      scope.ReadCampaigns,
	pb.SessionService_ChangePassword_FullMethodName:   scope.ReadCampaigns,

	pb.SchoolService_CreateSchool_FullMethodName:        scope.ManageSchools,
	pb.SchoolService_GetSchool_FullMethodName:           scope.ReadSchools,
	pb.SchoolService_ListSchools_FullMethodName:         scope.ReadSchools,
	pb.SchoolService_UpdateSchool_FullMethodName:        scope.ManageSchools,
	pb.SchoolService_DeleteSchool_FullMethodName:        scope.Administer,
	pb.SchoolService_RestoreSchool_FullMethodName:       scope.Administer,
	pb.SchoolService_CorrectSchoolRegion_FullMethodName: scope.Administer,
	pb.SchoolService_ListRegions_FullMethodName:         scope.ReadSchools,
	pb.SchoolService_CreateRegion_FullMethodName:        scope.ManageSchools,
	pb.SchoolService_MoveRegion_FullMethodName:          scope.ManageSchools,
	pb.SchoolService_DeleteRegion_FullMethodName:        scope.ManageSchools,
	pb.SchoolService_RenameRegion_FullMethodName:        scope.ManageSchools,

	pb.UserService_PreviewInvitation_FullMethodName:   public,
	pb.UserService_AcceptInvitation_FullMethodName:    public,
	pb.UserService_UpdateCurrentUser_FullMethodName:   scope.ReadCampaigns,
	pb.UserService_CreateInvitation_FullMethodName:    scope.ManagePeople,
	pb.UserService_ImportInvitations_FullMethodName:   scope.ManagePeople,
	pb.UserService_ListInvitations_FullMethodName:     scope.ManagePeople,
	pb.UserService_CancelInvitation_FullMethodName:    scope.ManagePeople,
	pb.UserService_ReissueInvitation_FullMethodName:   scope.ManagePeople,
	pb.UserService_ListUsers_FullMethodName:           scope.ManagePeople,
	pb.UserService_GetUser_FullMethodName:             scope.ManagePeople,
	pb.UserService_RemoveGrant_FullMethodName:         scope.ManagePeople,
	pb.UserService_CreatePasswordReset_FullMethodName: scope.ManagePeople,
	pb.UserService_DisableUser_FullMethodName:         scope.ManagePeople,
	pb.UserService_EnableUser_FullMethodName:          scope.ManagePeople,
	pb.UserService_DeleteUser_FullMethodName:          scope.ManagePeople,

	pb.StudentService_CreateStudent_FullMethodName:     scope.WriteRecords,
	pb.StudentService_GetStudent_FullMethodName:        scope.ReadRecords,
	pb.StudentService_ListStudents_FullMethodName:      scope.ListRecords,
	pb.StudentService_UpdateStudent_FullMethodName:     scope.WriteRecords,
	pb.StudentService_EraseStudent_FullMethodName:      scope.Administer,
	pb.StudentService_GetStudentHistory_FullMethodName: scope.ReadRecords,

	pb.StudentService_PreviewStudentMerge_FullMethodName:   scope.WriteRecords,
	pb.StudentService_MergeStudent_FullMethodName:          scope.WriteRecords,
	pb.StudentService_ListDuplicateStudents_FullMethodName: scope.ListRecords,

	pb.CampaignService_CreateCampaign_FullMethodName:      scope.Administer,
	pb.CampaignService_ListRosterCounts_FullMethodName:    scope.Administer,
	pb.CampaignService_GetCampaign_FullMethodName:         scope.ReadCampaigns,
	pb.CampaignService_ListCampaigns_FullMethodName:       scope.ReadCampaigns,
	pb.CampaignService_UpdateCampaign_FullMethodName:      scope.Administer,
	pb.CampaignService_DeleteCampaign_FullMethodName:      scope.Administer,
	pb.CampaignService_RestoreCampaign_FullMethodName:     scope.Administer,
	pb.CampaignService_LockCampaign_FullMethodName:        scope.Administer,
	pb.CampaignService_ReopenCampaign_FullMethodName:      scope.Administer,
	pb.CampaignService_RescoreCampaign_FullMethodName:     scope.Administer,
	pb.CampaignService_ListCampaignChanges_FullMethodName: scope.Administer,

	pb.TransferService_RequestTransfers_FullMethodName: scope.WriteRecords,
	pb.TransferService_ListTransfers_FullMethodName:    scope.ListRecords,
	pb.TransferService_ConfirmTransfers_FullMethodName: scope.WriteRecords,
	pb.TransferService_DeclineTransfers_FullMethodName: scope.WriteRecords,
	pb.TransferService_CancelTransfers_FullMethodName:  scope.WriteRecords,

	pb.SubmissionService_SubmitSchool_FullMethodName:        scope.WriteRecords,
	pb.SubmissionService_WithdrawSubmission_FullMethodName:  scope.WriteRecords,
	pb.SubmissionService_ApproveSubmission_FullMethodName:   scope.ReviewSubmissions,
	pb.SubmissionService_ReturnSubmission_FullMethodName:    scope.ReviewSubmissions,
	pb.SubmissionService_GetSubmission_FullMethodName:       scope.ListRecords,
	pb.SubmissionService_ListSubmissionSteps_FullMethodName: scope.ListRecords,
	pb.SubmissionService_ListSubmissions_FullMethodName:     scope.ListRecords,

	pb.StandardService_CreateStandard_FullMethodName: scope.Administer,
	pb.StandardService_GetStandard_FullMethodName:    scope.ReadCampaigns,
	pb.StandardService_ListStandards_FullMethodName:  scope.ReadCampaigns,
	pb.StandardService_ListItems_FullMethodName:      scope.ReadCampaigns,

	pb.ResultService_CreateResult_FullMethodName:       scope.WriteRecords,
	pb.ResultService_GetResult_FullMethodName:          scope.ReadRecords,
	pb.ResultService_CorrectResult_FullMethodName:      scope.WriteRecords,
	pb.ResultService_DeleteResult_FullMethodName:       scope.WriteRecords,
	pb.ResultService_BatchWriteResults_FullMethodName:  scope.WriteRecords,
	pb.ResultService_ListResultVersions_FullMethodName: scope.ReadRecords,
	pb.ResultService_ListResults_FullMethodName:        scope.ListRecords,

	pb.ScorecardService_CreateScorecard_FullMethodName:  scope.WriteRecords,
	pb.ScorecardService_GetScorecard_FullMethodName:     scope.ReadRecords,
	pb.ScorecardService_CorrectScorecard_FullMethodName: scope.WriteRecords,
	pb.ScorecardService_DeleteScorecard_FullMethodName:  scope.WriteRecords,
	pb.ScorecardService_ListScorecards_FullMethodName:   scope.ListRecords,
	pb.ScorecardService_ListClasses_FullMethodName:      scope.ListRecords,

	pb.ScorecardService_GetScorecardAverages_FullMethodName: scope.ReadRecords,

	pb.ScorecardService_MarkUntested_FullMethodName:  scope.WriteRecords,
	pb.FollowUpService_ListExcuses_FullMethodName:    scope.ListRecords,
	pb.FollowUpService_ExportExcuses_FullMethodName:  scope.ListRecords,
	pb.FollowUpService_ListFailures_FullMethodName:   scope.ListRecords,
	pb.FollowUpService_ExportFailures_FullMethodName: scope.ListRecords,

	pb.RevertService_RevertImport_FullMethodName:             scope.WriteRecords,
	pb.RevertService_ListRevertLines_FullMethodName:          scope.ListRecords,
	pb.ResultService_RestoreResult_FullMethodName:            scope.WriteRecords,
	pb.ScorecardService_RestoreScorecard_FullMethodName:      scope.WriteRecords,
	pb.ScorecardService_ListRemovedScorecards_FullMethodName: scope.ListRecords,
	pb.ScorecardService_MarkLeaver_FullMethodName:            scope.WriteRecords,
	pb.ScorecardService_ListLeavers_FullMethodName:           scope.ListRecords,

	pb.BackfillService_CreateBackfill_FullMethodName:       scope.Administer,
	pb.BackfillService_ListBackfillProblems_FullMethodName: scope.Administer,

	pb.ExportService_FillTemplate_FullMethodName:   scope.ListRecords,
	pb.ExportService_ExportResults_FullMethodName:  scope.ListRecords,
	pb.ExportService_ExportTemplate_FullMethodName: scope.ListRecords,

	pb.GraduationService_ListGraduationRecords_FullMethodName:   scope.ListRecords,
	pb.GraduationService_GetGraduationRecord_FullMethodName:     scope.ReadRecords,
	pb.GraduationService_ExportGraduationRecords_FullMethodName: scope.ListRecords,
	pb.GraduationService_ExportRegistrationCards_FullMethodName: scope.ListRecords,

	pb.ShardService_ListShards_FullMethodName:      scope.Administer,
	pb.ShardService_AddShard_FullMethodName:        scope.Administer,
	pb.ShardService_RebalanceShards_FullMethodName: scope.Administer,
	pb.ShardService_DrainShard_FullMethodName:      scope.Administer,
	pb.ShardService_SpreadCampaign_FullMethodName:  scope.Administer,

	pb.ClusterService_GetCluster_FullMethodName:      scope.Administer,
	pb.ClusterService_AddNode_FullMethodName:         scope.Administer,
	pb.ClusterService_RemoveNode_FullMethodName:      scope.Administer,
	pb.ClusterService_PinWriter_FullMethodName:       scope.Administer,
	pb.ClusterService_CreateSchemaJob_FullMethodName: scope.Administer,
	pb.ClusterService_CancelSchemaJob_FullMethodName: scope.Administer,

	pb.FindingService_ListFindings_FullMethodName:      scope.ListRecords,
	pb.ImportService_ListImportFindings_FullMethodName: scope.ListRecords,

	pb.AuditService_ListAuditEntries_FullMethodName: scope.ListRecords,

	pb.JobService_GetJob_FullMethodName:    scope.ListRecords,
	pb.JobService_ListJobs_FullMethodName:  scope.ListRecords,
	pb.JobService_WatchJob_FullMethodName:  scope.ListRecords,
	pb.JobService_CancelJob_FullMethodName: scope.WriteRecords,

	pb.ImportService_CreateImport_FullMethodName:          scope.WriteRecords,
	pb.ImportService_ListImportSheets_FullMethodName:      scope.ListRecords,
	pb.ImportService_ListColumnMappings_FullMethodName:    scope.ListRecords,
	pb.ImportService_DeleteColumnMapping_FullMethodName:   scope.WriteRecords,
	pb.ImportService_ListImportProblems_FullMethodName:    scope.ListRecords,
	pb.ImportService_ListImportSchools_FullMethodName:     scope.ListRecords,
	pb.ImportService_ListImportChanges_FullMethodName:     scope.ListRecords,
	pb.ImportService_DownloadErrorWorkbook_FullMethodName: scope.ListRecords,

	pb.OperationsService_GetStatus_FullMethodName:           scope.Administer,
	pb.OperationsService_ListParkedEvents_FullMethodName:    scope.Administer,
	pb.OperationsService_ReplayParkedEvents_FullMethodName:  scope.Administer,
	pb.OperationsService_ReconcileCampaign_FullMethodName:   scope.Administer,
	pb.OperationsService_ListDifferences_FullMethodName:     scope.Administer,
	pb.OperationsService_RebuildDestinations_FullMethodName: scope.Administer,

	pb.ReportService_GetReport_FullMethodName:           scope.ReadReports,
	pb.ReportService_GetCompletionReport_FullMethodName: scope.ReadReports,
	pb.ReportService_GetRankingReport_FullMethodName:    scope.ReadReports,
	pb.ReportService_GetSummaryReport_FullMethodName:    scope.ReadReports,
	pb.ReportService_GetTrendReport_FullMethodName:      scope.ReadReports,
	pb.ReportService_GetComparisonReport_FullMethodName: scope.ReadReports,
	pb.ReportService_ExportReport_FullMethodName:        scope.ReadReports,
	pb.ReportService_RefreshReport_FullMethodName:       scope.Administer,
}
