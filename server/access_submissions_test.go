package server_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns/submissions"
)

// addSubmission adds a campaign in which the student's school has submitted.
func (f *accessFixture) addSubmission(t *testing.T, s testStudent) {
	t.Helper()
	campaign := f.Campaign(t, "2010-10-15")
	// A merge that an earlier call started keeps the school from submitting until it ends.
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		_, _, err := f.Submissions.Submit(t.Context(), scope.System("test"), submissions.Request{Campaign: campaign, School: s.school.ID})
		assert.NoError(c, err)
	}, time.Minute, 10*time.Millisecond)
	s.values["submitted_campaign"] = campaign
}
