package backfill

import (
	"encoding/hex"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestStoredCheckpointBytes(t *testing.T) {
	const stored = `{"total":12000,"lines":5000,"problems":3}`
	want := checkpoint{Total: 12000, Lines: 5000, Problems: 3}

	encoded, err := json.Marshal(want)
	require.NoError(t, err)
	assert.Equal(t, stored, string(encoded))

	var decoded checkpoint
	require.NoError(t, json.Unmarshal([]byte(stored), &decoded))
	assert.Equal(t, want, decoded)
}

func TestStoredOutcomeNumbers(t *testing.T) {
	assert.Equal(t, []outcome{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, []outcome{
		pending, applied, unchanged, skipped, rejected, notOnRoster, wrongSex,
		versionNotHigher, notFromBackfill, otherSchool, removedFromRoster, placementDiffers,
	})
}

func TestStoredNoteBytes(t *testing.T) {
	std := fitness.DefaultStandard()
	heightAt := func(version int64) line {
		return line{
			Placement: fitness.Placement{School: 1, Grade: 8, Sex: fitness.Male},
			Reading:   fitness.Reading{Item: std.ItemByCode("height").ID, Status: fitness.Measured, Value: 170_00},
			version:   version,
		}
	}
	note := applyLines(&fitness.Scorecard{}, std, []line{heightAt(300), heightAt(2)})
	assert.Equal(t, "0100"+"07d804", hex.EncodeToString(note))

	var first, second line
	require.NoError(t, readNote(note, []*line{&first, &second}))
	assert.Equal(t, line{outcome: applied}, first)
	assert.Equal(t, line{outcome: versionNotHigher, storedVersion: 300}, second)
}
