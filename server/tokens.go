package server

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/internal/students/links"
	"github.com/fitledger/fitledger/store"
)

type tokenService struct {
	pb.UnimplementedTokenServiceServer
	auth      *auth.Authenticator
	students  *students.Service
	links     *links.Service
	ledger    *ledger.Ledger
	publicURL string
}

func (s *tokenService) GetCaller(ctx context.Context, _ *pb.GetCallerRequest) (*pb.Caller, error) {
	principal := auth.FromContext(ctx)
	caller, limit := principal.Scope, principal.Scope.Limit()
	response := &pb.Caller{
		Role: roleProtos[caller.Role()], Actor: caller.Actor(), Region: limit.Region, StudentId: int32(limit.Student),
		ExpireTime: timestampIfSet(principal.Expires), Grants: lists.Map(caller.Grants(), grantProto), PublicUrl: s.publicURL,
	}
	response.SessionId = principal.Session
	if user := principal.User; user.ID != 0 {
		response.User = &pb.CallerUser{Id: user.ID, Login: user.Login, Name: user.Name}
	}
	response.StudentSchoolName = s.students.OwnSchoolName(ctx, caller)
	if limit.School == 0 || !caller.Has(scope.ReadSchools) {
		return response, nil
	}
	school, err := s.students.School(ctx, caller, limit.School)
	response.School = schoolProto(school)
	return response, err
}

func (s *tokenService) CreateToken(ctx context.Context, req *pb.CreateTokenRequest) (*pb.Token, error) {
	lifetime, err := lifetimeOf(req.GetTtl())
	if err != nil {
		return nil, err
	}
	opts := auth.IssueOptions{Lifetime: lifetime, RevokeExisting: req.GetRevokeExisting()}
	issued, _, err := s.auth.IssueWith(ctx, callerOf(ctx), opts, auth.TokenSpec{
		Role:    roleOf(req.GetRole()),
		Name:    req.GetName(),
		School:  fitness.SchoolID(req.GetSchoolId()),
		Region:  req.GetRegion(),
		Classes: lists.Map(req.GetClasses(), grantedClassOf),
		Student: fitness.StudentID(req.GetStudentId()),
	})
	if err != nil {
		return nil, err
	}
	token := issuedTokenProto(issued[0])
	token.UnknownClasses = newClassChecker(s.ledger).unknown(ctx, auth.GrantOf(&issued[0].Token))
	return token, nil
}

func (s *tokenService) CreateClassTokens(ctx context.Context, req *pb.CreateClassTokensRequest) (*pb.CreateClassTokensResponse, error) {
	class, classErr := rosterClassOf(req)
	role, roleErr := optionalRoleOf(req.GetRole())
	lifetime, err := lifetimeOf(req.GetTtl())
	if err := apperr.First(classErr, roleErr, err); err != nil {
		return nil, err
	}
	opts := auth.IssueOptions{Lifetime: lifetime, RevokeExisting: req.GetRevokeExisting()}
	made, err := s.links.IssueForClass(ctx, callerOf(ctx), class, cmp.Or(role, scope.Student), opts)
	return &pb.CreateClassTokensResponse{
		RevokedCount: int32(made.Revoked), LeftCount: int32(made.Left),
		Tokens: lists.Map(made.Slips, func(slip links.Slip) *pb.StudentToken {
			return &pb.StudentToken{StudentNo: slip.Student.Number(), StudentName: slip.Student.Name, Token: issuedTokenProto(slip.Token)}
		}),
	}, err
}

func (s *tokenService) ListTokens(ctx context.Context, req *pb.ListTokensRequest) (*pb.ListTokensResponse, error) {
	class, err := rosterClassOf(req)
	if pb.TokenKind_name[int32(req.GetKind())] == "" {
		err = apperr.InvalidField("kind", "is not a known kind")
	}
	if err != nil {
		return nil, err
	}
	filter := links.Filter{
		Kind: links.Kind(req.GetKind()), Role: roleOf(req.GetRole()), Student: fitness.StudentID(req.GetStudentId()),
		Name: req.GetStudentName(), Class: class,
	}
	tokens, next, err := readPage(req, tokensQuery(filter),
		func(after int64, limit int) ([]links.Listed, error) {
			return s.links.List(ctx, callerOf(ctx), filter, after, limit)
		},
		func(token *links.Listed) int64 { return token.ID })
	return &pb.ListTokensResponse{NextPageToken: next, Tokens: lists.Map(tokens, func(listed links.Listed) *pb.Token {
		token, holder := tokenProto(listed.Token), listed.Holder
		token.StudentName, token.StudentNo, token.StudentSchoolId = holder.Name, holder.Number(), int32(holder.School)
		return token
	})}, err
}

func (s *tokenService) RevokeStudentTokens(ctx context.Context, req *pb.RevokeStudentTokensRequest) (*pb.RevokeStudentTokensResponse, error) {
	class, classErr := rosterClassOf(req)
	role, err := optionalRoleOf(req.GetRole())
	if err := apperr.First(classErr, err); err != nil {
		return nil, err
	}
	linkCount, studentCount, err := s.links.Revoke(ctx, callerOf(ctx), links.Revocation{
		Student: fitness.StudentID(req.GetStudentId()), Class: class, Role: role, DryRun: req.GetValidateOnly(),
	})
	return &pb.RevokeStudentTokensResponse{TokenCount: int32(linkCount), StudentCount: int32(studentCount)}, err
}

func (s *tokenService) RevokeToken(ctx context.Context, req *pb.RevokeTokenRequest) (*pb.Token, error) {
	token, err := s.auth.Revoke(ctx, callerOf(ctx), req.GetTokenId())
	return tokenProto(token), err
}

// grantedClassOf converts a class. A grade that is out of range becomes 0, which the grant's check refuses.
func grantedClassOf(class *pb.GrantedClass) scope.Class {
	if class.GetGrade() < 0 || class.GetGrade() > int32(fitness.MaxGrade) {
		return scope.Class{}
	}
	return scope.Class{Grade: fitness.Grade(class.GetGrade()), Name: class.GetName()}
}

func rosterClassOf(req rosterRequest) (links.Class, error) {
	filter, err := campaignFilterOf(req)
	return links.Class{Campaign: filter.Campaign, School: filter.School, Grade: filter.Grade, Name: filter.Class}, err
}

// optionalRoleOf refuses an unknown role, which would otherwise be taken for an unset one.
func optionalRoleOf(field pb.Role) (scope.Role, error) {
	if field != pb.Role_ROLE_UNSPECIFIED && roleOf(field) == "" {
		return "", apperr.InvalidField("role", "must be student or guardian")
	}
	return roleOf(field), nil
}

// lifetimeOf converts a ttl. A missing ttl becomes 0, which selects the default. An explicit 0 is refused.
func lifetimeOf(ttl *durationpb.Duration) (time.Duration, error) {
	if ttl != nil && ttl.AsDuration() == 0 {
		return 0, apperr.InvalidField("ttl", "must be positive; leave it out for the default")
	}
	return ttl.AsDuration(), nil
}

func issuedTokenProto(issued auth.Issued) *pb.Token {
	token := tokenProto(issued.Token)
	token.Secret, token.RegionUnknown = issued.Secret, issued.RegionUnknown
	return token
}

func tokenProto(t store.Token) *pb.Token {
	return &pb.Token{
		Id:         t.ID,
		Name:       t.Name,
		Role:       roleProtos[scope.Role(t.Role)],
		SchoolId:   int32(t.School),
		Region:     t.Region,
		StudentId:  int32(t.Student),
		Classes:    grantProto(auth.GrantOf(&t)).GetClasses(),
		Creator:    t.CreatedBy,
		CreateTime: timestamppb.New(t.Created),
		ExpireTime: timestamppb.New(t.Expires),
		RevokeTime: timestampIfSet(t.Revoked),
	}
}

func timestampIfSet(t time.Time) *timestamppb.Timestamp {
	if t.IsZero() {
		return nil
	}
	return timestamppb.New(t)
}
