package cli

import (
	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/app/config"
)

func (in *invocation) catalogCommand() *cobra.Command {
	move := &cobra.Command{
		Use:   "move --to DSN",
		Short: "Copy the catalog to an empty database of any engine, with every server stopped",
		Long: "Copy the catalog to an empty database of any engine, with every server stopped. It finds the catalog as `serve` does.\n" +
			"The old catalog then refuses to serve. If the command is interrupted, run it again.",
		Args: cobra.NoArgs,
	}
	file := move.Flags().String("config", "", "the server's YAML configuration file")
	move.Flags().String("data", config.Default().Data, "the server's data directory")
	target := in.dsnFlag(move, "to", "an empty database")
	move.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := config.Load(*file, cmd.Flags())
		if err != nil {
			return err
		}
		dsn, err := target()
		if err != nil {
			return err
		}
		err = app.MoveCatalog(cmd.Context(), cfg, dsn, func(table string, rows int64) { in.say("%s: %d rows", table, rows) })
		if err == nil {
			in.say("the catalog has moved; set `catalog`, or FITLEDGER_CATALOG, to its new DSN on every server, and start them")
		}
		return err
	}
	return group("catalog", "Move the catalog to another database", move)
}
