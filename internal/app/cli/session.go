package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/sessions"
)

func (r *runner) loginCommand() *cobra.Command {
	var req pb.CreateSessionRequest
	cmd := &cobra.Command{
		Use:     "login --login NAME",
		Short:   "Sign in, and print the session's token",
		Long:    "Sign in, and print the session's token. The password is read from the terminal, or as a line of standard input.",
		Example: "  export FITLEDGER_TOKEN=$(fitledger login --login wang)",
	}
	cmd.Flags().StringVar(&req.Login, "login", "", "your login")
	markRequired(cmd, "login")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		passwords, err := r.readPasswords(ctx, "Password")
		if err != nil {
			return err
		}
		req.Password = passwords[0]
		session, err := pb.NewSessionServiceClient(conn).CreateSession(ctx, &req)
		if err != nil {
			return withoutAdvice(err)
		}
		return r.printResult(session.GetToken())
	})
}

func (r *runner) logoutCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "logout", Short: "End the session whose token is in FITLEDGER_TOKEN"}
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		_, err := pb.NewSessionServiceClient(conn).DeleteSession(ctx, &pb.DeleteSessionRequest{SessionId: sessions.Current})
		return err
	})
}

func (r *runner) passwordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "change",
		Short: "Change your password, and end your other sessions",
		Long:  "Change your password, and end your other sessions. Without a terminal, give three lines: the current password, and the new one twice.",
	}
	return commandGroup("password", "Change your password", r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		passwords, err := r.readPasswords(ctx, "Current password", "New password", "New password again")
		if err != nil {
			return err
		}
		if passwords[1] != passwords[2] {
			return errors.New("the new passwords differ")
		}
		_, err = pb.NewSessionServiceClient(conn).ChangePassword(ctx, &pb.ChangePasswordRequest{CurrentPassword: passwords[0], NewPassword: passwords[1]})
		return err
	}))
}

func (r *runner) sessionCommand() *cobra.Command {
	return commandGroup("session", "List and end sessions", r.sessionList(), r.sessionEnd())
}

func sessionOwnerFlag(cmd *cobra.Command) func(context.Context, *grpc.ClientConn) (int64, error) {
	login := cmd.Flags().String("login", "", "the login of someone whom you may disable (default: yourself)")
	return func(ctx context.Context, conn *grpc.ClientConn) (int64, error) {
		if *login == "" {
			return 0, nil
		}
		found, err := pb.NewUserServiceClient(conn).ListUsers(ctx, &pb.ListUsersRequest{Login: *login})
		if err != nil {
			return 0, err
		}
		if len(found.GetUsers()) == 0 {
			return 0, fmt.Errorf("nobody whom you manage has the login %q", *login)
		}
		return found.GetUsers()[0].GetId(), nil
	}
}

func (r *runner) sessionList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List a person's sessions, newest first"}
	owner := sessionOwnerFlag(cmd)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		user, err := owner(ctx, conn)
		if err != nil {
			return err
		}
		list, err := pb.NewSessionServiceClient(conn).ListSessions(ctx, &pb.ListSessionsRequest{UserId: user})
		table := r.table("ID", "CURRENT", "METHOD", "SIGNED IN", "LAST USED", "ADDRESS", "CLIENT")
		for _, s := range list.GetSessions() {
			table.row(s.GetId(), map[bool]string{true: "yes"}[s.GetCurrent()], enumName(s.GetMethod(), "SIGN_IN_METHOD_"),
				s.GetCreateTime().AsTime().Format(time.RFC3339), s.GetLastUseTime().AsTime().Format(time.RFC3339), s.GetAddress(), s.GetUserAgent())
		}
		return table.flush(err)
	})
}

func (r *runner) sessionEnd() *cobra.Command {
	cmd := &cobra.Command{Use: "end (--id ID | --all [--login NAME])", Short: "End one session, or all of a person's"}
	id := cmd.Flags().String("id", "", "the session's id, from \"fitledger session list\"")
	all := cmd.Flags().Bool("all", false, "end every session except the one that runs this command")
	owner := sessionOwnerFlag(cmd)
	cmd.MarkFlagsOneRequired("id", "all")
	cmd.MarkFlagsMutuallyExclusive("id", "all")
	cmd.MarkFlagsMutuallyExclusive("id", "login")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		service := pb.NewSessionServiceClient(conn)
		if !*all {
			_, err := service.DeleteSession(ctx, &pb.DeleteSessionRequest{SessionId: *id})
			return err
		}
		user, err := owner(ctx, conn)
		if err != nil {
			return err
		}
		ended, err := service.EndSessions(ctx, &pb.EndSessionsRequest{UserId: user})
		if err != nil {
			return err
		}
		return r.printResult(fmt.Sprintf("sessions ended: %d", ended.GetEndedCount()))
	})
}

// readPasswords reads one password for each prompt. It never takes one from a flag, which other users could see.
func (r *runner) readPasswords(ctx context.Context, prompts ...string) ([]string, error) {
	read := lineReader(r.Stdin)
	if file, ok := r.Stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		read = func(prompt string) (string, error) { return r.readHidden(ctx, int(file.Fd()), prompt) }
	}
	passwords := make([]string, len(prompts))
	for i, prompt := range prompts {
		var err error
		if passwords[i], err = read(prompt); err != nil {
			return nil, err
		}
	}
	return passwords, nil
}

func lineReader(input io.Reader) func(prompt string) (string, error) {
	if input == nil {
		input = strings.NewReader("")
	}
	lines := bufio.NewScanner(input)
	return func(prompt string) (string, error) {
		if !lines.Scan() {
			return "", errors.Join(fmt.Errorf("standard input has no line for %q", prompt), lines.Err())
		}
		return lines.Text(), nil
	}
}

// readHidden reads a line without echo. It restores the terminal if the user interrupts it.
func (r *runner) readHidden(ctx context.Context, terminal int, prompt string) (string, error) {
	state, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	_, _ = fmt.Fprint(r.Stderr, prompt+": ")
	defer r.printNotice("")
	var typed []byte
	done := make(chan error, 1)
	go func() {
		var err error
		typed, err = term.ReadPassword(terminal)
		done <- err
	}()
	select {
	case err := <-done:
		return string(typed), err
	case <-ctx.Done():
		return "", errors.Join(ctx.Err(), term.Restore(terminal, state))
	}
}

// withoutAdvice keeps a failed sign-in from being answered with the advice to set a token.
func withoutAdvice(err error) error {
	if status.Code(err) == codes.Unauthenticated {
		return errors.New(status.Convert(err).Message())
	}
	return err
}
