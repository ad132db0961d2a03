package server_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

const southernName = "Southern child"

// An accessFixture has two schools in two regions. Every caller except the admin belongs to the northern school.
type accessFixture struct {
	*apptest.Server
	campaign, nextCampaign fitness.CampaignID
	enrolled               int
	jobs                   map[fitness.SchoolID]int64
	north, south           testStudent
	undo                   undoFixture

	clients         map[scope.Role]rpcClient
	unauthenticated []rpcClient
}

// A testStudent is one student, with the ids and values that a request about the student can contain.
type testStudent struct {
	school  fitness.School
	student fitness.StudentID
	values  map[string]any
}

// idFields are the fields that are filled in for an RPC that has no entry in validRequests.
var idFields = []protoreflect.Name{
	"campaign_id", "school_id", "school_code", "region", "student_id", "data_id", "job_id", "version", "revision", "standard",
}

func newAccessFixture(t *testing.T, connect func(*testing.T, *apptest.Server, string) rpcClient) *accessFixture {
	t.Helper()
	s := apptest.New(t)
	f := &accessFixture{Server: s, campaign: s.Campaign(t, "2024-10-15"), nextCampaign: s.Campaign(t, "2025-10-15")}
	north, south := s.School(t, "NORTH", "Northland"), s.School(t, "SOUTH", "Southland")
	f.jobs = map[fitness.SchoolID]int64{north.ID: f.dryRun(t, north), south.ID: f.dryRun(t, south)}
	f.undo = newUndoFixture(t, s, north, south)
	f.north, f.south = f.enrol(t, north), f.enrol(t, south)
	_, err := pb.NewReportServiceClient(s.Admin).RefreshReport(t.Context(), &pb.RefreshReportRequest{CampaignId: int32(f.campaign)})
	require.NoError(t, err)

	f.unauthenticated = []rpcClient{connect(t, s, ""), connect(t, s, "flt_unknown")}
	f.clients = map[scope.Role]rpcClient{}
	for _, grant := range []auth.TokenSpec{
		{Role: scope.Admin},
		{Role: scope.Analyst, Region: f.north.school.Region},
		{Role: scope.Teacher, School: f.north.school.ID},
		{Role: scope.Student, Student: f.north.student},
	} {
		f.clients[grant.Role] = connect(t, s, s.Token(t, grant))
	}
	return f
}

// dryRun runs a dry-run import for the school, and returns the finished job's id.
func (f *accessFixture) dryRun(t *testing.T, school fitness.School) int64 {
	t.Helper()
	path := fmt.Sprintf("/v1/campaigns/%d/imports?dry_run=true&school_code=%s&file_name=%[2]s.csv", f.campaign, school.Code)
	_, response := postFile(t, f.Server, f.Config.AdminToken, path)
	var job pb.Job
	require.NoError(t, protojson.Unmarshal([]byte(response), &job), response)
	_, states := f.REST(t, f.Config.AdminToken, "GET", fmt.Sprintf("/v1/jobs/%d:watch", job.GetId()), "")
	require.Contains(t, states, "JOB_STATE_SUCCEEDED")
	return job.GetId()
}

// enrol adds a student whose only result is a long jump.
func (f *accessFixture) enrol(t *testing.T, school fitness.School) testStudent {
	t.Helper()
	f.enrolled++
	jump, row := apptest.Item("standing_long_jump"), apptest.Boy(f.enrolled)
	row.Readings = []fitness.Reading{{Item: jump, Status: fitness.Measured, Value: 221_00}}
	if school.Code == "SOUTH" {
		row.Name = southernName
	}
	card := f.Import(t, f.campaign, school, row)[0]
	classmate, err := f.Students.CreateStudent(t.Context(), scope.System("test"), school.ID, fitness.Identity{LocalNo: fmt.Sprint("MATE", f.enrolled)})
	require.NoError(t, err)
	links, err := f.Auth.Issue(t.Context(), scope.System("test"), 0, auth.TokenSpec{Role: scope.Guardian, Student: card.Student()})
	require.NoError(t, err)
	mapping := fitness.ColumnMapping{School: school.ID, HeaderKey: fmt.Sprintf("%016x", f.enrolled), Columns: []fitness.MappedColumn{{Name: "A", Meaning: "name"}}}
	require.NoError(t, f.Catalog.SaveColumnMapping(t.Context(), mapping))
	return f.undo.addValues(t, f.Server, testStudent{school: school, student: card.Student(), values: map[string]any{
		"campaign_id": f.campaign, "next_campaign": f.nextCampaign, "standard": `"cn-2014"`,
		"school_id": school.ID, "school_code": strconv.Quote(school.Code), "region": strconv.Quote(school.Region),
		"student_id": card.Student(), "data_id": card.Result(jump), "version": 1, "revision": 1,
		"job_id":    f.jobs[school.ID],
		"classmate": classmate.ID, "header_key": mapping.HeaderKey, "link_id": links[0].ID,
	}})
}

// addTransfers adds the values that a request about transfers can contain. The other party is a third school.
func (f *accessFixture) addTransfers(t *testing.T, s testStudent) {
	t.Helper()
	other := f.School(t, fmt.Sprint("OTHER", s.student), "Elsewhere")
	addStudent := func(prefix string, school fitness.School) string {
		number := fmt.Sprint(prefix, s.student)
		_, err := f.Students.CreateStudent(t.Context(), scope.System("test"), school.ID, fitness.Identity{NationalNo: number, Name: number})
		require.NoError(t, err)
		return number
	}
	request := func(number string, to fitness.School) int64 {
		response, err := pb.NewTransferServiceClient(f.Admin).RequestTransfers(t.Context(), &pb.RequestTransfersRequest{
			CampaignId: int32(f.campaign), SchoolId: int32(to.ID), Students: []*pb.RequestedStudent{{NationalNo: number, Name: number}},
		})
		require.NoError(t, err)
		return response.GetOutcomes()[0].GetTransfer().GetId()
	}
	s.values["newcomer"] = addStudent("NEWCOMER", other)
	s.values["transfer_in"] = request(addStudent("IN", other), s.school)
	s.values["transfer_out"] = request(addStudent("OUT", s.school), other)
}

func (s testStudent) fill(template string) string {
	return os.Expand(template, func(name string) string { return fmt.Sprint(s.values[name]) })
}

// request returns a template of a valid request, in JSON.
func (r rpcMethod) request() string {
	if template, ok := validRequests[r.Name()]; ok {
		return template
	}
	return templateOf(r.Input())
}

func templateOf(message protoreflect.MessageDescriptor) string {
	var members []string
	for _, name := range idFields {
		switch field := message.Fields().ByName(name); {
		case field == nil:
		case name == "student_id" && field.Kind() == protoreflect.StringKind:
			members = append(members, `"student_id": "$student_id"`)
		default:
			members = append(members, fmt.Sprintf(`"%s": $%[1]s`, name))
		}
	}
	if filter := message.Fields().ByName("filter"); filter != nil {
		members = append(members, `"filter": `+templateOf(filter.Message()))
	}
	return "{" + strings.Join(members, ", ") + "}"
}
