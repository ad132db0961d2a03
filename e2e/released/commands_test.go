package released_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/proctest"
)

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	t.Parallel()
	requireReleased(t, "commands.txt", commandsAndFlags(t))
}

var (
	subcommandSection = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	flagLine          = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)`)
)

// commandsAndFlags lists a command, its flags and all its subcommands, by parsing their help.
func commandsAndFlags(t *testing.T, words ...string) []string {
	t.Helper()
	help, err := proctest.Run(t.Context(), nil, slices.Concat(words, []string{"--help"})...)
	require.NoError(t, err)
	require.Zero(t, help.Exit, help.Stderr)

	command := strings.Join(slices.Concat([]string{"fitledger"}, words), " ")
	names := []string{command}
	for _, match := range flagLine.FindAllStringSubmatch(help.Stdout, -1) {
		shorthand, name := match[1], match[2]
		if name == "--help" {
			continue
		}
		names = append(names, command+" "+name)
		if shorthand != "" {
			names = append(names, command+" "+name+" "+shorthand)
		}
	}
	if section := subcommandSection.FindStringSubmatch(help.Stdout); section != nil {
		for line := range strings.Lines(section[1]) {
			names = append(names, commandsAndFlags(t, slices.Concat(words, strings.Fields(line)[:1])...)...)
		}
	}
	return names
}
