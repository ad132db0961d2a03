package server

import (
	"context"
	"strings"

	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/password"
	"github.com/fitledger/fitledger/internal/access/sessions"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

type sessionService struct {
	pb.UnimplementedSessionServiceServer
	sessions  *sessions.Service
	auth      *auth.Authenticator
	publicURL string
	httpPort  func() int
}

func newSessionService(b Backends) *sessionService {
	return &sessionService{sessions: b.Sessions, auth: b.Auth, publicURL: b.PublicURL, httpPort: b.httpPort}
}

func (s *sessionService) GetSignInOptions(context.Context, *pb.GetSignInOptionsRequest) (*pb.SignInOptions, error) {
	options := &pb.SignInOptions{MinPasswordLength: password.MinLength}
	if s.publicURL == "" {
		options.HttpPort = int32(s.httpPort())
	}
	if name, configured := s.auth.BrowserProvider(); configured {
		options.OidcUrl, options.OidcName = s.publicURL+providerStartPath, name
	}
	return options, nil
}

func (s *sessionService) CreateSession(ctx context.Context, req *pb.CreateSessionRequest) (_ *pb.Session, err error) {
	client := sessions.Client{Address: clientAddress(ctx), UserAgent: userAgent(ctx)}
	var session sessions.Session
	switch {
	case req.GetToken() == "":
		session, err = s.sessions.SignIn(ctx, client, req.GetLogin(), req.GetPassword())
	case req.GetLogin() != "" || req.GetPassword() != "":
		err = apperr.InvalidField("token", "cannot be given together with a login or a password")
	default:
		session, err = s.sessions.SignInWithToken(ctx, client, strings.TrimSpace(req.GetToken()))
	}
	if err != nil {
		return nil, err
	}
	return sessionProto(session, session.ID), nil
}

func (s *sessionService) ListSessions(ctx context.Context, req *pb.ListSessionsRequest) (*pb.ListSessionsResponse, error) {
	caller := auth.FromContext(ctx)
	found, err := s.sessions.List(ctx, caller, req.GetUserId())
	return &pb.ListSessionsResponse{
		Sessions: lists.Map(found, func(session sessions.Session) *pb.Session { return sessionProto(session, caller.Session) }),
	}, err
}

func (s *sessionService) DeleteSession(ctx context.Context, req *pb.DeleteSessionRequest) (*pb.DeleteSessionResponse, error) {
	return &pb.DeleteSessionResponse{}, s.sessions.End(ctx, auth.FromContext(ctx), req.GetSessionId())
}

func (s *sessionService) EndSessions(ctx context.Context, req *pb.EndSessionsRequest) (*pb.EndSessionsResponse, error) {
	ended, err := s.sessions.EndAll(ctx, auth.FromContext(ctx), req.GetUserId())
	return &pb.EndSessionsResponse{EndedCount: int32(ended)}, err
}

func (s *sessionService) ChangePassword(ctx context.Context, req *pb.ChangePasswordRequest) (*pb.ChangePasswordResponse, error) {
	return &pb.ChangePasswordResponse{},
		s.sessions.ChangePassword(ctx, auth.FromContext(ctx), clientAddress(ctx), req.GetCurrentPassword(), req.GetNewPassword())
}

// restUserAgent is the metadata key under which the gateway forwards User-Agent. The suffix lets it carry any bytes.
const restUserAgent = "rest-user-agent-bin"

func userAgent(ctx context.Context) string {
	for _, key := range []string{restUserAgent, "user-agent"} {
		if values := metadata.ValueFromIncomingContext(ctx, key); len(values) > 0 {
			return values[0]
		}
	}
	return ""
}

var signInMethods = map[string]pb.SignInMethod{
	sessions.ByPassword: pb.SignInMethod_SIGN_IN_METHOD_PASSWORD,
	sessions.ByToken:    pb.SignInMethod_SIGN_IN_METHOD_TOKEN,
	sessions.ByProvider: pb.SignInMethod_SIGN_IN_METHOD_OIDC,
}

func sessionProto(s sessions.Session, currentID string) *pb.Session {
	return &pb.Session{
		Id: s.ID, Token: s.Token, Method: signInMethods[s.Method], Current: s.ID == currentID, Address: s.Address, UserAgent: s.UserAgent,
		CreateTime: timestamppb.New(s.Created), LastUseTime: timestamppb.New(s.Used),
		ExpireTime: timestamppb.New(s.Expires), IdleExpireTime: timestamppb.New(s.IdleExpires),
	}
}
