package server

import (
	"context"

	"github.com/fitledger/fitledger/internal/ledger"

	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/files/people"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

type userService struct {
	pb.UnimplementedUserServiceServer
	ledger    *ledger.Ledger
	accounts  *accounts.Service
	inviter   *people.Inviter
	publicURL string
}

func newUserService(b Backends) *userService {
	return &userService{ledger: b.Ledger, accounts: b.Accounts, inviter: &people.Inviter{Catalog: b.Catalog, Accounts: b.Accounts}, publicURL: b.PublicURL}
}

func accountCallerOf(ctx context.Context) accounts.Caller {
	principal := auth.FromContext(ctx)
	return accounts.Caller{Scope: principal.Scope, User: principal.User.ID, Token: principal.Token}
}

func (s *userService) ListUsers(ctx context.Context, req *pb.ListUsersRequest) (*pb.ListUsersResponse, error) {
	filter := accounts.Filter{Query: req.GetQuery(), Login: req.GetLogin(), Role: roleOf(req.GetRole()), School: fitness.SchoolID(req.GetSchoolId())}
	users, next, err := readPage(req, peopleQuery("ListUsers", filter, false),
		func(after int64, limit int) ([]accounts.User, error) {
			return s.accounts.Users(ctx, accountCallerOf(ctx), filter, after, limit)
		},
		func(user *accounts.User) int64 { return user.ID })
	return &pb.ListUsersResponse{Users: lists.Map(users, userProto), NextPageToken: next}, err
}

func (s *userService) GetUser(ctx context.Context, req *pb.GetUserRequest) (*pb.User, error) {
	user, err := s.accounts.User(ctx, accountCallerOf(ctx), req.GetUserId())
	return userProto(user), err
}

func (s *userService) UpdateCurrentUser(ctx context.Context, req *pb.UpdateCurrentUserRequest) (*pb.User, error) {
	user, err := s.accounts.Rename(ctx, accountCallerOf(ctx), req.GetName())
	return userProto(user), err
}

func (s *userService) RemoveGrant(ctx context.Context, req *pb.RemoveGrantRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, s.accounts.RemoveGrant(ctx, accountCallerOf(ctx), req.GetUserId(), req.GetGrantId())
}

func (s *userService) CreatePasswordReset(ctx context.Context, req *pb.CreatePasswordResetRequest) (*pb.Invitation, error) {
	lifetime, err := lifetimeOf(req.GetTtl())
	if err != nil {
		return nil, err
	}
	reset, err := s.accounts.ResetPassword(ctx, accountCallerOf(ctx), req.GetUserId(), lifetime)
	return s.invitationProto(reset), err
}

func (s *userService) DisableUser(ctx context.Context, req *pb.DisableUserRequest) (*pb.User, error) {
	user, err := s.accounts.SetDisabled(ctx, accountCallerOf(ctx), req.GetUserId(), true)
	return userProto(user), err
}

func (s *userService) EnableUser(ctx context.Context, req *pb.EnableUserRequest) (*pb.User, error) {
	user, err := s.accounts.SetDisabled(ctx, accountCallerOf(ctx), req.GetUserId(), false)
	return userProto(user), err
}

func (s *userService) DeleteUser(ctx context.Context, req *pb.DeleteUserRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, s.accounts.Delete(ctx, accountCallerOf(ctx), req.GetUserId())
}

func userProto(u accounts.User) *pb.User {
	return &pb.User{
		Id: u.ID, Login: u.Login, Name: u.Name, Grants: lists.Map(u.Grants, userGrantProto),
		Disabled: u.Disabled, Manageable: u.Manageable, CreateTime: timestamppb.New(u.Created),
	}
}

func userGrantProto(g *accounts.Grant) *pb.UserGrant {
	if g == nil {
		return nil
	}
	return &pb.UserGrant{Id: g.ID, Grant: grantProto(g.Grant), SchoolCode: g.SchoolCode, SchoolName: g.SchoolName, StudentName: g.StudentName}
}
