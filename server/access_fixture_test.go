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

// A walk has two schools in two regions. Every caller but the admin belongs to the northern one.
type walk struct {
	*apptest.Server
	campaign, nextCampaign fitness.CampaignID
	enrolled               int
	jobs                   map[fitness.SchoolID]int64
	north, south           walkSubject

	clients   map[scope.Role]walkClient
	strangers []walkClient
}

// A walkSubject is one student, and all that a request can name about them.
type walkSubject struct {
	school  fitness.School
	student fitness.StudentID
	values  map[string]any
}

// walkFields are the fields that a request is given unless walkRequests has it.
var walkFields = []protoreflect.Name{
	"campaign_id", "school_id", "school_code", "region", "student_id", "data_id", "job_id", "version", "revision", "standard",
}

func newWalk(t *testing.T, connect func(*testing.T, *apptest.Server, string) walkClient) *walk {
	t.Helper()
	s := apptest.New(t)
	w := &walk{Server: s, campaign: s.Campaign(t, "2024-10-15"), nextCampaign: s.Campaign(t, "2025-10-15")}
	north, south := s.School(t, "NORTH", "Northland"), s.School(t, "SOUTH", "Southland")
	w.jobs = map[fitness.SchoolID]int64{north.ID: w.dryRun(t, north), south.ID: w.dryRun(t, south)}
	w.north, w.south = w.enrol(t, north), w.enrol(t, south)
	_, err := pb.NewReportServiceClient(s.Admin).RefreshReport(t.Context(), &pb.RefreshReportRequest{CampaignId: int32(w.campaign)})
	require.NoError(t, err)

	w.strangers = []walkClient{connect(t, s, ""), connect(t, s, "flt_unknown")}
	w.clients = map[scope.Role]walkClient{}
	for _, grant := range []auth.Grant{
		{Role: scope.Admin},
		{Role: scope.Analyst, Region: w.north.school.Region},
		{Role: scope.Teacher, School: w.north.school.ID},
		{Role: scope.Student, Student: w.north.student},
	} {
		w.clients[grant.Role] = connect(t, s, s.Token(t, grant))
	}
	return w
}

// dryRun returns a finished import of the school's.
func (w *walk) dryRun(t *testing.T, school fitness.School) int64 {
	t.Helper()
	path := fmt.Sprintf("/v1/campaigns/%d/imports?dry_run=true&school_code=%s&file_name=%[2]s.csv", w.campaign, school.Code)
	_, answer := postFile(t, w.Server, w.Config.AdminToken, path)
	var job pb.Job
	require.NoError(t, protojson.Unmarshal([]byte(answer), &job), answer)
	_, states := w.REST(t, w.Config.AdminToken, "GET", fmt.Sprintf("/v1/jobs/%d:watch", job.GetId()), "")
	require.Contains(t, states, "JOB_STATE_SUCCEEDED")
	return job.GetId()
}

// enrol adds a student who has only jumped.
func (w *walk) enrol(t *testing.T, school fitness.School) walkSubject {
	t.Helper()
	w.enrolled++
	jump, row := apptest.Item("standing_long_jump"), apptest.Boy(w.enrolled)
	row.Readings = []fitness.Reading{{Item: jump, Status: fitness.Measured, Value: 221_00}}
	if school.Code == "SOUTH" {
		row.Name = southernName
	}
	card := w.Import(t, w.campaign, school, row)[0]
	return walkSubject{school: school, student: card.Student(), values: map[string]any{
		"campaign_id": w.campaign, "next_campaign": w.nextCampaign, "standard": `"cn-2014"`,
		"school_id": school.ID, "school_code": strconv.Quote(school.Code), "region": strconv.Quote(school.Region),
		"student_id": card.Student(), "data_id": card.Result(jump), "version": 1, "revision": 1,
		"job_id": w.jobs[school.ID],
	}}
}

func (s walkSubject) fill(template string) string {
	return os.Expand(template, func(name string) string { return fmt.Sprint(s.values[name]) })
}

// request returns a template of a valid request, in JSON.
func (r walkRPC) request() string {
	if template, ok := walkRequests[r.Name()]; ok {
		return template
	}
	return templateOf(r.Input())
}

func templateOf(message protoreflect.MessageDescriptor) string {
	var members []string
	for _, name := range walkFields {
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
