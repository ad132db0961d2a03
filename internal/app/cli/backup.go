package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/operations/backup"
)

// onDataDirectory makes cmd work on a server's files, which it finds as the server does. Its argument is a backup's directory.
func onDataDirectory(cmd *cobra.Command, run func(ctx context.Context, cfg config.Config, dir string) error) *cobra.Command {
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

func (in *invocation) backupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "backup DIRECTORY", Short: "Copy the embedded databases into a new directory, while serving"}
	return onDataDirectory(cmd, func(ctx context.Context, cfg config.Config, dir string) error {
		manifest, err := backup.Take(ctx, backupOptions(cfg), dir)
		if err == nil {
			in.say("backed up %s as it was at %s", cfg.Data, manifest.Taken.Format(time.RFC3339))
		}
		return err
	})
}

func (in *invocation) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "restore DIRECTORY", Short: "Put a backup into a data directory that no server is using"}
	replace := cmd.Flags().Bool("replace", false, "move aside the databases that the data directory holds")
	return onDataDirectory(cmd, func(ctx context.Context, cfg config.Config, dir string) error {
		restored, err := backup.Restore(ctx, backupOptions(cfg), dir, *replace)
		if restored.Replaced != "" {
			in.say("the databases that were there are in %s; delete it when you no longer need them", restored.Replaced)
		}
		if err == nil {
			in.say("restored %s to %s; the next server to start there refills the reports", cfg.Data, restored.Taken.Format(time.RFC3339))
		}
		return err
	})
}
