package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/store"
)

func (r *runner) acceptLossCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept-loss",
		Short: "Go on with a catalog or shard that is older than the other databases; stop every server first",
		Long: "Go on with a catalog or shard that is older than the other databases, when its newer data is gone for good. Stop every server first.\n" +
			"The command reads the same configuration as `serve`. Without --yes, it only says what was lost.",
		Args: cobra.NoArgs,
	}
	file := cmd.Flags().String("config", "", "the server's YAML configuration file")
	cmd.Flags().String("data", config.Default().Data, "the server's data directory")
	confirmed := cmd.Flags().Bool("yes", false, "accept the loss, which cannot be undone")
	noRepair := cmd.Flags().Bool("no-repair", false, "leave the lost writes in the copies, so that a reconciliation can list them")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := config.Load(*file, cmd.Flags())
		if err != nil {
			return err
		}
		accepted, err := app.AcceptLoss(cmd.Context(), cfg, !*noRepair, func(loss *store.Loss) error {
			for _, name := range loss.Behind {
				r.printNotice("%s has lost writes", name)
			}
			if loss.Orphans > 0 {
				r.printNotice("scorecards to delete, because the catalog has lost their student or campaign: %d", loss.Orphans)
			}
			for _, code := range slices.Sorted(maps.Keys(loss.OrphansBySchool)) {
				r.printNotice("  %s: %d", cmp.Or(code, "unknown schools"), loss.OrphansBySchool[code])
			}
			if !*confirmed {
				return errors.New("nothing was changed; put back a newer copy if there is one, or else give --yes")
			}
			return nil
		})
		switch {
		case err != nil:
		case !accepted:
			r.printNotice("no database is older than the others; nothing was changed")
		default:
			r.printNotice("the loss is accepted; start a server, and repeat the uploads, erasures and withdrawals of access that were lost")
		}
		return err
	}
	return cmd
}
