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
	minNodePasswordLength = 12
	maxNodePasswordLength = 256
)

func (r *runner) nodeCommand() *cobra.Command {
	var (
		addr     string
		security listen.Security
		options  = chembed.Options{Password: r.Getenv("FITLEDGER_NODE_PASSWORD"), Source: chembed.Source{Progress: r.Stderr}}
	)
	cmd := &cobra.Command{
		Use:   "node",
		Short: "Run a node of the analytics cluster, on the embedded ClickHouse",
		Long: "Run a node of the analytics cluster, on the embedded ClickHouse. Its user is fitledger, and the password comes from " +
			"FITLEDGER_NODE_PASSWORD. If the servers set cluster.storage.region, give the same region with --s3-region. " +
			"The node gets all other settings from the cluster, after you run `fitledger cluster add-node`.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			ctx := cmd.Context()
			if len(options.Password) < minNodePasswordLength || len(options.Password) > maxNodePasswordLength {
				return fmt.Errorf("set FITLEDGER_NODE_PASSWORD to a password of %d to %d characters", minNodePasswordLength, maxNodePasswordLength)
			}
			options.Logger = slog.New(slog.NewTextHandler(r.Stderr, nil))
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
	if serverData := config.Default().Data; serverData != "" {
		data = serverData + "-node"
	}
	flags := cmd.Flags()
	flags.StringVar(&addr, "listen", "127.0.0.1:9000", "the address to serve ClickHouse's native protocol on")
	flags.StringVar(&options.Dir, "data", data, "a directory for the node's identity and temporary files")
	flags.StringVar(&options.S3Region, "s3-region", "", "the S3 bucket's `region`, as in the servers' cluster.storage.region")
	flags.StringVar(&security.CertFile, "tls-cert", "", "a certificate `file`, which turns TLS on")
	flags.StringVar(&security.KeyFile, "tls-key", "", "the certificate's key `file`")
	flags.BoolVar(&security.AllowPlaintext, "allow-plaintext", false, "serve beyond loopback without TLS")
	flags.StringVar(&options.Source.Library, "library", "", "the engine's library `file`, to use instead of downloading it")
	flags.StringVar(&options.Source.Mirror, "mirror", "", "the `URL` of an npm registry to download the engine from")
	return cmd
}
