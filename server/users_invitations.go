package server

import (
	"cmp"
	"context"
	"errors"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/people"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

func (s *userService) CreateInvitation(ctx context.Context, req *pb.CreateInvitationRequest) (*pb.Invitation, error) {
	lifetime, err := lifetimeOf(req.GetTtl())
	if err != nil {
		return nil, err
	}
	invitee := accounts.Invitee{Login: req.GetLogin(), Name: req.GetName(), Grant: grantOf(req.GetGrant())}
	invitation, err := s.accounts.Invite(ctx, accountCallerOf(ctx), invitee, lifetime)
	if err != nil {
		return nil, err
	}
	response := s.invitationProto(invitation)
	response.UnknownClasses = newClassChecker(s.ledger).unknown(ctx, invitation.Grant.Grant)
	return response, nil
}

func (s *userService) ImportInvitations(ctx context.Context, req *pb.ImportInvitationsRequest) (*pb.ImportInvitationsResponse, error) {
	lifetime, lifetimeErr := lifetimeOf(req.GetTtl())
	language, err := intake.ChooseLanguage(req.GetLanguage(), "")
	links := people.LinksFile{BaseURL: cmp.Or(s.publicURL, req.GetBaseUrl()), Format: req.GetLinksFormat(), Language: language}
	if err == nil && !req.GetDryRun() {
		err = links.Check()
	}
	if err := apperr.First(lifetimeErr, err); err != nil {
		return nil, err
	}
	rows, err := s.inviter.Invite(ctx, accountCallerOf(ctx), req.GetContent(), people.Options{
		BatchOptions: accounts.BatchOptions{Lifetime: lifetime, DryRun: req.GetDryRun(), Reissue: req.GetReissue()},
		Role:         roleOf(req.GetRole()), School: fitness.SchoolID(req.GetSchoolId()),
	})
	if err != nil {
		return nil, err
	}
	response, classes := &pb.ImportInvitationsResponse{}, newClassChecker(s.ledger)
	for i := range rows {
		row := &pb.InvitationRow{Sheet: rows[i].Sheet, Row: int32(rows[i].Number), Invitation: s.invitationProto(rows[i].Invitation), Skipped: rows[i].Skipped()}
		row.Invitation.Link = accounts.Link(links.BaseURL, rows[i].Code)
		if refusal, ok := errors.AsType[*apperr.Error](rows[i].Err); ok {
			row.Reason, row.Message = refusal.Reason, refusal.Message
		}
		switch response.Rows = append(response.Rows, row); {
		case rows[i].Err == nil:
			response.InvitedCount++
			row.Invitation.UnknownClasses = classes.unknown(ctx, rows[i].Grant.Grant)
		case row.GetSkipped():
			response.SkippedCount++
		default:
			response.ProblemCount++
		}
	}
	if !req.GetDryRun() && response.GetInvitedCount() > 0 {
		response.LinksFile, err = links.Write(rows)
	}
	return response, err
}

func (s *userService) ListInvitations(ctx context.Context, req *pb.ListInvitationsRequest) (*pb.ListInvitationsResponse, error) {
	filter := accounts.Filter{Query: req.GetQuery(), Role: roleOf(req.GetRole()), School: fitness.SchoolID(req.GetSchoolId())}
	invitations, next, err := readPage(req, peopleQuery("ListInvitations", filter, req.GetIncludeClosed()),
		func(before int64, limit int) ([]accounts.Invitation, error) {
			return s.accounts.Invitations(ctx, accountCallerOf(ctx), filter, req.GetIncludeClosed(), before, limit)
		},
		func(invitation *accounts.Invitation) int64 { return invitation.ID })
	return &pb.ListInvitationsResponse{Invitations: lists.Map(invitations, s.invitationProto), NextPageToken: next}, err
}

func (s *userService) CancelInvitation(ctx context.Context, req *pb.CancelInvitationRequest) (*pb.Invitation, error) {
	invitation, err := s.accounts.Cancel(ctx, accountCallerOf(ctx), req.GetInvitationId())
	return s.invitationProto(invitation), err
}

func (s *userService) ReissueInvitation(ctx context.Context, req *pb.ReissueInvitationRequest) (*pb.Invitation, error) {
	lifetime, err := lifetimeOf(req.GetTtl())
	if err != nil {
		return nil, err
	}
	invitation, err := s.accounts.Reissue(ctx, accountCallerOf(ctx), req.GetInvitationId(), lifetime)
	return s.invitationProto(invitation), err
}

func (s *userService) PreviewInvitation(ctx context.Context, req *pb.PreviewInvitationRequest) (*pb.InvitationPreview, error) {
	p, err := s.accounts.Preview(ctx, req.GetCode())
	return &pb.InvitationPreview{
		Login: p.Login, Name: p.Name, Grant: userGrantProto(p.Grant), PasswordReset: p.Grant == nil, HasPassword: p.HasPassword,
		Creator: p.Creator, ExpireTime: timestampIfSet(p.Expires),
	}, err
}

func (s *userService) AcceptInvitation(ctx context.Context, req *pb.AcceptInvitationRequest) (*pb.AcceptInvitationResponse, error) {
	login, err := s.accounts.Accept(ctx, accounts.Acceptance{
		Code: req.GetCode(), Password: req.GetPassword(), Name: req.GetName(), Address: clientAddress(ctx),
	})
	return &pb.AcceptInvitationResponse{Login: login}, err
}

var invitationStateProtos = map[accounts.State]pb.InvitationState{
	accounts.Open:      pb.InvitationState_INVITATION_STATE_OPEN,
	accounts.Accepted:  pb.InvitationState_INVITATION_STATE_ACCEPTED,
	accounts.Cancelled: pb.InvitationState_INVITATION_STATE_CANCELLED,
	accounts.Expired:   pb.InvitationState_INVITATION_STATE_EXPIRED,
	accounts.Void:      pb.InvitationState_INVITATION_STATE_VOID,
}

func (s *userService) invitationProto(i accounts.Invitation) *pb.Invitation {
	return &pb.Invitation{
		Id: i.ID, Code: i.Code, Link: accounts.Link(s.publicURL, i.Code), Login: i.Login, Name: i.Name, Grant: userGrantProto(i.Grant),
		State: invitationStateProtos[i.State], Creator: i.Creator, CreateTime: timestampIfSet(i.Created), ExpireTime: timestampIfSet(i.Expires),
	}
}
