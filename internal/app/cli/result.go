package cli

import "github.com/spf13/cobra"

func (r *runner) resultCommand() *cobra.Command {
	return commandGroup("result", "Correct and restore single results", r.resultCorrect(), r.resultVersions(), r.resultRestore())
}
