package cli

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/chembed"
	"github.com/fitledger/fitledger/internal/platform/listen"
)

const (
	minNodePassword = 12
	maxNodePassword = 256
)

func (in *invocation) nodeCommand() *cobra.Command {
	var (
		addr     string
		security listen.Security
		options  = chembed.Options{Password: in.Getenv("FITLEDGER_NODE_PASSWORD"), Source: chembed.Source{Progress: in.Stderr}}
	)
	cmd := &cobra.Command{
		Use:   "node",
		Short: "Run a node of the analytics cluster, on the embedded ClickHouse",
		Long: "Run a node of the analytics cluster, on the embedded ClickHouse. Its user is fitledger, with the password in " +
			"FITLEDGER_NODE_PASSWORD. It gets all else from the cluster, after `fitledger cluster add-node`.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			ctx := cmd.Context()
			if len(options.Password) < minNodePassword || len(options.Password) > maxNodePassword {
				return fmt.Errorf("set FITLEDGER_NODE_PASSWORD to a password of %d to %d characters", minNodePassword, maxNodePassword)
			}
			options.Logger = slog.New(slog.NewTextHandler(in.Stderr, nil))
			if options.Listener, err = security.Open(ctx, addr); err != nil {
				return err
			}
			engine, err := chembed.Start(ctx, options)
			if err != nil {
				return errors.Join(err, options.Listener.Close())
			}
			options.Logger.InfoContext(ctx, "serving", "address", options.Listener.Addr().String(), "data", options.Dir)
			<-ctx.Done()
			return engine.Close()
		},
	}
	var data string
	if server := config.Default().Data; server != "" {
		data = server + "-node"
	}
	flags := cmd.Flags()
	flags.StringVar(&addr, "listen", "127.0.0.1:9000", "the address of ClickHouse's native protocol")
	flags.StringVar(&options.Dir, "data", data, "a directory for the node's identity and temporary files")
	flags.StringVar(&security.CertFile, "tls-cert", "", "a certificate `file`, which turns TLS on")
	flags.StringVar(&security.KeyFile, "tls-key", "", "the certificate's key `file`")
	flags.BoolVar(&security.AllowPlaintext, "allow-plaintext", false, "serve beyond loopback without TLS")
	flags.StringVar(&options.Source.Library, "library", "", "the `file` of the engine, in place of a download")
	flags.StringVar(&options.Source.Mirror, "mirror", "", "the `URL` of an npm registry to download the engine from")
	return cmd
}
