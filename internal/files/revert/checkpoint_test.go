package revert

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheCheckpointKeepsItsStoredFormat(t *testing.T) {
	stored, err := json.Marshal(checkpoint{AfterCard: 1, Cards: 2, Import: 3, AfterAudit: 4, Written: true})
	require.NoError(t, err)
	require.JSONEq(t, `{"after_card":1,"cards":2,"import":3,"after_audit":4,"written":true}`, string(stored))
}
