package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

func TestExamplePrintsAStudentsHistory(t *testing.T) {
	s := apptest.New(t)
	school := s.School(t, "NORTH", "")
	s.Import(t, s.Campaign(t, "2024-10-15"), school, apptest.Boy(1))
	card := s.Import(t, s.Campaign(t, "2025-10-15"), school, apptest.Boy(1))[0]
	token := s.Token(t, auth.TokenSpec{Role: scope.Student, Student: card.Student()})

	var out strings.Builder
	require.NoError(t, run(t.Context(), &out, s.Server.GRPCAddr(), token, insecure.NewCredentials()))
	require.Regexp(t, `(?s)^Student 1 \(G000001\).*Next: .*2025-10-15.*standing_long_jump +221 .*\+0 since.*2024-10-15`, out.String())

	err := run(t.Context(), io.Discard, s.Server.GRPCAddr(), "wrong", insecure.NewCredentials())
	require.Equal(t, "Set FITLEDGER_TOKEN to a student's token.", explain(err))
}
