// Package fitness defines the domain: identifiers, scorecards, scoring standards and the changes that a write can make
// to a scorecard. It does no I/O.
package fitness

import "math"

type (
	// CampaignID names one round of testing.
	CampaignID int32
	// StudentID names one person, across years and schools.
	StudentID int32
	// SchoolID names a school.
	SchoolID int32
	// ItemID names an item code. It is the same in every standard of a deployment.
	ItemID uint8
	// DataID identifies a result. It packs the campaign (24 bits), student (31 bits) and item (8 bits), so a student
	// has one result for each campaign and item without any check across shards.
	DataID int64
	// CardID names a scorecard. It is a DataID whose item bits are zero.
	CardID int64
	// Bucket is the unit in which rows are assigned to shards and moved.
	Bucket uint16
)

const (
	itemBits    = 8
	studentBits = 31

	// MaxCampaignID leaves the highest 24-bit id unused, so that the upper bound from CardRange fits in an int64.
	MaxCampaignID CampaignID = 1<<24 - 2
	// MaxStudentID is the highest student id that fits in a DataID.
	MaxStudentID StudentID = math.MaxInt32
	// TotalItem is the derived item for a scorecard's total score. It sorts last.
	TotalItem ItemID = 255
	// TotalCode is the code of TotalItem.
	TotalCode = "total"
	// Buckets is the number of buckets. It is part of the storage format.
	Buckets = 1024
)

// NewCardID returns the id of a student's scorecard in a campaign.
func NewCardID(campaign CampaignID, student StudentID) CardID {
	return CardID(int64(campaign)<<(studentBits+itemBits) | int64(student)<<itemBits)
}

// CardRange returns the bounds, both exclusive, of the campaign's scorecard ids.
func (c CampaignID) CardRange() (after, before CardID) { return NewCardID(c, 0), NewCardID(c+1, 0) }

// Campaign returns the scorecard's campaign.
func (c CardID) Campaign() CampaignID { return CampaignID(c >> (studentBits + itemBits)) }

// Student returns the scorecard's student.
func (c CardID) Student() StudentID { return StudentID(c >> itemBits & math.MaxInt32) }

// Result returns the id of the scorecard's result for an item.
func (c CardID) Result(item ItemID) DataID { return DataID(c) | DataID(item) }

// Bucket returns the bucket of the scorecard on the authoritative shards.
func (c CardID) Bucket() Bucket { return BucketOf(int64(c) >> itemBits) }

// Card returns the id of the result's scorecard.
func (d DataID) Card() CardID { return CardID(d &^ math.MaxUint8) }

// Item returns the result's item.
func (d DataID) Item() ItemID { return ItemID(d & math.MaxUint8) }

// BucketOf hashes a key to a bucket, and spreads even sequential keys evenly. Stored rows depend on it, so it cannot
// change.
func BucketOf(key int64) Bucket {
	h := uint64(key) // the finalizer of SplitMix64
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return Bucket((h ^ h>>31) % Buckets)
}

// BucketSet is a set of buckets. It is a stored format: bucket b is bit b%8 of byte b/8.
type BucketSet [Buckets / 8]byte

// Has reports whether b is in the set.
func (s *BucketSet) Has(b Bucket) bool { return s[b/8]&(1<<(b%8)) != 0 }

// Add puts b in the set.
func (s *BucketSet) Add(b Bucket) { s[b/8] |= 1 << (b % 8) }
