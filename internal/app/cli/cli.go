// Package cli is the fitledger command. Results go to standard output, and
// progress and problems to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fitledger/fitledger/internal/app/client"
)

// Environment is the process's standard streams and environment variables. Tests supply their own.
type Environment struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// runner is the state that the subcommands share during one run of the fitledger command.
type runner struct {
	Environment
	target client.Options
}

// Run runs the command and returns its exit status.
func Run(ctx context.Context, args []string, env Environment) int {
	r := &runner{Environment: env}
	root := &cobra.Command{
		Use:           "fitledger",
		Short:         "Keep, score and report on school fitness-test results",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		r.serveCommand(),
		r.importCommand(),
		r.scoreCommand(),
		r.checkCommand(),
		r.mappingCommand(),
		r.exportCommand(),
		r.templateCommand(),
		r.backfillCommand(),
		r.schoolCommand(),
		r.regionCommand(),
		r.studentCommand(),
		r.resultCommand(),
		r.transferCommand(),
		r.campaignCommand(),
		r.submissionCommand(),
		r.scorecardCommand(),
		r.standardCommand(),
		r.shardCommand(),
		r.catalogCommand(),
		r.clusterCommand(),
		r.nodeCommand(),
		r.userCommand(),
		r.tokenCommand(),
		r.loginCommand(),
		r.logoutCommand(),
		r.sessionCommand(),
		r.passwordCommand(),
		r.followUpCommand(),
		r.reportCommand(),
		r.jobCommand(),
		r.auditCommand(),
		r.statusCommand(),
		r.readyCommand(),
		r.reconcileCommand(),
		r.rebuildCommand(),
		r.parkedCommand(),
		r.backupCommand(),
		r.restoreCommand(),
		r.acceptLossCommand(),
	)
	root.SetArgs(args)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	if err := root.ExecuteContext(ctx); err != nil {
		r.printNotice("fitledger: %s", r.describeError(err))
		return 1
	}
	return 0
}

// printNotice writes a line of progress, advice or error text to standard error.
func (r *runner) printNotice(format string, args ...any) {
	_, _ = fmt.Fprintf(r.Stderr, format+"\n", args...)
}

// printResult writes a result to standard output, on its own line.
func (r *runner) printResult(result any) error {
	_, err := fmt.Fprintln(r.Stdout, result)
	return err
}

// describeError returns the text to show for an error. For an error from a server, that is the message without its
// gRPC prefix, and advice where there is any.
func (r *runner) describeError(err error) string {
	var fromServer interface{ GRPCStatus() *status.Status }
	if !errors.As(err, &fromServer) {
		return err.Error()
	}
	s := fromServer.GRPCStatus()
	switch {
	case s.Code() == codes.Unavailable && len(s.Details()) == 0:
		return fmt.Sprintf("no answer from a server at %s; start one with `fitledger serve`, or set FITLEDGER_SERVER (%s)", r.target.Server, s.Message())
	case s.Code() == codes.Unauthenticated:
		return messageOf(s.Proto()) + "; set FITLEDGER_TOKEN"
	}
	return messageOf(s.Proto())
}

// commandGroup returns a command that only has subcommands.
func commandGroup(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// markRequired marks flags that must be given.
func markRequired(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag))
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
}
