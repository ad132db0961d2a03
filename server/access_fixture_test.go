package server_test

import (
	"fmt"
	"maps"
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
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/store"
)

const (
	// All names in the out-of-scope school contain "south".
	southernName   = "Southern child"
	southernRegion = "Southland"
	// neighbourName names both another class of the northern school and its students.
	neighbourName = "Neighbour"
	// formerClass is the class that the northern students were in, in their year at the southern school.
	formerClass = "Former class"
)

// An accessFixture has schools in three regions. Every caller except the admin belongs to the northern school.
type accessFixture struct {
	*apptest.Server
	campaign, nextCampaign, formerCampaign fitness.CampaignID
	spotCheck                              fitness.CampaignID
	enrolled                               int
	jobs                                   map[fitness.SchoolID]int64
	north, south                           fitness.School
	// inside and outside are shared by the RPCs that change nothing.
	inside  testStudent
	outside outsideStudents
	// ownJobs has the values that name a caller's own jobs, by the caller's name.
	ownJobs map[string]map[string]any
	undo    undoFixture

	admin           rpcClient
	callers         []accessCaller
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
	"user_id", "grant_id", "invitation_id",
}

func newAccessFixture(t *testing.T, connect func(*testing.T, *apptest.Server, string) rpcClient) *accessFixture {
	t.Helper()
	s := apptest.New(t)
	f := &accessFixture{Server: s, campaign: s.Campaign(t, "2024-10-15"), nextCampaign: s.Campaign(t, "2025-10-15")}
	north, south := s.School(t, "NORTH", "Northland"), s.School(t, "SOUTH", southernRegion)
	f.jobs = map[fitness.SchoolID]int64{north.ID: f.dryRun(t, s.Config.AdminToken, north), south.ID: f.dryRun(t, s.Config.AdminToken, south)}
	f.ownJobs = map[string]map[string]any{}
	f.undo = newUndoFixture(t, s, north, south)
	eastern := testStudent{school: s.School(t, "EAST", "Eastland")}
	eastern.student = s.Import(t, f.campaign, eastern.school, apptest.Boy(9999))[0].Student()
	f.north, f.south, f.formerCampaign = north, south, s.Campaign(t, "2022-10-15")
	check, err := s.Campaigns.CreateOnce(t.Context(), scope.System("test"), campaigns.Creation{Name: "Check", Date: 2024_11_15, SpotCheckOf: f.campaign})
	require.NoError(t, err)
	f.spotCheck = check.ID
	f.inside = f.enrol(t, north, "1")
	f.outside = outsideStudents{f.enrol(t, north, neighbourName), f.enrol(t, south, "1"), f.addFormerYear(t, f.inside)}
	for _, retested := range []testStudent{f.inside, f.outside.otherClass, f.outside.otherSchool} {
		f.addRetest(t, retested)
	}
	f.addPeople(t, f.inside)
	f.addPeople(t, f.outside.otherSchool)
	for _, campaign := range []fitness.CampaignID{f.formerCampaign, f.undo.campaign} {
		require.NoError(t, s.Ledger.AwaitDelivery(t.Context(), campaign, store.CampaignView, store.StudentView))
	}
	_, err = pb.NewReportServiceClient(s.Admin).RefreshReport(t.Context(), &pb.RefreshReportRequest{CampaignId: int32(f.campaign)})
	require.NoError(t, err)

	f.unauthenticated = []rpcClient{connect(t, s, ""), connect(t, s, "flt_unknown")}
	f.admin, f.callers = connect(t, s, s.Token(t, auth.TokenSpec{Role: scope.Admin})), accessCallers(f.inside, eastern)
	for i := range f.callers {
		f.callers[i].token = f.credentialOf(t, f.callers[i])
		f.callers[i].client = connect(t, s, f.callers[i].token)
	}
	return f
}

// dryRun runs a dry-run import for the school, and returns the finished job's id.
func (f *accessFixture) dryRun(t *testing.T, token string, school fitness.School) int64 {
	t.Helper()
	path := fmt.Sprintf("/v1/campaigns/%d/imports?dry_run=true&school_code=%s&file_name=%[2]s.csv", f.campaign, school.Code)
	_, response := postFile(t, f.Server, token, path)
	var job pb.Job
	require.NoError(t, protojson.Unmarshal([]byte(response), &job), response)
	_, states := f.REST(t, f.Config.AdminToken, "GET", fmt.Sprintf("/v1/jobs/%d:watch", job.GetId()), "")
	require.Contains(t, states, "JOB_STATE_SUCCEEDED")
	return job.GetId()
}

// withOwnJobs returns a student's values with jobs that the caller ran in place of the admin's.
func (f *accessFixture) withOwnJobs(t *testing.T, caller accessCaller, s testStudent) testStudent {
	t.Helper()
	if f.ownJobs[caller.name] == nil {
		revert := f.undo.importAndRevert(t, f.Server, caller.token, s.school, fmt.Sprint("OWN", len(f.ownJobs)))
		f.ownJobs[caller.name] = map[string]any{
			"job_id": f.dryRun(t, caller.token, s.school), "revert_job_id": revert.GetId(), "import_job_id": revert.GetRevert().GetImportJobId(),
		}
	}
	s.values = maps.Clone(s.values)
	maps.Copy(s.values, f.ownJobs[caller.name])
	return s
}

// needsNewStudents reports whether a call must have students that no other call has. A merge needs them because it is
// refused for a student with a year at another school.
func (r rpcMethod) needsNewStudents() bool {
	verb, _, _ := r.route()
	return r.allowsNonAdmins() && strings.Contains(r.request(), "$") && (verb != "GET" || r.Name() == "PreviewStudentMerge")
}

func (f *accessFixture) newStudent(t *testing.T, rpc rpcMethod, school fitness.School, class string) testStudent {
	t.Helper()
	student := f.enrol(t, school, class)
	if strings.HasSuffix(string(rpc.Name()), "Transfers") {
		f.addTransfers(t, student)
	}
	if strings.Contains(rpc.request(), "$submitted_campaign") {
		f.addSubmission(t, student)
	}
	if peopleFields.MatchString(rpc.request()) {
		f.addPeople(t, student)
	}
	if strings.Contains(rpc.request(), "$district") {
		name := fmt.Sprint(school.Region, " district ", student.student)
		_, err := pb.NewSchoolServiceClient(f.Admin).CreateRegion(t.Context(), &pb.CreateRegionRequest{Name: name, Parent: school.Region})
		require.NoError(t, err)
		student.values["district"] = name
	}
	return student
}

func (f *accessFixture) newOutside(t *testing.T, rpc rpcMethod) outsideStudents {
	t.Helper()
	return outsideStudents{f.enrol(t, f.north, neighbourName), f.newStudent(t, rpc, f.south, "1"), f.addFormerYear(t, f.enrol(t, f.north, "1"))}
}

// addFormerYear gives a student a scorecard at the southern school, and returns the values of a request for it.
func (f *accessFixture) addFormerYear(t *testing.T, s testStudent) testStudent {
	t.Helper()
	jump := fitness.Reading{Item: apptest.Item("standing_long_jump"), Status: fitness.Measured, Value: 200_00}
	outcomes, err := f.Ledger.WriteResults(t.Context(), ledger.Request{Scope: scope.System("test"), Campaign: f.formerCampaign}, []ledger.ResultWrite{{
		Student: s.student, Reading: jump, Enrol: fitness.Placement{School: f.south.ID, Grade: 7, Class: formerClass, Sex: fitness.Male},
	}})
	require.NoError(t, err)
	require.NoError(t, outcomes[0].Err)
	s.values = maps.Clone(s.values)
	s.values["campaign_id"], s.values["data_id"] = f.formerCampaign, outcomes[0].Card.ID.Result(jump.Item)
	return s
}

// addRetest gives a student a result in the spot check.
func (f *accessFixture) addRetest(t *testing.T, s testStudent) {
	t.Helper()
	jump := fitness.Reading{Item: apptest.Item("standing_long_jump"), Status: fitness.Measured, Value: 220_00}
	outcomes, err := f.Ledger.WriteResults(t.Context(), ledger.Request{Scope: scope.System("test"), Campaign: f.spotCheck}, []ledger.ResultWrite{{
		Student: s.student, Reading: jump, Enrol: fitness.Placement{Grade: 8, Sex: fitness.Male},
	}})
	require.NoError(t, err)
	require.NoError(t, outcomes[0].Err)
}

// enrol adds a student whose only result is a long jump.
func (f *accessFixture) enrol(t *testing.T, school fitness.School, class string) testStudent {
	t.Helper()
	f.enrolled++
	jump, row := apptest.Item("standing_long_jump"), apptest.Boy(f.enrolled)
	row.Readings = []fitness.Reading{{Item: jump, Status: fitness.Measured, Value: 221_00}}
	if row.Class = class; school == f.south {
		row.Name = southernName
	} else if class == neighbourName {
		row.Name = neighbourName
	}
	card := f.Import(t, f.campaign, school, row)[0]
	classmate, err := f.Students.CreateStudent(t.Context(), scope.System("test"), school.ID, fitness.Identity{LocalNo: fmt.Sprint("MATE", f.enrolled)})
	require.NoError(t, err)
	links, err := f.Auth.Issue(t.Context(), scope.System("test"), 0, auth.TokenSpec{Role: scope.Guardian, Student: card.Student()})
	require.NoError(t, err)
	mapping := fitness.ColumnMapping{School: school.ID, HeaderKey: fmt.Sprintf("%016x", f.enrolled), Columns: []fitness.MappedColumn{{Name: "A", Meaning: "name"}}}
	require.NoError(t, f.Catalog.SaveColumnMapping(t.Context(), mapping))
	return f.undo.addValues(t, f.Server, class, testStudent{school: school, student: card.Student(), values: map[string]any{
		"campaign_id": f.campaign, "next_campaign": f.nextCampaign, "spot_check": f.spotCheck, "standard": `"cn-2014"`,
		"school_id": school.ID, "school_code": strconv.Quote(school.Code), "region": strconv.Quote(school.Region),
		"student_id": card.Student(), "data_id": card.Result(jump), "version": 1, "revision": 1,
		"job_id": f.jobs[school.ID], "class_name": class,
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
