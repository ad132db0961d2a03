package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/app/config"
)

// linkFlags are the flags of a command that makes links which work once.
type linkFlags struct {
	*runner
	days uint16
	url  string
}

func (r *runner) addLinkFlags(cmd *cobra.Command, lifetime time.Duration) *linkFlags {
	f := &linkFlags{runner: r}
	cmd.Flags().Uint16Var(&f.days, "days", uint16(lifetime/day), "the number of days until the link expires")
	cmd.Flags().StringVar(&f.url, "url", "", "the web app's address, for a server that has no public_url")
	return f
}

func (f *linkFlags) ttl() *durationpb.Duration { return durationpb.New(time.Duration(f.days) * day) }

// baseURL is the address for links if the server has no public one. Without --url it is the server that the command
// calls, with the default HTTP port in place of the default gRPC port.
func (f *linkFlags) baseURL() string {
	if f.url != "" {
		return f.url
	}
	portOf := func(address string) string { return address[strings.LastIndex(address, ":"):] }
	address := f.target.Server
	if host, isDefault := strings.CutSuffix(address, portOf(config.DefaultGRPC)); isDefault {
		address = cmp.Or(host, "localhost") + portOf(config.Default().HTTP)
	}
	if f.target.UsesTLS() {
		return "https://" + address
	}
	return "http://" + address
}

// warnOfGuess says so if a link's address is only a guess.
func (f *linkFlags) warnOfGuess(link string) {
	if f.url == "" && f.target.Server != config.DefaultGRPC && strings.HasPrefix(link, f.baseURL()+"/") {
		f.printNotice("If the web app is not at %s, set public_url on the server, or use --url.", f.baseURL())
	}
}

// print prints an invitation's link, unless err is set.
func (f *linkFlags) print(invitation *pb.Invitation, err error) error {
	if err != nil {
		return err
	}
	link := cmp.Or(invitation.GetLink(), accounts.Link(f.baseURL(), invitation.GetCode()))
	f.printNotice("Give this link to %s. It works once, until %s.", invitation.GetLogin(), invitationExpiry(invitation))
	f.warnOfGuess(link)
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
		req.Ttl = links.ttl()
		return links.print(pb.NewUserServiceClient(conn).ReissueInvitation(ctx, &req))
	})
}
