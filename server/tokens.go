package server

import (
	"context"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

type tokenService struct {
	pb.UnimplementedTokenServiceServer
	auth    *auth.Authenticator
	catalog *store.Catalog
	ledger  *ledger.Ledger
}

var roleProtos = map[auth.Role]pb.Role{
	auth.Admin:   pb.Role_ROLE_ADMIN,
	auth.Analyst: pb.Role_ROLE_ANALYST,
	auth.Teacher: pb.Role_ROLE_TEACHER,
	auth.Student: pb.Role_ROLE_STUDENT,
}

func (s *tokenService) GetCaller(ctx context.Context, _ *pb.GetCallerRequest) (*pb.Caller, error) {
	p := auth.FromContext(ctx)
	caller := &pb.Caller{
		Role: roleProtos[p.Role], Actor: p.Actor, Region: p.Region, StudentId: int32(p.Student), ExpireTime: timestampIfSet(p.Expires),
	}
	if p.School != 0 {
		school, err := s.catalog.School(ctx, p.School)
		if err != nil {
			return nil, err
		}
		caller.School = schoolProto(school)
	}
	return caller, nil
}

func (s *tokenService) CreateToken(ctx context.Context, req *pb.CreateTokenRequest) (*pb.Token, error) {
	tokens, err := s.issue(ctx, req.GetTtl(), auth.Grant{
		Role:    roleOf(req.GetRole()),
		Name:    req.GetName(),
		School:  fitness.SchoolID(req.GetSchoolId()),
		Region:  req.GetRegion(),
		Student: fitness.StudentID(req.GetStudentId()),
	})
	if err != nil {
		return nil, err
	}
	return tokens[0], nil
}

func (s *tokenService) CreateClassTokens(ctx context.Context, req *pb.CreateClassTokensRequest) (*pb.CreateClassTokensResponse, error) {
	class, err := campaignFilterOf(req)
	switch {
	case err != nil:
		return nil, err
	case class.School == 0:
		return nil, apperr.InvalidField("school_id", "is required")
	case class.Grade == 0:
		return nil, apperr.InvalidField("grade", "is required")
	case strings.TrimSpace(class.Class) == "":
		return nil, apperr.InvalidField("class_name", "is required")
	}
	// One more than Issue takes, so that it refuses a class that is too large.
	cards, err := s.ledger.Scorecards(ctx, callerOf(ctx), ledger.CampaignQuery{CampaignFilter: class, Limit: auth.MaxGrants + 1}, 0)
	if err != nil {
		return nil, err
	}
	if len(cards) == 0 {
		return nil, apperr.Errorf(apperr.NotFound, "CLASS_NOT_FOUND", "the school has no such class on that campaign's roster")
	}
	tokens, err := s.issue(ctx, req.GetTtl(), lists.Map(cards, func(card fitness.Scorecard) auth.Grant {
		return auth.Grant{Role: auth.Student, Student: card.ID.Student()}
	})...)
	response := &pb.CreateClassTokensResponse{}
	for i, token := range tokens {
		response.Tokens = append(response.Tokens, &pb.StudentToken{StudentNo: cards[i].Number(), StudentName: cards[i].Name, Token: token})
	}
	return response, err
}

func (s *tokenService) issue(ctx context.Context, ttl *durationpb.Duration, grants ...auth.Grant) ([]*pb.Token, error) {
	if ttl != nil && ttl.AsDuration() == 0 {
		return nil, apperr.InvalidField("ttl", "must be positive; leave it out for the default")
	}
	issued, err := s.auth.Issue(ctx, auth.FromContext(ctx).Actor, ttl.AsDuration(), grants...)
	tokens := make([]*pb.Token, len(issued))
	for i, token := range issued {
		tokens[i] = tokenProto(token.Token)
		tokens[i].Secret = token.Secret
	}
	return tokens, err
}

func (s *tokenService) ListTokens(ctx context.Context, req *pb.ListTokensRequest) (*pb.ListTokensResponse, error) {
	like := store.Token{
		Role: string(roleOf(req.GetRole())), School: fitness.SchoolID(req.GetSchoolId()), Student: fitness.StudentID(req.GetStudentId()),
	}
	tokens, next, err := page(req, tokensQuery(like),
		func(after int64, limit int) ([]store.Token, error) { return s.catalog.Tokens(ctx, like, after, limit) },
		func(token *store.Token) int64 { return token.ID })
	return &pb.ListTokensResponse{Tokens: lists.Map(tokens, tokenProto), NextPageToken: next}, err
}

func (s *tokenService) RevokeToken(ctx context.Context, req *pb.RevokeTokenRequest) (*pb.Token, error) {
	token, err := s.auth.Revoke(ctx, req.GetTokenId())
	if err != nil {
		return nil, err
	}
	return tokenProto(token), nil
}

func roleOf(wire pb.Role) auth.Role {
	for role, proto := range roleProtos {
		if proto == wire {
			return role
		}
	}
	return ""
}

func tokenProto(t store.Token) *pb.Token {
	return &pb.Token{
		Id:         t.ID,
		Name:       t.Name,
		Role:       roleProtos[auth.Role(t.Role)],
		SchoolId:   int32(t.School),
		Region:     t.Region,
		StudentId:  int32(t.Student),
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
