package ledger

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Shards store these bytes. The format 1 values were computed by the release that wrote that format.
func TestStoredFingerprints(t *testing.T) {
	const school = 4
	placement := fitness.Placement{School: school, Grade: 11, Class: `1 "班"`, Sex: fitness.Female}
	for _, c := range []struct {
		name             string
		payload          payload
		format1, format2 string
	}{
		{"write results", resultsPayload{
			{Student: 9, Reading: fitness.Reading{Item: 12, Status: fitness.Measured, Value: -1_50}, Enrol: placement},
			{Student: 9, Reading: fitness.Reading{Item: 3, Status: fitness.Deleted}, Version: 17},
		}, "124d27e7ae38c389", "02015ed41a71dc4602"},
		{"enrol", enrolPayload(placement), "dd0139cdb92ec6df", "02ded350bb1b7ec966"},
		{"correct every field", correctionPayload{
			Student: 9, Revision: 12, School: Optional[fitness.SchoolID]{15, true}, Grade: Optional[fitness.Grade]{12, true},
			Class: Optional[string]{"2班", true}, Sex: Optional[fitness.Sex]{fitness.Male, true}, Name: Optional[string]{"学生", true},
		}, "8243b84a28cea349", "02a29cdf6e18737deb"},
		{"clear the class", correctionPayload{Student: 9, Revision: 12, Class: Optional[string]{"", true}}, "dac97f964f07673c", "02adcfbe4e14c1e7cc"},
		{"correct nothing", correctionPayload{Student: 9, Revision: 12}, "49c77e4f40e4f482", "029340a10e37bb66cf"},
		{"remove", removalPayload{12}, "fcb02936eb011f7f", "02bef2b433600eec95"},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, c.format2, hex.EncodeToString(fingerprintOf(school, c.payload)))
			for _, text := range []string{c.format1, c.format2} {
				stored, err := hex.DecodeString(text)
				require.NoError(t, err)
				assert.True(t, isRetry(stored, school, c.payload))
				assert.False(t, isRetry(stored, school+1, c.payload), "another school's request")
				assert.False(t, isRetry(stored, school, removalPayload{99}), "another request")
			}
		})
	}
}
