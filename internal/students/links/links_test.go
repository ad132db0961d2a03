package links_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students/links"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// In a fixture, grade 8 of the northern school has Ann and Bo in class 1, and Cy in a class with no name. Di is at the
// southern school, in another region.
type fixture struct {
	*apptest.Server
	campaign               int32
	north, south           fitness.School
	ann, bo, cy, di        int32
	admin, head, otherHead pb.TokenServiceClient
	officer                pb.TokenServiceClient
}

func newFixture(t *testing.T, engine testenv.Engine) *fixture {
	t.Helper()
	s := apptest.Start(t, apptest.Config(t, engine))
	campaign, rows := s.Campaign(t, "2025-10-15"), apptest.Boys(4)
	for i, name := range []string{"Ann Li", "Bo Li", "Cy Wu", "Di Li"} {
		rows[i].Name = name
	}
	rows[2].Class = ""
	f := &fixture{Server: s, campaign: int32(campaign), north: s.School(t, "NORTH", "East"), south: s.School(t, "SOUTH", "West")}
	cards := append(s.Import(t, campaign, f.north, rows[:3]...), s.Import(t, campaign, f.south, rows[3])...)
	f.ann, f.bo, f.cy, f.di = int32(cards[0].Student()), int32(cards[1].Student()), int32(cards[2].Student()), int32(cards[3].Student())
	client := func(spec auth.TokenSpec) pb.TokenServiceClient {
		return pb.NewTokenServiceClient(s.Conn(t, s.Token(t, spec)))
	}
	f.admin, f.officer = pb.NewTokenServiceClient(s.Admin), client(auth.TokenSpec{Role: scope.Officer, Region: "East"})
	f.head = client(auth.TokenSpec{Role: scope.SchoolAdmin, School: f.north.ID})
	f.otherHead = client(auth.TokenSpec{Role: scope.SchoolAdmin, School: f.south.ID})
	return f
}

func link(t *testing.T, issuer pb.TokenServiceClient, role pb.Role, student int32) *pb.Token {
	t.Helper()
	token, err := issuer.CreateToken(t.Context(), &pb.CreateTokenRequest{Role: role, StudentId: student})
	require.NoError(t, err)
	return token
}

// listed returns the ids of the matching tokens, which it reads one page each.
func listed(t *testing.T, caller pb.TokenServiceClient, req *pb.ListTokensRequest) (ids []int64) {
	t.Helper()
	for req.PageSize = 1; ; {
		page, err := caller.ListTokens(t.Context(), req)
		require.NoError(t, err)
		ids = append(ids, idsOf(page.GetTokens()...)...)
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			return ids
		}
	}
}

func idsOf(tokens ...*pb.Token) []int64 { return lists.Map(tokens, (*pb.Token).GetId) }

func (f *fixture) works(t *testing.T, token *pb.Token) bool {
	t.Helper()
	code, _ := f.REST(t, token.GetSecret(), "GET", "/v1/me", "")
	return code == http.StatusOK
}

func (f *fixture) move(t *testing.T, student int32, to fitness.School) {
	t.Helper()
	_, err := pb.NewStudentServiceClient(f.Admin).UpdateStudent(t.Context(), &pb.UpdateStudentRequest{StudentId: student, SchoolId: new(int32(to.ID))})
	require.NoError(t, err)
}

func TestLinksAreFoundByNameSchoolAndClass(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		ann, bo := link(t, f.head, pb.Role_ROLE_STUDENT, f.ann), link(t, f.admin, pb.Role_ROLE_GUARDIAN, f.bo)
		cy, di := link(t, f.officer, pb.Role_ROLE_STUDENT, f.cy), link(t, f.otherHead, pb.Role_ROLE_STUDENT, f.di)
		north := int32(f.north.ID)
		for i, tc := range []struct {
			caller pb.TokenServiceClient
			req    *pb.ListTokensRequest
			want   []int64
		}{
			{f.head, &pb.ListTokensRequest{}, idsOf(ann, bo, cy)},
			{f.head, &pb.ListTokensRequest{StudentName: "li"}, idsOf(ann, bo)},
			{f.head, &pb.ListTokensRequest{StudentName: "Di Li"}, nil},
			{f.head, &pb.ListTokensRequest{Role: pb.Role_ROLE_GUARDIAN}, idsOf(bo)},
			{f.head, &pb.ListTokensRequest{CampaignId: f.campaign, Grade: 8}, idsOf(cy)},
			{f.head, &pb.ListTokensRequest{CampaignId: f.campaign, Grade: 8, ClassName: "1", StudentName: "bo"}, idsOf(bo)},
			{f.officer, &pb.ListTokensRequest{SchoolId: north}, idsOf(ann, bo, cy)},
			{f.officer, &pb.ListTokensRequest{StudentName: "Di Li"}, nil},
			{f.admin, &pb.ListTokensRequest{StudentName: "Di Li"}, idsOf(di)},
			{f.admin, &pb.ListTokensRequest{Kind: pb.TokenKind_TOKEN_KIND_LINK}, idsOf(ann, bo, cy, di)},
			{f.admin, &pb.ListTokensRequest{Kind: pb.TokenKind_TOKEN_KIND_LINK, SchoolId: north}, idsOf(ann, bo, cy)},
			{f.admin, &pb.ListTokensRequest{Kind: pb.TokenKind_TOKEN_KIND_STAFF}, []int64{1, 2, 3}},
			{f.admin, &pb.ListTokensRequest{SchoolId: north}, []int64{2}},
		} {
			require.Equal(t, tc.want, listed(t, tc.caller, tc.req), "case %d", i)
		}
	})
}

func TestASchoolTouchesNoStaffTokenAndNoOtherSchoolsLink(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	di, south := link(t, f.otherHead, pb.Role_ROLE_STUDENT, f.di), int32(f.south.ID)
	for _, caller := range []pb.TokenServiceClient{f.head, f.officer} {
		refused := func(_ any, err error) {
			t.Helper()
			require.Equal(t, codes.PermissionDenied, status.Code(err), "error: %v", err)
		}
		refused(caller.CreateToken(t.Context(), &pb.CreateTokenRequest{Role: pb.Role_ROLE_TEACHER, SchoolId: int32(f.north.ID)}))
		refused(caller.CreateToken(t.Context(), &pb.CreateTokenRequest{Role: pb.Role_ROLE_STUDENT, StudentId: f.di}))
		refused(caller.CreateToken(t.Context(), &pb.CreateTokenRequest{Role: pb.Role_ROLE_STUDENT, StudentId: f.ann, SchoolId: south}))
		refused(caller.CreateClassTokens(t.Context(), &pb.CreateClassTokensRequest{CampaignId: f.campaign, SchoolId: south, Grade: 8, ClassName: "1"}))
		refused(caller.ListTokens(t.Context(), &pb.ListTokensRequest{Role: pb.Role_ROLE_SCHOOL_ADMIN}))
		refused(caller.ListTokens(t.Context(), &pb.ListTokensRequest{SchoolId: south}))
		refused(caller.RevokeToken(t.Context(), &pb.RevokeTokenRequest{TokenId: 2}))
		refused(caller.RevokeToken(t.Context(), &pb.RevokeTokenRequest{TokenId: di.GetId()}))
		refused(caller.RevokeStudentTokens(t.Context(), &pb.RevokeStudentTokensRequest{StudentId: f.di}))
	}
	require.True(t, f.works(t, di))

	// Reading the whole region's reports gives no say over its links.
	both, err := scope.New("test", scope.Grant{Role: scope.SchoolAdmin, School: f.north.ID}, scope.Grant{Role: scope.Analyst})
	require.NoError(t, err)
	service := links.Service{Catalog: f.Catalog, Ledger: f.Ledger, Students: f.Students, Auth: f.Auth}
	found, err := service.List(t.Context(), both, links.Filter{Name: "Di Li"}, 0, 10)
	require.NoError(t, err)
	require.Empty(t, found)
}

func TestALinkShowsOnlyItsIssuersYears(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	old := link(t, f.otherHead, pb.Role_ROLE_STUDENT, f.di)
	f.move(t, f.di, f.north)
	fromSchool, fromOfficer, fromAdmin := link(t, f.head, pb.Role_ROLE_STUDENT, f.di), link(t, f.officer, pb.Role_ROLE_GUARDIAN, f.di), link(t, f.admin, pb.Role_ROLE_STUDENT, f.di)
	for token, want := range map[*pb.Token]int{old: 200, fromSchool: 403, fromOfficer: 403, fromAdmin: 200} {
		code, body := f.REST(t, token.GetSecret(), "GET", fmt.Sprintf("/v1/campaigns/%d/scorecards/me", f.campaign), "")
		require.Equal(t, want, code, body)
	}

	require.Equal(t, idsOf(fromSchool, fromOfficer, fromAdmin), listed(t, f.head, &pb.ListTokensRequest{}))
	page, err := f.otherHead.ListTokens(t.Context(), &pb.ListTokensRequest{})
	require.NoError(t, err)
	require.Equal(t, idsOf(old), idsOf(page.GetTokens()...))
	require.Zero(t, page.GetTokens()[0].GetStudentSchoolId(), "the old school must not learn the new one")

	slips, err := f.otherHead.CreateClassTokens(t.Context(), &pb.CreateClassTokensRequest{CampaignId: f.campaign, Grade: 8, ClassName: "1", RevokeExisting: true})
	require.NoError(t, err)
	require.Empty(t, slips.GetTokens())
	require.EqualValues(t, 1, slips.GetLeftCount())

	revoked, err := f.head.RevokeStudentTokens(t.Context(), &pb.RevokeStudentTokensRequest{StudentId: f.di})
	require.NoError(t, err)
	require.EqualValues(t, 4, revoked.GetTokenCount())
	require.False(t, f.works(t, old))
}

func TestNewSlipsReplaceTheOldOnes(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		old, guardian, cy := link(t, f.admin, pb.Role_ROLE_STUDENT, f.ann), link(t, f.head, pb.Role_ROLE_GUARDIAN, f.ann), link(t, f.head, pb.Role_ROLE_STUDENT, f.cy)
		require.True(t, f.works(t, old))
		var calls errgroup.Group
		for range 4 {
			calls.Go(func() error {
				_, err := f.head.CreateClassTokens(t.Context(), &pb.CreateClassTokensRequest{CampaignId: f.campaign, Grade: 8, ClassName: "1", RevokeExisting: true})
				return err
			})
		}
		require.NoError(t, calls.Wait())
		require.Equal(t, []bool{false, true, true}, []bool{f.works(t, old), f.works(t, guardian), f.works(t, cy)})

		for _, step := range []struct {
			dryRun          bool
			links, students int32
		}{{true, 3, 2}, {false, 3, 2}, {false, 0, 0}} {
			counts, err := f.head.RevokeStudentTokens(t.Context(), &pb.RevokeStudentTokensRequest{CampaignId: f.campaign, Grade: 8, ClassName: "1", ValidateOnly: step.dryRun})
			require.NoError(t, err)
			require.Equal(t, []int32{step.links, step.students}, []int32{counts.GetTokenCount(), counts.GetStudentCount()})
		}
		require.Equal(t, []bool{false, true}, []bool{f.works(t, guardian), f.works(t, cy)})
	})
}

func TestATeachersTokenKeepsItsClasses(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		token := f.MustRun(t, "token", "create", "--role", "teacher", "--school", "NORTH", "--class", "初二：", "--class", "7: 2班", "--class", "8:")
		require.Contains(t, f.MustRun(t, "token", "list", "--role", "teacher"), "classes 7:2班,8: ")
		for student, want := range map[int32]int{f.cy: 200, f.ann: 403} {
			code, body := f.REST(t, token, "GET", fmt.Sprintf("/v1/campaigns/%d/scorecards/%d", f.campaign, student), "")
			require.Equal(t, want, code, body)
		}
	})
}
