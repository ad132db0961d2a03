package graduation_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// boyIn returns apptest.Boy in a grade. His totals are 85.7, 80.7 and 77.1 in grades 7, 8 and 9.
func boyIn(n int, grade fitness.Grade, class string) fitness.Enrolment {
	boy := apptest.Boy(n)
	boy.Grade, boy.Class = grade, class
	return boy
}

func excused(boy fitness.Enrolment, status fitness.Status, reason string) fitness.Enrolment {
	for i, reading := range boy.Readings {
		boy.Readings[i] = fitness.Reading{Item: reading.Item, Status: status, Excuse: fitness.NewExcuse(fitness.ExcuseDetails{Reason: reason})}
	}
	return boy
}

// transferFixture has three years. Students 1 and 2 move from the old school to the new one for the third.
type transferFixture struct {
	*apptest.Server
	old, new               fitness.School
	oldTeacher, newTeacher string
}

func newTransferFixture(t *testing.T, s *apptest.Server) transferFixture {
	t.Helper()
	f := transferFixture{Server: s, old: s.School(t, "FORMER", "North"), new: s.School(t, "NEW", "South")}
	s.Import(t, s.Campaign(t, "2023-10-15"), f.old, excused(boyIn(1, 7, "Larks"), fitness.Absent, ""), boyIn(2, 7, "Larks"))
	s.Import(t, s.Campaign(t, "2024-10-15"), f.old, excused(boyIn(1, 8, "Larks"), fitness.Absent, ""), excused(boyIn(2, 8, "Larks"), fitness.Exempt, "asthma"))
	s.Import(t, s.Campaign(t, "2025-10-15"), f.new, boyIn(1, 9, "1"), boyIn(2, 9, "1"), boyIn(3, 9, "1"), excused(boyIn(4, 9, "2"), fitness.Exempt, "fracture"))
	f.oldTeacher = s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.old.ID})
	f.newTeacher = s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.new.ID})
	return f
}

// list returns the main columns of each line of the graduation list.
func list(t *testing.T, s *apptest.Server, token string, args ...string) (lines []string) {
	t.Helper()
	stdout, stderr, exit := s.Command(t, token, append([]string{"export", "--graduation", "--campaign"}, args...)...)
	require.Zero(t, exit, stderr)
	for _, line := range sampletest.Lines(t, []byte(stdout)) {
		var cells []string
		for column := range strings.FieldsSeq("student_no score band final status under_50 years_used years_missing years_exempt") {
			cells = append(cells, line[column])
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return lines
}

func (f transferFixture) history(t *testing.T, token, student string) *pb.StudentHistory {
	t.Helper()
	history, err := pb.NewStudentServiceClient(f.Conn(t, token)).GetStudentHistory(t.Context(), &pb.GetStudentHistoryRequest{StudentId: student})
	require.NoError(t, err)
	return history
}

const oldSchoolDetails = `FORMER|Larks|asthma|85\.7|ABSENT`

func TestAScoreIsTheSameWhoeverAsks(t *testing.T) {
	t.Parallel()
	f := newTransferFixture(t, apptest.New(t))
	for name, grant := range map[string]auth.TokenSpec{
		"teacher":       {Role: scope.Teacher, School: f.new.ID},
		"class teacher": {Role: scope.Teacher, School: f.new.ID, Classes: []scope.Class{{Grade: 9, Name: "1"}}},
		"officer":       {Role: scope.Officer, Region: "South"},
		"school's link": {Role: scope.Student, Student: 2, School: f.new.ID},
	} {
		token := f.Token(t, grant)
		history := f.history(t, token, "2")
		assert.InDelta(t, 81.4, history.GetGraduation().GetScore(), 0, name)
		assert.Equal(t, pb.GraduationStatus_GRADUATION_STATUS_FINAL, history.GetStage().GetStatus(), name)
		assert.NotRegexp(t, oldSchoolDetails, protojson.Format(history), name)
		code, body := f.REST(t, token, http.MethodGet, "/v1/campaigns/3/graduationRecords/2", "")
		require.Equal(t, http.StatusOK, code, body)
		assert.Contains(t, body, "81.4", name)
		assert.NotRegexp(t, oldSchoolDetails, body, name)
	}
	_, body := f.REST(t, f.Config.AdminToken, http.MethodGet, "/v1/campaigns/3/graduationRecords/2", "")
	assert.Regexp(t, `(?s)85\.7.*Larks.*asthma`, body)
	assert.Equal(t, []int32{2023, 2024}, f.history(t, f.newTeacher, "3").GetGraduation().GetMissingYears())
}

func TestASchoolDoesNotFollowAStudentWhoHasLeft(t *testing.T) {
	t.Parallel()
	f := newTransferFixture(t, apptest.New(t))
	for _, token := range []string{f.oldTeacher, f.Token(t, auth.TokenSpec{Role: scope.Student, Student: 2, School: f.old.ID})} {
		history := f.history(t, token, "2")
		assert.InDelta(t, 85.7, history.GetGraduation().GetScore(), 0)
		assert.Len(t, history.GetStage().GetYears(), 2)
		code, _ := f.REST(t, token, http.MethodGet, "/v1/campaigns/3/graduationRecords/2", "")
		assert.Equal(t, http.StatusForbidden, code)
	}
	assert.Empty(t, list(t, f.Server, f.oldTeacher, "3"))
	assert.Equal(t, "G000002,85.7,good,false,provisional,false,2023-2024,,2024-2025", list(t, f.Server, f.oldTeacher, "2")[1])

	// A school that has taken a student in has their score before it has a scorecard.
	f.MustRun(t, "student", "transfer", "--student", "3", "--school", "FORMER")
	history := f.history(t, f.oldTeacher, "3")
	assert.Empty(t, history.GetEntries())
	assert.InDelta(t, 77.1, history.GetGraduation().GetScore(), 0)
}

func TestTheListReadsTheShardsAndSkipsCampaignsThatDoNotCount(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newTransferFixture(t, apptest.Start(t, apptest.Config(t, engine), "relay"))
		spotCheck, err := f.Catalog.AddCampaign(t.Context(), fitness.Campaign{
			Name: "Spot check", Date: 20241115, SpotCheckOf: 2, WriteRules: fitness.WriteRules{Standard: fitness.DefaultStandard().Ref},
		}, fitness.Audit{})
		require.NoError(t, err)
		_, err = pb.NewResultServiceClient(f.Admin).BatchWriteResults(t.Context(), completeWrites(spotCheck.ID, 1, f.old.ID))
		require.NoError(t, err)
		want := []string{
			"G000001,38.55,fail,true,final,true,2023-2024 2024-2025 2025-2026,,",
			"G000002,81.4,good,true,final,false,2023-2024 2025-2026,,2024-2025",
			"G000003,77.1,pass,true,final_years_missing,false,2025-2026,2023-2024 2024-2025,",
			"G000004,,,false,exempt,false,,2023-2024 2024-2025,2025-2026",
		}
		assert.Equal(t, want, list(t, f.Server, f.newTeacher, "3"))
		assert.ElementsMatch(t, want, list(t, f.Server, f.Config.AdminToken, "3"))
		assert.Equal(t, want, list(t, f.Server, f.Config.AdminToken, "3", "--region", "South"))
		assert.Empty(t, list(t, f.Server, f.Config.AdminToken, "3", "--region", "North"))
		assert.Equal(t, want[:1], list(t, f.Server, f.newTeacher, "3", "--under-50"))
		assert.Equal(t, want[3:], list(t, f.Server, f.newTeacher, "3", "--grade", "初三", "--class", "2", "--final-grades"))
		assert.Empty(t, list(t, f.Server, f.oldTeacher, "2", "--final-grades"))
		assert.Contains(t, f.MustRun(t, "audit", "--school", "NEW", "--kind", "reads"), "graduation")

		_, err = f.Catalog.ChangeCampaign(t.Context(), 1, fitness.Audit{}, func(c *fitness.Campaign) error {
			c.State = fitness.StateHidden
			return nil
		})
		require.NoError(t, err)
		assert.Equal(t, "G000002,77.1,pass,true,final_years_missing,false,2025-2026,2023-2024,2024-2025", list(t, f.Server, f.newTeacher, "3")[1])
		for _, campaign := range []fitness.CampaignID{1, spotCheck.ID} {
			_, body := f.REST(t, f.oldTeacher, http.MethodGet, fmt.Sprintf("/v1/campaigns/%d/graduationRecords:export", campaign), "")
			assert.Contains(t, body, "CAMPAIGN_DOES_NOT_COUNT")
		}
	})
}

// completeWrites gives a student of grade 8 the results of apptest.Boy.
func completeWrites(campaign fitness.CampaignID, student int32, school fitness.SchoolID) *pb.BatchWriteResultsRequest {
	req := &pb.BatchWriteResultsRequest{CampaignId: int32(campaign)}
	for _, reading := range apptest.Boy(1).Readings {
		req.Writes = append(req.Writes, &pb.ResultWrite{
			StudentId: student, Item: fitness.DefaultStandard().Item(reading.Item).Code, Value: new(reading.Value.Float()),
			Placement: &pb.Placement{SchoolId: int32(school), Grade: 8, ClassName: "Larks", Sex: pb.Sex_SEX_MALE},
		})
	}
	return req
}

func TestPagesGoByGradeAndClass(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	campaign, school, boys := s.Campaign(t, "2025-10-15"), s.School(t, "N", ""), apptest.Boys(620)
	boys[0].Grade, boys[1].Class, boys[2].Class = 9, "10", "2"
	s.Import(t, campaign, school, boys...)
	client := pb.NewGraduationServiceClient(s.Admin)
	req := &pb.ListGraduationRecordsRequest{CampaignId: int32(campaign), PageSize: 550}
	_, err := client.ListGraduationRecords(t.Context(), req)
	require.ErrorContains(t, err, "school_id")

	var ids []int32
	for req.SchoolId = int32(school.ID); len(ids) == 0 || req.GetPageToken() != ""; {
		page, err := client.ListGraduationRecords(t.Context(), req)
		require.NoError(t, err)
		for _, record := range page.GetRecords() {
			ids = append(ids, record.GetStudentId())
		}
		req.PageToken = page.GetNextPageToken()
	}
	require.Len(t, ids, 620)
	assert.IsIncreasing(t, ids[:617])
	assert.Equal(t, []int32{3, 2, 1}, ids[617:])

	req.IncludeScorecards = true
	page, err := client.ListGraduationRecords(t.Context(), req)
	require.NoError(t, err)
	require.Len(t, page.GetRecords(), 100)
	assert.NotEmpty(t, page.GetRecords()[0].GetStage().GetYears()[1].GetScorecard().GetResults())
}

// workbookText exports a workbook as the new school's teacher, and returns each sheet's text.
func (f transferFixture) workbookText(t *testing.T, args ...string) map[string]string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out.xlsx")
	_, stderr, exit := f.Command(t, f.newTeacher, append([]string{"export", "--campaign", "3", "-o", path}, args...)...)
	require.Zero(t, exit, stderr)
	book, err := excelize.OpenFile(path)
	require.NoError(t, err)
	defer book.Close()
	sheets := map[string]string{}
	for _, name := range book.GetSheetList() {
		rows, err := book.GetRows(name)
		require.NoError(t, err)
		for _, row := range rows {
			sheets[name] += strings.Join(slices.DeleteFunc(row, func(cell string) bool { return cell == "" }), "|") + "\n"
		}
		assert.NotRegexp(t, oldSchoolDetails, sheets[name])
	}
	return sheets
}

func TestWorkbooks(t *testing.T) {
	t.Parallel()
	f := newTransferFixture(t, apptest.New(t))
	retaken := boyIn(5, 9, "2")
	for i, reading := range retaken.Readings {
		if reading.Item == apptest.Item("pull_ups") {
			retaken.Readings[i] = reading.AsRetakeOf(fitness.Reading{Item: reading.Item, Status: fitness.Measured})
		}
	}
	f.Import(t, 3, f.new, retaken)

	cards := f.workbookText(t, "--cards", "--language", "en")
	require.Len(t, cards, 2)
	assert.Regexp(t, `(?s)Student 1.*Total\|Counted\|Counted\|77\.1\n.*38\.55 · Fail · Final · Under 50\n.*PE teacher`+
		`.*Student 2.*Total\|Counted\|Exempt\|77\.1\n`+
		`.*Student 3.*Final, with years missing · Missing: 2023-2024 2024-2025`, cards["Grade 9 1"])
	assert.Regexp(t, `(?s)Student 4.*Graduation score\|Exempt.*fracture.*Student 5.*\|8\*\|.*score\|77\.1.*First results: Pull-ups 0, Total \d`, cards["Grade 9 2"])

	one := f.workbookText(t, "--cards", "--student", "4", "--language", "zh")["初三 2"]
	assert.Contains(t, one, "毕业成绩|免测")
	assert.NotContains(t, one, "Student 5")
	assert.Contains(t, f.workbookText(t, "--graduation", "--language", "zh")["毕业成绩"], "初三|1|G000001|Student 1|男|38.55|不及格|最终成绩|低于 50 分|")

	for want, args := range map[string][]string{
		"needs -o":      {"--cards"},
		"needs --cards": {"--graduation", "--student", "1"},
		"school":        {"--cards", "-o", filepath.Join(t.TempDir(), "all.xlsx")},
	} {
		_, stderr, exit := f.Command(t, f.Config.AdminToken, append([]string{"export", "--campaign", "3"}, args...)...)
		assert.NotZero(t, exit)
		assert.Contains(t, stderr, want)
	}
}
