package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/app/client"
	"github.com/fitledger/fitledger/internal/app/config"
)

// withConnection sets up a command that calls a server. It adds the connection flags, and passes the connection to
// run.
func (r *runner) withConnection(cmd *cobra.Command, run func(ctx context.Context, conn *grpc.ClientConn, args []string) error) *cobra.Command {
	flags := cmd.Flags()
	flags.StringVar(&r.target.Server, "server", "", "the server's gRPC host:port (default $FITLEDGER_SERVER, then "+config.DefaultGRPC+")")
	flags.BoolVar(&r.target.TLS, "tls", false, "use TLS on loopback too")
	flags.StringVar(&r.target.CAFile, "ca-file", "", "trust the certificates in this file (default $FITLEDGER_CA_FILE)")
	flags.BoolVar(&r.target.AllowPlaintext, "allow-plaintext", false, "connect without TLS even if the server is not on loopback")
	if cmd.Args == nil {
		cmd.Args = cobra.NoArgs
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r.target.Server = cmp.Or(r.target.Server, r.Getenv("FITLEDGER_SERVER"), config.DefaultGRPC)
		r.target.CAFile = cmp.Or(r.target.CAFile, r.Getenv("FITLEDGER_CA_FILE"))
		r.target.Token = auth.TokenFromPaste(r.Getenv("FITLEDGER_TOKEN"))
		if r.target.Token == "" && r.target.Server == config.DefaultGRPC {
			r.target.Token = readLocalToken()
		}
		r.target.Language, r.target.WaitWhenBusy = r.localeLanguage(), true
		conn, err := client.Dial(r.target)
		if err != nil {
			return err
		}
		defer conn.Close()
		return run(cmd.Context(), conn, args)
	}
	return cmd
}

// forEachPage calls fetch with each page token in turn, starting with the empty one.
func forEachPage(fetch func(token string) (next string, err error)) error {
	next, err := fetch("")
	for err == nil && next != "" {
		next, err = fetch(next)
	}
	return err
}
