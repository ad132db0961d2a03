package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/accounts"
)

// linkFlags are the flags of a command that makes links which work once.
type linkFlags struct {
	*runner
	days uint16
	url  string
	// urlIsGuess is set if neither the server nor --url gave an address.
	urlIsGuess bool
}

func (r *runner) addLinkFlags(cmd *cobra.Command, lifetime time.Duration) *linkFlags {
	f := &linkFlags{runner: r}
	cmd.Flags().Uint16Var(&f.days, "days", uint16(lifetime/day), "the number of days until the link expires")
	cmd.Flags().StringVar(&f.url, "url", "", "the web app's address, for a server that has no public_url")
	return f
}

func (f *linkFlags) ttl() *durationpb.Duration { return durationpb.New(time.Duration(f.days) * day) }

// findBaseURL sets the address for links if the server has no public one. Without --url it is the host that the command
// calls, with the server's HTTP port. Call it before making a link, which cannot be shown again.
func (f *linkFlags) findBaseURL(ctx context.Context, conn *grpc.ClientConn) error {
	if f.url != "" {
		if !strings.HasPrefix(f.url, "https://") && !strings.HasPrefix(f.url, "http://") {
			return errors.New("--url must start with https:// or http://")
		}
		return nil
	}
	options, err := pb.NewSessionServiceClient(conn).GetSignInOptions(ctx, &pb.GetSignInOptionsRequest{})
	if err != nil || options.GetHttpPort() == 0 {
		return err
	}
	host, _, err := net.SplitHostPort(f.target.Server)
	if err != nil {
		host = f.target.Server
	}
	scheme := "http://"
	if f.target.UsesTLS() {
		scheme = "https://"
	}
	f.url = scheme + net.JoinHostPort(cmp.Or(host, "localhost"), fmt.Sprint(options.GetHttpPort()))
	f.urlIsGuess = true
	return nil
}

func (f *linkFlags) warnOfGuess() {
	if f.urlIsGuess {
		f.printNotice("If people do not reach the web app at %s, set public_url on the server, or use --url.", f.url)
	}
}

// print prints an invitation's link, unless err is set.
func (f *linkFlags) print(invitation *pb.Invitation, err error) error {
	if err != nil {
		return err
	}
	link := cmp.Or(invitation.GetLink(), accounts.Link(f.url, invitation.GetCode()))
	f.printNotice("Give this link to %s. It works once, until %s.", invitation.GetLogin(), invitationExpiry(invitation))
	f.warnOfGuess()
	f.warnOfUnknownClasses(invitation.GetLogin(), invitation.GetUnknownClasses())
	return f.printResult(link)
}

func invitationExpiry(i *pb.Invitation) string {
	return i.GetExpireTime().AsTime().Format("2006-01-02 15:04 MST")
}

func (r *runner) userInvite() *cobra.Command {
	grant := &pb.Grant{}
	req := pb.CreateInvitationRequest{Grant: grant}
	cmd := &cobra.Command{Use: "invite --login NAME --role ROLE", Short: "Invite a person, and print their link; it cannot be shown again"}
	flags := cmd.Flags()
	flags.StringVar(&req.Login, "login", "", "what the person signs in with: a user name, a phone number or an e-mail address")
	flags.StringVar(&req.Name, "name", "", "the person's name")
	role := flags.String("role", "", roleNames)
	school := flags.String("school", "", "for a teacher or a school-admin, the code of their school")
	flags.StringVar(&grant.Region, "region", "", "for an officer or an analyst, their region")
	flags.Var((*classesFlag)(&grant.Classes), "class", "limit a teacher to a class, given as GRADE:NAME; repeat it for each class")
	flags.Int32Var(&grant.StudentId, "student", 0, "for a guardian or a student, the student's id from \"fitledger student list\"")
	links := r.addLinkFlags(cmd, accounts.DefaultLifetime)
	markRequired(cmd, "login", "role")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if grant.Role, grant.SchoolId, err = roleAndSchool(ctx, conn, *role, *school); err != nil {
			return err
		}
		if err := links.findBaseURL(ctx, conn); err != nil {
			return err
		}
		req.Ttl = links.ttl()
		return links.print(pb.NewUserServiceClient(conn).CreateInvitation(ctx, &req))
	})
}

func (r *runner) userInvitations() *cobra.Command {
	var req pb.ListInvitationsRequest
	cmd := &cobra.Command{Use: "invitations", Short: "List the invitations that are waiting, newest first"}
	filter := peopleFilterFlags(cmd, &req.Query)
	cmd.Flags().BoolVar(&req.IncludeClosed, "all", false, "also list those that were accepted or cancelled")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.Role, req.SchoolId, err = filter(ctx, conn); err != nil {
			return err
		}
		table := r.table("ID", "LOGIN", "NAME", "ROLE", "SCOPE", "STATE", "EXPIRES", "BY")
		return table.flush(forEachPage(func(pageToken string) (string, error) {
			req.PageToken = pageToken
			page, err := pb.NewUserServiceClient(conn).ListInvitations(ctx, &req)
			for _, i := range page.GetInvitations() {
				table.row(i.GetId(), i.GetLogin(), i.GetName(), grantRole(i.GetGrant()), grantLimits(i.GetGrant()),
					enumName(i.GetState(), "INVITATION_STATE_"), invitationExpiry(i), i.GetCreator())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func invitationFlag(cmd *cobra.Command, id *int64) {
	cmd.Flags().Int64Var(id, "id", 0, "the invitation's id, from \"fitledger user invitations\"")
	markRequired(cmd, "id")
}

func (r *runner) userCancelInvitation() *cobra.Command {
	var req pb.CancelInvitationRequest
	cmd := &cobra.Command{Use: "cancel-invitation --id ID", Short: "Stop an invitation's link from working"}
	invitationFlag(cmd, &req.InvitationId)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		_, err := pb.NewUserServiceClient(conn).CancelInvitation(ctx, &req)
		return err
	})
}

func (r *runner) userReissueInvitation() *cobra.Command {
	var req pb.ReissueInvitationRequest
	cmd := &cobra.Command{Use: "reissue-invitation --id ID", Short: "Print a new link in place of an invitation's earlier one"}
	invitationFlag(cmd, &req.InvitationId)
	links := r.addLinkFlags(cmd, accounts.DefaultLifetime)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		if err := links.findBaseURL(ctx, conn); err != nil {
			return err
		}
		req.Ttl = links.ttl()
		return links.print(pb.NewUserServiceClient(conn).ReissueInvitation(ctx, &req))
	})
}
