package cli

import (
	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/app/config"
)

func (r *runner) catalogCommand() *cobra.Command {
	move := &cobra.Command{
		Use:   "move --to DSN",
		Short: "Copy the catalog to an empty database of any engine; stop every server first",
		Long: "Copy the catalog to an empty database of any engine. Stop every server first. The command reads the same configuration as `serve`.\n" +
			"Afterwards no server will start on the old catalog. If the command is interrupted, run it again.",
		Args: cobra.NoArgs,
	}
	file := move.Flags().String("config", "", "the server's YAML configuration file")
	move.Flags().String("data", config.Default().Data, "the server's data directory")
	target := r.dsnFlag(move, "to", "an empty database")
	move.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := config.Load(*file, cmd.Flags())
		if err != nil {
			return err
		}
		dsn, err := target()
		if err != nil {
			return err
		}
		err = app.MoveCatalog(cmd.Context(), cfg, dsn, func(table string, rows int64) { r.printNotice("%s: %d rows", table, rows) })
		if err == nil {
			r.printNotice("the catalog has moved; set `catalog`, or FITLEDGER_CATALOG, to its new DSN on every server, and start them")
		}
		return err
	}
	return commandGroup("catalog", "Move the catalog to another database", move)
}
