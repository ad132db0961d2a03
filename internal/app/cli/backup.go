package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/operations/backup"
)

// withServerConfig sets up a command that works directly on a server's files. The command loads the configuration as
// `serve` does, and its one argument is the backup's directory.
func withServerConfig(cmd *cobra.Command, run func(ctx context.Context, cfg config.Config, dir string) error) *cobra.Command {
	file := cmd.Flags().String("config", "", "the server's YAML configuration file")
	cmd.Flags().String("data", config.Default().Data, "the server's data directory")
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := config.Load(*file, cmd.Flags())
		if err != nil {
			return err
		}
		return run(cmd.Context(), cfg, args[0])
	}
	return cmd
}

func backupOptions(cfg config.Config) backup.Options {
	return backup.Options{
		DataDir:          cfg.Data,
		ExternalSQL:      cfg.Catalog != "" || len(cfg.Shards) > 0 || len(cfg.Views) > 0,
		ClickHouseDSN:    cfg.ClickHouse.DSN,
		AnalyticsCluster: cfg.Cluster.Configured(),
	}
}

func (r *runner) backupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "backup DIRECTORY", Short: "Copy the embedded databases into a new directory; the server can keep running"}
	return withServerConfig(cmd, func(ctx context.Context, cfg config.Config, dir string) error {
		manifest, err := backup.Take(ctx, backupOptions(cfg), dir)
		if err == nil {
			r.printNotice("backed up %s as it was at %s", cfg.Data, manifest.Taken.Format(time.RFC3339))
		}
		return err
	})
}

func (r *runner) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "restore DIRECTORY", Short: "Restore a backup into a data directory; the server must be stopped"}
	replace := cmd.Flags().Bool("replace", false, "if the data directory already has databases, move them aside")
	return withServerConfig(cmd, func(ctx context.Context, cfg config.Config, dir string) error {
		restored, err := backup.Restore(ctx, backupOptions(cfg), dir, *replace)
		if restored.Replaced != "" {
			r.printNotice("the databases that were there are in %s; delete it when you no longer need them", restored.Replaced)
		}
		if err == nil {
			r.printNotice("restored %s to %s; the next server to start there refills the reports", cfg.Data, restored.Taken.Format(time.RFC3339))
		}
		return err
	})
}
