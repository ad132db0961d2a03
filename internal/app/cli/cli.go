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

// Environment is what a command knows of the process that it runs in.
type Environment struct {
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// invocation is one run of the command.
type invocation struct {
	Environment
	target client.Options
}

// Run runs the command and returns its exit status.
func Run(ctx context.Context, args []string, env Environment) int {
	in := &invocation{Environment: env}
	root := &cobra.Command{
		Use:           "fitledger",
		Short:         "Keep, score and report on school fitness-test results",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		in.serveCommand(),
		in.importCommand(),
		in.scoreCommand(),
		in.exportCommand(),
		in.templateCommand(),
		in.backfillCommand(),
		in.schoolCommand(),
		in.studentCommand(),
		in.campaignCommand(),
		in.standardCommand(),
		in.shardCommand(),
		in.catalogCommand(),
		in.clusterCommand(),
		in.nodeCommand(),
		in.tokenCommand(),
		in.reportCommand(),
		in.jobCommand(),
		in.statusCommand(),
		in.reconcileCommand(),
		in.rebuildCommand(),
		in.parkedCommand(),
		in.backupCommand(),
		in.restoreCommand(),
	)
	root.SetArgs(args)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	if err := root.ExecuteContext(ctx); err != nil {
		in.say("fitledger: %s", in.describe(err))
		return 1
	}
	return 0
}

// say writes a line to standard error.
func (in *invocation) say(format string, args ...any) {
	_, _ = fmt.Fprintf(in.Stderr, format+"\n", args...)
}

// print writes a result, alone on a line, to standard output.
func (in *invocation) print(result any) error {
	_, err := fmt.Fprintln(in.Stdout, result)
	return err
}

// describe gives a server's error in the server's words.
func (in *invocation) describe(err error) string {
	var fromServer interface{ GRPCStatus() *status.Status }
	if !errors.As(err, &fromServer) {
		return err.Error()
	}
	s := fromServer.GRPCStatus()
	switch {
	case s.Code() == codes.Unavailable && len(s.Details()) == 0:
		return fmt.Sprintf("no answer from a server at %s; start one with `fitledger serve`, or set FITLEDGER_SERVER (%s)", in.target.Server, s.Message())
	case s.Code() == codes.Unauthenticated:
		return s.Message() + "; set FITLEDGER_TOKEN"
	}
	return s.Message()
}

// group returns a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// required marks flags that must be given.
func required(cmd *cobra.Command, flags ...string) {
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
