package importer_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestMessyFiles(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	teacher := teacherToken(t, s, s.School(t, "S1", "north"))
	for _, c := range sampletest.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			campaign := fmt.Sprint(s.Campaign(t, "2026-10-01"))
			stdout, stderr, exit := s.Command(t, teacher, append([]string{"import", c.Path, "--campaign", campaign}, c.Args...)...)
			require.Equal(t, c.Outcome == sampletest.Same, exit == 0, stderr)
			for _, words := range c.MessageWords {
				if c.Outcome == sampletest.SameWithRejected {
					words = "row " + words
				}
				require.Contains(t, stderr, words)
			}
			exported := []byte(s.MustRun(t, "export", "--campaign", campaign))
			if c.Outcome == sampletest.Refused {
				require.Empty(t, stdout)
				require.Empty(t, sampletest.Lines(t, exported))
			} else {
				sampletest.Expected(t).Check(t, exported)
			}
		})
	}
}

func TestRealFiles(t *testing.T) {
	t.Parallel()
	samples := sampletest.Real(t)
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		for _, sample := range samples {
			campaign := fmt.Sprint(s.Campaign(t, "2026-10-01"))
			s.MustRun(t, "import", sample.Path, "--campaign", campaign, "--school", sample.Name)
			exported := s.MustRun(t, "export", "--campaign", campaign)
			sample.Answer.Check(t, []byte(exported))
			require.Contains(t, s.MustRun(t, "import", sample.Path, "--campaign", campaign, "--school", sample.Name), "0 created, 0 changed")
			require.Equal(t, exported, s.MustRun(t, "export", "--campaign", campaign))
		}
	})
}
