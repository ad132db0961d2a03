package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/accounts"
)

func (r *runner) userCommand() *cobra.Command {
	return commandGroup("user", "Invite people, and manage their accounts",
		r.userInvite(), r.userImport(), r.userInvitations(), r.userCancelInvitation(), r.userReissueInvitation(),
		r.userList(), r.userRemoveGrant(), r.userResetPassword(), r.userDisable(), r.userEnable(), r.userDelete(), r.userRename())
}

// peopleFilterFlags adds the flags that filter a list of people, and returns a function that resolves them.
func peopleFilterFlags(cmd *cobra.Command, query *string) func(context.Context, *grpc.ClientConn) (pb.Role, int32, error) {
	cmd.Flags().StringVar(query, "search", "", "only logins and names that start with this")
	role := cmd.Flags().String("role", "", "only this role")
	school := cmd.Flags().String("school", "", "only the school with this code")
	return func(ctx context.Context, conn *grpc.ClientConn) (pb.Role, int32, error) {
		return roleAndSchool(ctx, conn, *role, *school)
	}
}

// roleAndSchool resolves a role's name and a school's code. Either may be empty.
func roleAndSchool(ctx context.Context, conn *grpc.ClientConn, name, code string) (role pb.Role, school int32, err error) {
	if name != "" {
		if role, err = parseRole(name); err != nil {
			return 0, 0, err
		}
	}
	school, err = schoolID(ctx, conn, code)
	return role, school, err
}

func (r *runner) userList() *cobra.Command {
	var req pb.ListUsersRequest
	cmd := &cobra.Command{Use: "list", Short: "List the people whom you manage, with a line for each grant"}
	filter := peopleFilterFlags(cmd, &req.Query)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.Role, req.SchoolId, err = filter(ctx, conn); err != nil {
			return err
		}
		table := r.table("LOGIN", "NAME", "STATE", "GRANT", "ROLE", "SCOPE")
		return table.flush(forEachPage(func(pageToken string) (string, error) {
			req.PageToken = pageToken
			page, err := pb.NewUserServiceClient(conn).ListUsers(ctx, &req)
			for _, user := range page.GetUsers() {
				state := "active"
				if user.GetDisabled() {
					state = "disabled"
				}
				if len(user.GetGrants()) == 0 {
					table.row(user.GetLogin(), user.GetName(), state)
				}
				for _, g := range user.GetGrants() {
					table.row(user.GetLogin(), user.GetName(), state, g.GetId(), grantRole(g), grantLimits(g))
				}
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func grantRole(g *pb.UserGrant) string {
	return strings.ReplaceAll(enumName(g.GetGrant().GetRole(), "ROLE_"), "_", "-")
}

func grantLimits(named *pb.UserGrant) string {
	var limits []string
	g := named.GetGrant()
	if g.GetStudentId() != 0 {
		limits = append(limits, strings.TrimSpace(fmt.Sprintf("student %d %s", g.GetStudentId(), named.GetStudentName())))
	}
	if g.GetRegion() != "" {
		limits = append(limits, "region "+g.GetRegion())
	}
	if g.GetSchoolId() != 0 {
		limits = append(limits, "school "+named.GetSchoolCode())
	}
	if classes := classesFlag(g.GetClasses()); len(classes) > 0 {
		limits = append(limits, "classes "+classes.String())
	}
	return cmp.Or(strings.Join(limits, ", "), "all")
}

// withUser sets up a command that acts on the account that --login names.
func (r *runner) withUser(cmd *cobra.Command, run func(context.Context, *grpc.ClientConn, *pb.User) error) *cobra.Command {
	login := cmd.Flags().String("login", "", "the person's login")
	markRequired(cmd, "login")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		if *login == "" {
			return errors.New("--login must not be empty")
		}
		page, err := pb.NewUserServiceClient(conn).ListUsers(ctx, &pb.ListUsersRequest{Login: *login})
		if err != nil {
			return err
		}
		if len(page.GetUsers()) == 0 {
			return fmt.Errorf("nobody in your scope has the login %q; an account exists once its invitation is accepted", *login)
		}
		return run(ctx, conn, page.GetUsers()[0])
	})
}

func (r *runner) userRemoveGrant() *cobra.Command {
	cmd := &cobra.Command{Use: "remove-grant --login NAME --grant ID", Short: "Take a grant away from a person"}
	grant := cmd.Flags().Int64("grant", 0, "the grant's id, from \"fitledger user list\"")
	markRequired(cmd, "grant")
	return r.withUser(cmd, func(ctx context.Context, conn *grpc.ClientConn, user *pb.User) error {
		_, err := pb.NewUserServiceClient(conn).RemoveGrant(ctx, &pb.RemoveGrantRequest{UserId: user.GetId(), GrantId: *grant})
		return err
	})
}

func (r *runner) userResetPassword() *cobra.Command {
	cmd := &cobra.Command{Use: "reset-password --login NAME", Short: "Print a link with which a person chooses a new password"}
	links := r.addLinkFlags(cmd, accounts.DefaultResetLifetime)
	return r.withUser(cmd, func(ctx context.Context, conn *grpc.ClientConn, user *pb.User) error {
		if err := links.findBaseURL(ctx, conn); err != nil {
			return err
		}
		return links.print(pb.NewUserServiceClient(conn).CreatePasswordReset(ctx, &pb.CreatePasswordResetRequest{UserId: user.GetId(), Ttl: links.ttl()}))
	})
}

func (r *runner) userDisable() *cobra.Command {
	cmd := &cobra.Command{Use: "disable --login NAME", Short: "Stop a person from signing in, and end their sessions and invitations"}
	return r.withUser(cmd, func(ctx context.Context, conn *grpc.ClientConn, user *pb.User) error {
		_, err := pb.NewUserServiceClient(conn).DisableUser(ctx, &pb.DisableUserRequest{UserId: user.GetId()})
		return err
	})
}

func (r *runner) userEnable() *cobra.Command {
	cmd := &cobra.Command{Use: "enable --login NAME", Short: "Let a disabled person sign in again"}
	return r.withUser(cmd, func(ctx context.Context, conn *grpc.ClientConn, user *pb.User) error {
		_, err := pb.NewUserServiceClient(conn).EnableUser(ctx, &pb.EnableUserRequest{UserId: user.GetId()})
		return err
	})
}

func (r *runner) userDelete() *cobra.Command {
	cmd := &cobra.Command{Use: "delete --login NAME --yes", Short: "Delete an account with its grants and invitations"}
	confirmed := cmd.Flags().Bool("yes", false, "confirm the deletion")
	return r.withUser(cmd, func(ctx context.Context, conn *grpc.ClientConn, user *pb.User) error {
		if !*confirmed {
			return fmt.Errorf("deleting the account %q cannot be undone; add --yes to go ahead", user.GetLogin())
		}
		_, err := pb.NewUserServiceClient(conn).DeleteUser(ctx, &pb.DeleteUserRequest{UserId: user.GetId()})
		return err
	})
}

func (r *runner) userRename() *cobra.Command {
	var req pb.UpdateCurrentUserRequest
	cmd := &cobra.Command{Use: "rename --name NAME", Short: "Change the name of your own account"}
	cmd.Flags().StringVar(&req.Name, "name", "", "your name")
	markRequired(cmd, "name")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		_, err := pb.NewUserServiceClient(conn).UpdateCurrentUser(ctx, &req)
		return err
	})
}
