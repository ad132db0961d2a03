package server

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/store"
)

type tokenService struct {
	pb.UnimplementedTokenServiceServer
	auth      *auth.Authenticator
	students  *students.Service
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
	if limit.School == 0 || caller.Require(scope.ReadSchools) != nil {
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
	issued, err := s.auth.Issue(ctx, callerOf(ctx), lifetime, auth.TokenSpec{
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
	return issuedTokenProto(issued[0]), nil
}

func (s *tokenService) CreateClassTokens(ctx context.Context, req *pb.CreateClassTokensRequest) (*pb.CreateClassTokensResponse, error) {
	class, classErr := campaignFilterOf(req)
	lifetime, err := lifetimeOf(req.GetTtl())
	if err := apperr.First(classErr, err); err != nil {
		return nil, err
	}
	tokens, err := s.students.IssueClassTokens(ctx, callerOf(ctx), class, lifetime)
	return &pb.CreateClassTokensResponse{Tokens: lists.Map(tokens, func(t students.StudentToken) *pb.StudentToken {
		return &pb.StudentToken{StudentNo: t.Student.Number(), StudentName: t.Student.Name, Token: issuedTokenProto(t.Token)}
	})}, err
}

func (s *tokenService) ListTokens(ctx context.Context, req *pb.ListTokensRequest) (*pb.ListTokensResponse, error) {
	filter := store.Token{
		Role: string(roleOf(req.GetRole())), School: fitness.SchoolID(req.GetSchoolId()), Student: fitness.StudentID(req.GetStudentId()),
	}
	tokens, next, err := readPage(req, tokensQuery(filter),
		func(after int64, limit int) ([]store.Token, error) {
			return s.auth.Tokens(ctx, callerOf(ctx), filter, after, limit)
		},
		func(token *store.Token) int64 { return token.ID })
	return &pb.ListTokensResponse{Tokens: lists.Map(tokens, tokenProto), NextPageToken: next}, err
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
