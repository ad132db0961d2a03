package fitness

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIDs(t *testing.T) {
	id := NewCardID(MaxCampaignID, MaxStudentID).Result(TotalItem)
	assert.Equal(t, []any{MaxCampaignID, MaxStudentID, TotalItem}, []any{id.Card().Campaign(), id.Card().Student(), id.Item()})
	_, end := MaxCampaignID.CardRange()
	assert.Greater(t, int64(end), int64(id))

	var counts [Buckets]int
	for student := range StudentID(200 * Buckets) {
		counts[NewCardID(7, student).Bucket()]++
	}
	for _, count := range counts {
		assert.InDelta(t, 200, count, 70)
	}
	assert.Equal(t, []Bucket{485, 138}, []Bucket{BucketOf(1), BucketOf(2)}, "stored rows depend on the hash")
}

func TestBucketSetStoredFormat(t *testing.T) {
	var set BucketSet
	for _, bucket := range []Bucket{0, 1, 10, Buckets - 1} {
		set.Add(bucket)
	}
	assert.Equal(t, [128]byte{0: 0x03, 1: 0x04, 127: 0x80}, [128]byte(set))
}
