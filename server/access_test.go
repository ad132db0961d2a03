package server_test

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/server"
)

var updateAccessPage = flag.Bool("update", false, "rewrite the table in docs/programmers/permissions.md")

var allRoles = scope.Roles()

// validRequests has a valid request for each RPC that needs more fields than ids. Admin-only RPCs need no entry.
var validRequests = map[protoreflect.Name]string{
	"CreateSchool":        `{"code": "NEW$student_id", "region": $region}`,
	"UpdateSchool":        `{"school_id": $school_id, "name": $school_code}`,
	"CreateRegion":        `{"name": "New $student_id", "parent": $region}`,
	"MoveRegion":          `{"region": "$district", "parent": $region, "dry_run": true}`,
	"RenameRegion":        `{"region": "$district", "new_name": "Renamed $district", "dry_run": true}`,
	"DeleteRegion":        `{"region": "$district"}`,
	"CreateStudent":       `{"school_id": $school_id, "local_no": "NEW$student_id"}`,
	"UpdateStudent":       `{"student_id": $student_id, "name": "Renamed"}`,
	"MergeStudent":        `{"student_id": $student_id, "into_student_id": $classmate}`,
	"PreviewStudentMerge": `{"student_id": $student_id, "into_student_id": $classmate}`,
	"CreateResult":        `{"campaign_id": $campaign_id, "student_id": $student_id, "item": "pull_ups", "value": 5}`,
	"CorrectResult":       `{"data_id": $data_id, "version": 1, "value": 231}`,
	"BatchWriteResults":   `{"campaign_id": $campaign_id, "writes": [{"student_id": $student_id, "item": "pull_ups", "value": 5}]}`,
	"CreateScorecard":     `{"campaign_id": $next_campaign, "student_id": $student_id, "placement": {"grade": 9, "class_name": "$class_name", "sex": "SEX_MALE"}}`,
	"CorrectScorecard":    `{"campaign_id": $campaign_id, "student_id": $student_id, "revision": 1, "sex": "SEX_FEMALE"}`,
	"CreateImport":        `{"campaign_id": $campaign_id, "school_code": $school_code, "dry_run": true}`,
	"FillTemplate":        `{"campaign_id": $campaign_id, "school_id": $school_id}`,
	"CreateToken":         `{"role": "ROLE_STUDENT", "student_id": $student_id}`,
	"CreateClassTokens":   `{"campaign_id": $campaign_id, "school_id": $school_id, "grade": 8, "class_name": "1"}`,
	"ListTokens":          `{"school_id": $school_id}`,
	"RevokeToken":         `{"token_id": $link_id}`,
	"RevokeStudentTokens": `{"student_id": $student_id}`,
	"CreateInvitation":    `{"login": "new$student_id", "grant": {"role": "ROLE_TEACHER", "school_id": $school_id}}`,
	"ImportInvitations":   `{"school_id": $school_id, "dry_run": true, "content": "` + base64.StdEncoding.EncodeToString([]byte("login,role\nlisted,teacher\n")) + `"}`,
	"DeleteColumnMapping": `{"school_id": $school_id, "header_key": "$header_key"}`,
	"GetComparisonReport": `{"campaign_id": $spot_check, "group_by": ["REPORT_DIMENSION_CLASS"], "filter": {"school_id": $school_id, "region": $region}}`,
	"GetSummaryReport":    `{"campaign_id": $campaign_id, "filter": {"school_id": $school_id, "region": $region}}`,
	"GetTrendReport":      `{"campaign_ids": [$campaign_id], "filter": {"school_id": $school_id, "region": $region}}`,
	"RequestTransfers":    `{"campaign_id": $campaign_id, "school_id": $school_id, "students": [{"national_no": "$newcomer", "name": "$newcomer"}]}`,
	"ConfirmTransfers":    `{"transfer_ids": [$transfer_out]}`,
	"DeclineTransfers":    `{"transfer_ids": [$transfer_out]}`,
	"CancelTransfers":     `{"transfer_ids": [$transfer_in]}`,
	"SubmitSchool":        `{"campaign_id": $campaign_id, "school_id": $school_id, "dry_run": true}`,
	"WithdrawSubmission":  `{"campaign_id": $submitted_campaign, "school_id": $school_id}`,
	"ApproveSubmission":   `{"campaign_id": $submitted_campaign, "school_id": $school_id, "number": 1}`,
	"ReturnSubmission":    `{"campaign_id": $submitted_campaign, "school_id": $school_id, "reason": "Check again"}`,
	"ListAuditEntries":    `{"school_id": $school_id, "campaign_id": $campaign_id}`,
	"RevertImport":        `{"job_id": $import_job_id, "dry_run": true}`,
	"ListRevertLines":     `{"job_id": $revert_job_id}`,
	"RestoreResult":       `{"data_id": $data_id, "version": 1, "restore_version": 1}`,
	"MarkUntested":        `{"campaign_id": $campaign_id, "student_id": $student_id, "status": "RESULT_STATUS_DEFERRED", "items": ["pull_ups"]}`,
	"RestoreScorecard":    `{"campaign_id": $removed_campaign, "student_id": $student_id}`,
	"ExportReport": `{"format": "REPORT_FORMAT_CSV", "report": {"campaign_id": $campaign_id, ` +
		`"group_by": ["REPORT_DIMENSION_SCHOOL"], "filter": {"school_id": $school_id, "region": $region}}}`,
	"GetReport": `{"campaign_id": $campaign_id, "group_by": ["REPORT_DIMENSION_SCHOOL"], ` +
		`"filter": {"school_id": $school_id, "region": $region}}`,
}

func TestAccessTableMatchesTheDocs(t *testing.T) {
	t.Parallel()
	var table strings.Builder
	table.WriteString("| Call | REST |")
	for _, role := range allRoles {
		fmt.Fprintf(&table, " %s |", role)
	}
	table.WriteString("\n|" + strings.Repeat("---|", 2+len(allRoles)) + "\n")
	for _, rpc := range allRPCs() {
		verb, path, _ := rpc.route()
		fmt.Fprintf(&table, "| %s | `%s %s` |", rpc.Name(), verb, path)
		for _, role := range allRoles {
			switch {
			case server.IsPublic(rpc.path()):
				table.WriteString(" anyone |")
			case !server.Allows(rpc.path(), role):
				table.WriteString(" |")
			case role == scope.Teacher && slices.Contains(wholeSchoolRPCs, rpc.Name()):
				table.WriteString(" whole school |")
			default:
				table.WriteString(" yes |")
			}
		}
		table.WriteString("\n")
	}

	const path = "../docs/programmers/permissions.md"
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	shown := regexp.MustCompile(`(?m)^\| Call \|.*\n(\|.*\n)*`).FindString(string(page))
	require.NotEmpty(t, shown)
	if *updateAccessPage {
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(page), shown, table.String(), 1)), 0o600))
		return
	}
	require.Equal(t, table.String(), shown, "run: go test ./server -run TestAccess -update")
}

// TestAccess calls every RPC of the API with no token and with each kind of grant, inside and outside its scope.
func TestAccess(t *testing.T) {
	t.Parallel()
	for name, connect := range map[string]func(*testing.T, *apptest.Server, string) rpcClient{"gRPC": newGRPCClient, "REST": newRESTClient} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newAccessFixture(t, connect)
			// Admin-only RPCs are called last, because they may change any data.
			adminOnly := slices.DeleteFunc(allRPCs(), func(rpc rpcMethod) bool {
				t.Run(string(rpc.Name()), func(t *testing.T) { f.check(t, rpc) })
				return rpc.allowsNonAdmins() || server.IsPublic(rpc.path())
			})
			for _, rpc := range adminOnly {
				code, response := f.admin(t, rpc, "{}")
				assert.NotContains(t, []codes.Code{codes.Unauthenticated, codes.PermissionDenied, codes.Unimplemented, codes.Internal},
					code, "%s as admin, with an empty request: %s", rpc.Name(), response)
			}
		})
	}
}

func (f *accessFixture) check(t *testing.T, rpc rpcMethod) {
	if server.IsPublic(rpc.path()) {
		code, response := f.unauthenticated[0](t, rpc, "{}")
		require.NotContains(t, []codes.Code{codes.Unimplemented, codes.Internal}, code, response)
		require.NotRegexp(t, southern, response)
		return
	}
	require.True(t, server.Allows(rpc.path(), scope.Admin), "the RPC has no entry in the access table")
	for _, client := range f.unauthenticated {
		code, response := client(t, rpc, "{}")
		require.Equal(t, codes.Unauthenticated, code, response)
	}
	check := accessCheck{accessFixture: f, rpc: rpc, outside: f.outside}
	if rpc.needsNewStudents() {
		check.outside = f.newOutside(t, rpc)
	}
	for _, caller := range f.callers {
		t.Run(caller.name, func(t *testing.T) {
			if server.Allows(rpc.path(), caller.spec.Role) || caller.holdsElsewhere(rpc) {
				check.checkScope(t, caller)
				return
			}
			code, response := caller.client(t, rpc, "{}")
			require.Equal(t, codes.PermissionDenied, code, response)
			require.Contains(t, response, "ROLE_NOT_ALLOWED")
		})
	}
	// The refused requests must succeed for an admin. That shows that they were valid, and that they changed nothing.
	for _, request := range check.refused {
		code, response := f.admin(t, rpc, request)
		require.Equal(t, codes.OK, code, "%s: %s", request, response)
		require.NotContains(t, response, "google.rpc.ErrorInfo")
	}
}

// accessCheck calls one RPC as each caller.
type accessCheck struct {
	*accessFixture
	rpc     rpcMethod
	outside outsideStudents
	refused []string
}

func (c *accessCheck) checkScope(t *testing.T, caller accessCaller) {
	rpc, template, inside := c.rpc, c.rpc.request(), c.inside
	// A grant for one student has no other student inside its scope.
	if rpc.needsNewStudents() && caller.spec.Student == 0 {
		inside = c.newStudent(t, rpc, c.north, "1")
	}
	if slices.Contains(ownAccountRPCs, rpc.Name()) {
		code, response := caller.client(t, rpc, "{}")
		require.NotContains(t, []codes.Code{codes.OK, codes.Unimplemented, codes.Internal}, code, response)
		return
	}
	allowedInside := server.Allows(rpc.path(), caller.spec.Role) && !slices.Contains(caller.refused, rpc.Name())
	if slices.Contains(sessionRPCs, rpc.Name()) {
		code, response := caller.client(t, rpc, "{}")
		require.Equal(t, codes.OK, code, "the caller's own sessions: %s", response)
		allowedInside = caller.spec.Role.Has(scope.ManagePeople)
	}
	if !allowedInside {
		c.requireRefused(t, caller, inside.fill(template))
		c.requireRefused(t, caller, c.outside.otherSchool.fill(template))
		return
	}
	if caller.ownJobsOnly && jobFields.MatchString(template) {
		c.requireRefused(t, caller, inside.fill(template))
		inside = c.withOwnJobs(t, caller, inside)
	}
	requireNoLeak := func(response string) {
		for _, b := range caller.boundariesFor(rpc) {
			require.NotRegexp(t, b.secret, response)
		}
	}

	code, response := caller.client(t, rpc, inside.fill(template))
	require.Equal(t, codes.OK, code, "inside the scope (does the RPC need a line in validRequests?): %s", response)
	require.NotContains(t, response, apperr.ReasonOutOfScope, "inside the scope")
	requireNoLeak(response)

	if unfiltered := strings.NewReplacer("$school_id", "0", "$school_code", `""`, "$region", `""`).Replace(template); unfiltered != template {
		code, response = caller.client(t, rpc, inside.fill(unfiltered))
		require.NotEqual(t, codes.Internal, code, response)
		requireNoLeak(response)
	}

	for _, b := range caller.boundariesFor(rpc) {
		if b.fields.MatchString(template) {
			c.requireRefused(t, caller, b.cross(c.outside).fill(template))
		}
	}
}

func (c *accessCheck) requireRefused(t *testing.T, caller accessCaller, request string) {
	code, response := caller.client(t, c.rpc, request)
	refusedInABatch := strings.Contains(response, apperr.ReasonOutOfScope)
	require.True(t, code == codes.PermissionDenied || code == codes.NotFound || refusedInABatch, "outside the scope: %s: %s %s", request, code, response)
	require.NotRegexp(t, southernName+"|"+neighbourName+"|"+formerClass, response)
	if !slices.Contains(c.refused, request) {
		c.refused = append(c.refused, request)
	}
}
