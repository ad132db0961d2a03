package cli

import "github.com/spf13/cobra"

func (r *runner) resultCommand() *cobra.Command {
	return commandGroup("result", "Correct single results", r.resultCorrect())
}
