package audit_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/operations/audit"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// threeSchools has students 1 and 2 in classes 1 and 2 of school A, student 3 in B and student 4 in C. C is in West, and the
// others are in East.
func threeSchools(t *testing.T, s *apptest.Server) {
	t.Helper()
	campaign, boys := s.Campaign(t, "2025-10-15"), apptest.Boys(4)
	for i := range boys {
		boys[i].Readings = nil
	}
	boys[1].Class = "2"
	s.Import(t, campaign, s.School(t, "A", "East"), boys[:2]...)
	s.Import(t, campaign, s.School(t, "B", "East"), boys[2])
	s.Import(t, campaign, s.School(t, "C", "West"), boys[3])
}

func TestAuditShowsReadsAndTheExportsThatCouldIncludeAStudent(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		cfg := apptest.Config(t, engine)
		s := apptest.Start(t, cfg)
		threeSchools(t, s)
		teacher, west := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: 1}), s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "West"})
		get := func(token, path string, want int) {
			code, body := s.REST(t, token, "GET", path, "")
			require.Equal(t, want, code, body)
		}
		for range 2 {
			get(teacher, "/v1/students/1", 200)
			get(teacher, "/v1/students/1/history", 200)
			get(teacher, "/v1/campaigns/1/scorecards/1", 200)
		}
		get(west, "/v1/campaigns/1/scorecards/1", 403)
		get(s.Token(t, auth.TokenSpec{Role: scope.Student, Student: 1}), "/v1/students/1/history", 200)
		s.MustRun(t, "export", "--campaign", "1", "--school", "A", "--grade", "8", "--class", "2")
		s.MustRun(t, "export", "--campaign", "1", "--school", "C")
		s.MustRun(t, "template", "--campaign", "1", "--school", "A", "-o", filepath.Join(t.TempDir(), "blank.xlsx"))
		s.MustRun(t, "token", "create-class", "--campaign", "1", "--school", "A", "--grade", "8", "--class", "1")
		s.MustRun(t, "export", "--campaign", "1")
		importFile(t, s, "bad.csv", "8,G9,Di,F,999,50\n", "--dry-run", "--errors", filepath.Join(t.TempDir(), "errors.xlsx"))

		reads := func(token string, student int32) []string {
			return list(t, s.Conn(t, token), &pb.ListAuditEntriesRequest{Kind: pb.AuditKind_AUDIT_KIND_READS, StudentId: student, PageSize: 2})
		}
		exports := []string{"export error_workbook A bad.csv", "export results", "export slips A", "export template A"}
		ofStudent := slices.Concat(exports, []string{"read scorecard Student 1 A", "read history Student 1 A", "read student Student 1 A"})
		assert.Equal(t, ofStudent, reads(teacher, 1))
		assert.Equal(t, ofStudent, reads(s.Config.AdminToken, 1))
		assert.Equal(t, []string{"export results", "export results C"}, reads(west, 0))
		assert.Empty(t, reads(west, 1))
		assert.Empty(t, reads(s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: 1, Classes: []scope.Class{{Grade: 8, Name: "2"}}}), 0))
		assert.Regexp(t, `teacher of school A \(token 1\) +read +history of student 1`, s.MustRun(t, "audit", "--student", "1"))
		assert.NotContains(t, s.MustRun(t, "audit"), "export")

		mother, err := scope.New("Student 1's mother", scope.Grant{Role: scope.Guardian, Student: 1}, scope.Grant{Role: scope.Guardian, Student: 2})
		require.NoError(t, err)
		require.NoError(t, s.Audit.Recorder.RecordRead(t.Context(), mother, audit.Read{Subject: fitness.SubjectHistory, Student: 2}))
		s.Stop()
		s = apptest.Start(t, cfg)
		assert.Contains(t, s.MustRun(t, "audit", "--kind", "reads"), "Student 1's mother", "a shutdown loses no read")
		s.MustRun(t, "student", "erase", "--student", "1", "--yes")
		after := s.MustRun(t, "audit", "--kind", "reads")
		assert.NotRegexp(t, `(?i)student 1\b`, after)
		assert.Regexp(t, `guardian +read +history of student 2`, after)
	})
}

func TestAuditFollowsEachRolesScope(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	threeSchools(t, s)
	s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "West"})
	seenBy := func(spec auth.TokenSpec) map[string]bool {
		page, err := pb.NewAuditServiceClient(s.Conn(t, s.Token(t, spec))).ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{})
		require.NoError(t, err)
		seen := map[string]bool{}
		for _, e := range page.GetEntries() {
			if e.GetSubject() == "token" || e.GetSubject() == "scorecard" {
				seen[fmt.Sprint(e.GetSubject(), max(e.GetSubjectId(), int64(e.GetStudentId())))] = true
			}
		}
		return seen
	}
	assert.Equal(t, map[string]bool{"scorecard2": true}, seenBy(auth.TokenSpec{Role: scope.Teacher, School: 1, Classes: []scope.Class{{Grade: 8, Name: "2"}}}))
	assert.Equal(t, map[string]bool{"scorecard3": true}, seenBy(auth.TokenSpec{Role: scope.Teacher, School: 2}))
	assert.Equal(t, map[string]bool{"scorecard3": true, "token3": true, "token4": true}, seenBy(auth.TokenSpec{Role: scope.SchoolAdmin, School: 2}))
	assert.Equal(t, map[string]bool{
		"scorecard1": true, "scorecard2": true, "scorecard3": true, "token2": true, "token3": true, "token4": true, "token5": true,
	}, seenBy(auth.TokenSpec{Role: scope.Officer, Region: "East"}))

	for _, name := range []string{"City", "Harbour"} {
		s.MustRun(t, "region", "create", name, "--parent", map[string]string{"Harbour": "City"}[name])
	}
	officer := s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "City"})
	_, stderr, exit := s.Command(t, officer, "region", "rename", "--region", "Harbour", "--to", "Port")
	require.Zero(t, exit, "an officer can follow their own job: %s", stderr)
	regionEntries, _, _ := s.Command(t, officer, "audit")
	assert.Regexp(t, `(?s)update +region .*Harbour +Port.*create +region .*Harbour`, regionEntries)
}

// BenchmarkHistory compares a history's read with its audit, which includes the entry's share of a flush.
func BenchmarkHistory(b *testing.B) {
	s := apptest.New(b)
	s.Import(b, s.Campaign(b, "2025-10-15"), s.School(b, "A", "East"), apptest.Boy(1))
	b.Run("call", func(b *testing.B) {
		client := pb.NewStudentServiceClient(s.Admin)
		for b.Loop() {
			_, err := client.GetStudentHistory(b.Context(), &pb.GetStudentHistoryRequest{StudentId: "1"})
			require.NoError(b, err)
		}
	})
	for name, actor := range map[string]func(int) string{
		"audit of a repeat":     func(int) string { return "reader" },
		"audit of a first read": func(i int) string { return fmt.Sprint("reader ", i) },
	} {
		b.Run(name, func(b *testing.B) {
			recorder := audit.NewRecorder(s.Catalog)
			for i := range b.N {
				require.NoError(b, recorder.RecordRead(b.Context(), scope.System(actor(i)), audit.Read{Subject: fitness.SubjectHistory, Student: 1}))
			}
			require.NoError(b, recorder.Flush(b.Context()))
		})
	}
}
