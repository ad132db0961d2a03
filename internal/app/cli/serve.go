package cli

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/logging"
)

// gcPercent trades some memory for time: the live heap is small, so Go's default would collect constantly.
const gcPercent = 200

func (in *invocation) serveCommand() *cobra.Command {
	var file string
	var withDemo bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server",
		Long:  "Run the server. With no configuration it keeps SQLite files and an embedded ClickHouse in its data directory.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := config.Load(file, cmd.Flags())
			if err != nil {
				return err
			}
			return in.serve(cmd.Context(), cfg, withDemo)
		},
	}
	defaults := config.Default()
	cmd.Flags().StringVar(&file, "config", "", "a YAML configuration file")
	cmd.Flags().String("data", defaults.Data, "the data directory")
	cmd.Flags().String("http", defaults.HTTP, "the address of the REST API and the web app")
	cmd.Flags().String("grpc", defaults.GRPC, "the address of the gRPC API")
	cmd.Flags().Bool("allow-plaintext", false, "serve beyond loopback without TLS")
	cmd.Flags().BoolVar(&withDemo, "demo", false, "load made-up schools and students into an empty deployment")
	return cmd
}

func (in *invocation) serve(ctx context.Context, cfg config.Config, withDemo bool) error {
	options := &slog.HandlerOptions{Level: cfg.Log.Level}
	var handler slog.Handler = slog.NewTextHandler(in.Stderr, options)
	if cfg.Log.Format == "json" {
		handler = slog.NewJSONHandler(in.Stderr, options)
	}
	slog.SetDefault(slog.New(logging.SuppressRepeats(handler)))
	if in.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	a, err := app.Open(ctx, cfg, in.Stderr)
	if err != nil {
		return err
	}
	if a.Server.GRPCAddr() == config.DefaultGRPC {
		withdraw, err := shareLocalToken(a.Config.AdminToken)
		defer withdraw()
		if err != nil {
			slog.WarnContext(ctx, "commands on this machine will need FITLEDGER_TOKEN", "error", err)
		}
	}
	facts := []any{"http", a.Server.HTTPAddr(), "grpc", a.Server.GRPCAddr(), "data", a.Config.Data}
	if cfg.AdminToken == "" {
		facts = append(facts, "admin_token_file", a.Config.AdminTokenPath())
	}
	slog.InfoContext(ctx, "serving", facts...)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stopped := make(chan error, 1)
	go func() { stopped <- a.Run(ctx) }()
	if withDemo {
		if err := in.startDemo(ctx, a); err != nil && ctx.Err() == nil {
			stop()
			return errors.Join(err, <-stopped)
		}
	}
	return <-stopped
}
