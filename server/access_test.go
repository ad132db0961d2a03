package server_test

import (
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

var allRoles = []scope.Role{scope.Admin, scope.Analyst, scope.Teacher, scope.Student}

// validRequests has a valid request for each RPC that needs more fields than ids. Admin-only RPCs need no entry.
var validRequests = map[protoreflect.Name]string{
	"CreateStudent":       `{"school_id": $school_id, "local_no": "NEW$student_id"}`,
	"UpdateStudent":       `{"student_id": $student_id, "name": "Renamed"}`,
	"MergeStudent":        `{"student_id": $student_id, "into_student_id": $classmate}`,
	"PreviewStudentMerge": `{"student_id": $student_id, "into_student_id": $classmate}`,
	"CreateResult":        `{"campaign_id": $campaign_id, "student_id": $student_id, "item": "pull_ups", "value": 5}`,
	"CorrectResult":       `{"data_id": $data_id, "version": 1, "value": 231}`,
	"BatchWriteResults":   `{"campaign_id": $campaign_id, "writes": [{"student_id": $student_id, "item": "pull_ups", "value": 5}]}`,
	"CreateScorecard":     `{"campaign_id": $next_campaign, "student_id": $student_id, "placement": {"grade": 9, "sex": "SEX_MALE"}}`,
	"CorrectScorecard":    `{"campaign_id": $campaign_id, "student_id": $student_id, "revision": 1, "class_name": "2"}`,
	"CreateImport":        `{"campaign_id": $campaign_id, "school_code": $school_code, "dry_run": true}`,
	"CreateToken":         `{"role": "ROLE_STUDENT", "student_id": $student_id}`,
	"CreateClassTokens":   `{"campaign_id": $campaign_id, "school_id": $school_id, "grade": 8, "class_name": "1"}`,
	"ListTokens":          `{"school_id": $school_id}`,
	"RevokeToken":         `{"token_id": $link_id}`,
	"RevokeStudentTokens": `{"student_id": $student_id}`,
	"DeleteColumnMapping": `{"school_id": $school_id, "header_key": "$header_key"}`,
	"GetTrendReport":      `{"campaign_ids": [$campaign_id], "filter": {"school_id": $school_id, "region": $region}}`,
	"RequestTransfers":    `{"campaign_id": $campaign_id, "school_id": $school_id, "students": [{"national_no": "$newcomer", "name": "$newcomer"}]}`,
	"ConfirmTransfers":    `{"transfer_ids": [$transfer_out]}`,
	"DeclineTransfers":    `{"transfer_ids": [$transfer_out]}`,
	"CancelTransfers":     `{"transfer_ids": [$transfer_in]}`,
	"RevertImport":        `{"job_id": $import_job_id, "dry_run": true}`,
	"ListRevertLines":     `{"job_id": $revert_job_id}`,
	"RestoreResult":       `{"data_id": $data_id, "version": 1, "restore_version": 1}`,
	"RestoreScorecard":    `{"campaign_id": $removed_campaign, "student_id": $student_id}`,
	"ExportReport": `{"format": "REPORT_FORMAT_CSV", "report": {"campaign_id": $campaign_id, ` +
		`"group_by": ["REPORT_DIMENSION_SCHOOL"], "filter": {"school_id": $school_id, "region": $region}}}`,
	"GetReport": `{"campaign_id": $campaign_id, "group_by": ["REPORT_DIMENSION_SCHOOL"], ` +
		`"filter": {"school_id": $school_id, "region": $region}}`,
}

// scopedFields matches the request fields that each role's scope restricts.
var scopedFields = map[scope.Role]*regexp.Regexp{
	scope.Analyst: regexp.MustCompile(`\$(region|school_id)\b`),
	scope.Teacher: regexp.MustCompile(`\$(school_id|school_code|student_id|data_id|\w*job_id|transfer_in|transfer_out)\b`),
	scope.Student: regexp.MustCompile(`\$(student_id|data_id)\b`),
}

// All names in the out-of-scope school contain "south".
var southern = regexp.MustCompile(`(?i)south`)

func TestAccessTableMatchesTheDocs(t *testing.T) {
	t.Parallel()
	var table strings.Builder
	table.WriteString("| Call | REST | admin | analyst | teacher | student |\n|---|---|---|---|---|---|\n")
	for _, rpc := range allRPCs() {
		verb, path, _ := rpc.route()
		fmt.Fprintf(&table, "| %s | `%s %s` |", rpc.Name(), verb, path)
		for _, role := range allRoles {
			table.WriteString(map[bool]string{true: " yes |", false: " |"}[server.Allows(rpc.path(), role)])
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

// TestAccess calls every RPC of the API with no token and with each role, inside and outside its scope.
func TestAccess(t *testing.T) {
	t.Parallel()
	for name, connect := range map[string]func(*testing.T, *apptest.Server, string) rpcClient{"gRPC": newGRPCClient, "REST": newRESTClient} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newAccessFixture(t, connect)
			// Admin-only RPCs are called last, because they may change any data.
			adminOnly := slices.DeleteFunc(allRPCs(), func(rpc rpcMethod) bool {
				t.Run(string(rpc.Name()), func(t *testing.T) { f.check(t, rpc) })
				return rpc.allowsNonAdmins()
			})
			for _, rpc := range adminOnly {
				code, response := f.clients[scope.Admin](t, rpc, "{}")
				assert.NotContains(t, []codes.Code{codes.Unauthenticated, codes.PermissionDenied, codes.Unimplemented, codes.Internal},
					code, "%s as admin, with an empty request: %s", rpc.Name(), response)
			}
		})
	}
}

func (f *accessFixture) check(t *testing.T, rpc rpcMethod) {
	require.True(t, server.Allows(rpc.path(), scope.Admin), "the RPC has no entry in the access table")
	for _, client := range f.unauthenticated {
		code, response := client(t, rpc, "{}")
		require.Equal(t, codes.Unauthenticated, code, response)
	}
	for _, role := range allRoles {
		switch {
		case !server.Allows(rpc.path(), role):
			code, response := f.clients[role](t, rpc, "{}")
			require.Equal(t, codes.PermissionDenied, code, "as %s: %s", role, response)
			require.Contains(t, response, "ROLE_NOT_ALLOWED")
		case role != scope.Admin:
			f.checkScope(t, rpc, role)
		}
	}
}

func (f *accessFixture) checkScope(t *testing.T, rpc rpcMethod, role scope.Role) {
	template := rpc.request()
	inside, outside := f.north, f.south
	if verb, _, _ := rpc.route(); verb != "GET" {
		inside, outside = f.enrol(t, inside.school), f.enrol(t, outside.school)
		if strings.HasSuffix(string(rpc.Name()), "Transfers") {
			f.addTransfers(t, inside)
			f.addTransfers(t, outside)
		}
	}

	code, response := f.clients[role](t, rpc, inside.fill(template))
	require.Equal(t, codes.OK, code, "as %s, inside its scope (does it need a line in validRequests?): %s", role, response)
	require.NotRegexp(t, southern, response, "as %s, inside its scope", role)

	unfiltered := strings.NewReplacer("$school_id", "0", "$school_code", `""`, "$region", `""`).Replace(template)
	if unfiltered != template {
		code, response = f.clients[role](t, rpc, inside.fill(unfiltered))
		require.NotEqual(t, codes.Internal, code, response)
		require.NotRegexp(t, southern, response, "as %s, naming no school or region", role)
	}

	if !scopedFields[role].MatchString(template) {
		return
	}
	code, response = f.clients[role](t, rpc, outside.fill(template))
	refusedInABatch := strings.Contains(response, apperr.ReasonOutOfScope)
	require.True(t, code == codes.PermissionDenied || code == codes.NotFound || refusedInABatch,
		"as %s, outside its scope: %s %s", role, code, response)
	require.NotContains(t, response, southernName)

	// The same request must succeed for an admin. That shows that the request was valid, and that the refused call
	// changed nothing.
	code, response = f.clients[scope.Admin](t, rpc, outside.fill(template))
	require.Equal(t, codes.OK, code, response)
	require.NotContains(t, response, "google.rpc.ErrorInfo")
}
