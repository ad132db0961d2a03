package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/fitledger/fitledger/internal/app/client"
	"github.com/fitledger/fitledger/internal/app/config"
)

// remote makes cmd a client of a server: it gets the flags that find one, and run gets the connection.
func (in *invocation) remote(cmd *cobra.Command, run func(ctx context.Context, conn *grpc.ClientConn, args []string) error) *cobra.Command {
	flags := cmd.Flags()
	flags.StringVar(&in.target.Server, "server", "", "the server's gRPC host:port (default $FITLEDGER_SERVER, then "+config.DefaultGRPC+")")
	flags.BoolVar(&in.target.TLS, "tls", false, "use TLS on loopback too")
	flags.StringVar(&in.target.CAFile, "ca-file", "", "trust the certificates in this file (default $FITLEDGER_CA_FILE)")
	flags.BoolVar(&in.target.AllowPlaintext, "allow-plaintext", false, "do without TLS beyond loopback")
	if cmd.Args == nil {
		cmd.Args = cobra.NoArgs
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in.target.Server = cmp.Or(in.target.Server, in.Getenv("FITLEDGER_SERVER"), config.DefaultGRPC)
		in.target.CAFile = cmp.Or(in.target.CAFile, in.Getenv("FITLEDGER_CA_FILE"))
		in.target.Token = strings.TrimSpace(in.Getenv("FITLEDGER_TOKEN"))
		if in.target.Token == "" && in.target.Server == config.DefaultGRPC {
			in.target.Token = readLocalToken()
		}
		conn, err := client.Dial(in.target)
		if err != nil {
			return err
		}
		defer conn.Close()
		return run(cmd.Context(), conn, args)
	}
	return cmd
}

// A server on the default address leaves its admin token where only the same user's commands find it.
func localTokenPath() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "fitledger", "local-token"), err
}

func readLocalToken() string {
	path, err := localTokenPath()
	if err != nil {
		return ""
	}
	token, _ := os.ReadFile(path) // without the file, the server asks for a token
	return string(token)
}

func shareLocalToken(token string) (withdraw func(), err error) {
	path, err := localTokenPath()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = os.WriteFile(path, []byte(token), 0o600)
	}
	return func() { _ = os.Remove(path) }, err
}

// everyPage calls fetch with each page token in turn.
func everyPage(fetch func(token string) (next string, err error)) error {
	next, err := fetch("")
	for err == nil && next != "" {
		next, err = fetch(next)
	}
	return err
}
