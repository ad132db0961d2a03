package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/server"
)

func TestMeWorksOnEveryRouteThatTakesAStudent(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite), "reports")
	campaign := s.Campaign(t, "2025-10-15")
	student := s.Import(t, campaign, s.School(t, "NORTH", ""), apptest.Boys(2)...)[1].Student()
	own := s.Token(t, auth.TokenSpec{Role: scope.Guardian, Student: student})
	rest, overGRPC, admin := newRESTClient(t, s, own), newGRPCClient(t, s, own), newRESTClient(t, s, s.Config.AdminToken)
	var answered int
	for _, rpc := range allRPCs() {
		_, path, body := rpc.route()
		if rpc.Input().Fields().ByName("student_id") == nil || body == "*" && !strings.Contains(path, "{student_id}") {
			continue
		}
		request := func(student string) string {
			var members []string
			if strings.Contains(path, "{campaign_id}") {
				members = append(members, fmt.Sprintf(`"campaign_id": %d`, campaign))
			}
			if student != "" {
				members = append(members, fmt.Sprintf(`"student_id": %q`, student))
			}
			return "{" + strings.Join(members, ", ") + "}"
		}
		call := func(client rpcClient, student string) string {
			code, response := client(t, rpc, request(student))
			return fmt.Sprint(code, response)
		}
		if verb, _, _ := rpc.route(); body == "*" {
			route := strings.NewReplacer("{campaign_id}", fmt.Sprint(campaign), "{student_id}", "me").Replace(path)
			_, response := s.REST(t, s.Config.AdminToken, verb, route, "{}")
			require.Contains(t, response, "needs a student's token", rpc.Name())
			continue
		}
		require.Contains(t, call(admin, "me"), "needs a student's token", rpc.Name())
		require.Equal(t, call(rest, fmt.Sprint(student)), call(rest, "me"), rpc.Name())
		if server.Allows(rpc.path(), scope.Guardian) {
			answered++
			require.True(t, strings.HasPrefix(call(overGRPC, ""), codes.OK.String()), rpc.Name())
			require.Equal(t, call(overGRPC, fmt.Sprint(student)), call(overGRPC, ""), rpc.Name())
		}
	}
	require.GreaterOrEqual(t, answered, 4)
}

func TestAStudentReadsTheirSchoolVersionsAveragesAndTables(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	campaign, rows := s.Campaign(t, "2025-10-15"), apptest.Boys(24)
	school := s.School(t, "NORTH", "")
	for i := range rows[12:] {
		rows[12+i].Class = ""
	}
	card := s.Import(t, campaign, school, rows...)[12]
	jump := int64(card.Result(apptest.Item("standing_long_jump")))
	_, err := pb.NewResultServiceClient(s.Admin).CorrectResult(t.Context(), &pb.CorrectResultRequest{DataId: jump, Version: 1, Value: new(233.0), Reason: "for staff"})
	require.NoError(t, err)
	_, err = pb.NewReportServiceClient(s.Admin).RefreshReport(t.Context(), &pb.RefreshReportRequest{CampaignId: int32(campaign)})
	require.NoError(t, err)
	conn := s.Conn(t, s.Token(t, auth.TokenSpec{Role: scope.Student, Student: card.Student()}))

	caller, err := pb.NewTokenServiceClient(conn).GetCaller(t.Context(), &pb.GetCallerRequest{})
	require.NoError(t, err)
	student, err := pb.NewStudentServiceClient(conn).GetStudent(t.Context(), &pb.GetStudentRequest{})
	require.NoError(t, err)
	history, err := pb.NewStudentServiceClient(conn).GetStudentHistory(t.Context(), &pb.GetStudentHistoryRequest{})
	require.NoError(t, err)
	require.NotEmpty(t, school.Name)
	require.Equal(t, []string{school.Name, school.Name, school.Name},
		[]string{caller.GetStudentSchoolName(), student.GetSchoolName(), history.GetEntries()[0].GetSchoolName()})

	versions, err := pb.NewResultServiceClient(conn).ListResultVersions(t.Context(), &pb.ListResultVersionsRequest{DataId: jump})
	require.NoError(t, err)
	require.Len(t, versions.GetVersions(), 2)
	newest := versions.GetVersions()[0]
	require.Equal(t, []any{233.0, "", ""}, []any{newest.GetResult().GetValue(), newest.GetActor(), newest.GetReason()})

	require.Regexp(t, `standing_long_jump +222\.0 +\S+ +221\.5 `,
		s.MustRun(t, "scorecard", "averages", "--campaign", fmt.Sprint(campaign), "--student", fmt.Sprint(card.Student())))

	std, err := pb.NewStandardServiceClient(conn).GetStandard(t.Context(), &pb.GetStandardRequest{Standard: "cn-2014", IncludeTables: true, Sex: pb.Sex_SEX_MALE, Grade: 8})
	require.NoError(t, err)
	var weights float64
	rules := map[string]*pb.ItemRule{}
	for _, cohort := range std.GetCohorts() {
		for _, rule := range cohort.GetItemRules() {
			weights, rules[rule.GetItem()] = weights+rule.GetWeight(), rule
		}
	}
	require.InDelta(t, 100, weights, 1e-9)
	best, bonus := rules["pull_ups"].GetScores()[0], rules["pull_ups"].GetBonuses()[0]
	require.Equal(t, []float64{14, 100, 24, 10, 20}, []float64{best.GetThreshold(), best.GetPoints(), bonus.GetThreshold(), bonus.GetPoints(), std.GetBonusCap()})
	require.Len(t, rules["bmi"].GetRanges(), 4)
}
