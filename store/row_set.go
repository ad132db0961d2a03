package store

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// CampaignParts is the number of parts in a spread campaign, which is a campaign whose view is divided among view
// shards. A scorecard's part is its id modulo this prime, so SQL can compute it too. Stored rows depend on this number,
// so it cannot change.
const CampaignParts = 61

// Parts is a set of a campaign's parts, one bit each.
type Parts uint64

const allParts Parts = 1<<CampaignParts - 1

// PartOf returns the part of its campaign that a scorecard belongs to.
func PartOf(id fitness.CardID) int { return int(uint64(id) % CampaignParts) }

func (p Parts) has(part int) bool { return p&(1<<part) != 0 }

// ViewBucket returns the bucket of a scorecard's row in a view. The campaign view hashes the campaign id, and the
// student view hashes the student id. A spread campaign's rows are routed by PartOf instead.
func ViewBucket(d Destination, id fitness.CardID) fitness.Bucket {
	if d == StudentView {
		return fitness.BucketOf(int64(id.Student()))
	}
	return fitness.BucketOf(int64(id.Campaign()))
}

// authoritativeRows is passed as a Destination to mean an authoritative shard's own tables and not a view. Its number
// is stored in the change log.
const authoritativeRows Destination = 0

// rowSet is a set of a tier's rows, given as buckets and as parts of spread campaigns. It describes the rows that a
// member owns, or the rows that are moving.
type rowSet struct {
	buckets fitness.BucketSet
	// spreadParts has an entry for every spread campaign, even if the set has none of its parts.
	spreadParts map[fitness.CampaignID]Parts
}

func (s *rowSet) partsOf(campaign fitness.CampaignID) Parts {
	parts, spread := s.spreadParts[campaign]
	if !spread && s.buckets.Has(ViewBucket(CampaignView, fitness.NewCardID(campaign, 0))) {
		return allParts
	}
	return parts
}

func (s *rowSet) has(d Destination, id fitness.CardID) bool {
	switch d {
	case authoritativeRows:
		return s.buckets.Has(id.Bucket())
	case CampaignView:
		return s.partsOf(id.Campaign()).has(PartOf(id))
	default:
		return s.buckets.Has(ViewBucket(d, id))
	}
}

func (s *rowSet) hasAll(d Destination, ids []fitness.CardID) bool {
	return !slices.ContainsFunc(ids, func(id fitness.CardID) bool { return !s.has(d, id) })
}

// includes reports whether every row of other is in the set.
func (s *rowSet) includes(other rowSet) bool {
	for i := range s.buckets {
		if other.buckets[i]&^s.buckets[i] != 0 {
			return false
		}
	}
	for _, spreadParts := range []map[fitness.CampaignID]Parts{s.spreadParts, other.spreadParts} {
		for campaign := range spreadParts {
			if other.partsOf(campaign)&^s.partsOf(campaign) != 0 {
				return false
			}
		}
	}
	return true
}

// complement returns the rows that are not in the set.
func (s *rowSet) complement() rowSet {
	others := rowSet{spreadParts: map[fitness.CampaignID]Parts{}}
	for i := range s.buckets {
		others.buckets[i] = ^s.buckets[i]
	}
	for campaign, parts := range s.spreadParts {
		others.spreadParts[campaign] = allParts &^ parts
	}
	return others
}

// spreadEntryBytes is the stored size of one entry of spreadParts.
const spreadEntryBytes = 4 + 8

// encode returns the stored format of the set. It starts with 128 bytes that have a bit for each bucket, lowest bit
// first. Each spread campaign follows in order of id, as a 4-byte id and an 8-byte set of parts, both big-endian.
func (s *rowSet) encode() []byte {
	stored := slices.Clone(s.buckets[:])
	for _, campaign := range slices.Sorted(maps.Keys(s.spreadParts)) {
		stored = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(stored, uint32(campaign)), uint64(s.spreadParts[campaign]))
	}
	return stored
}

// Scan implements sql.Scanner.
func (s *rowSet) Scan(value any) error {
	stored, _ := value.([]byte)
	if len(stored) < len(s.buckets) || (len(stored)-len(s.buckets))%spreadEntryBytes != 0 {
		return fitness.ErrCorrupt
	}
	s.spreadParts = nil
	for entry := range slices.Chunk(stored[copy(s.buckets[:], stored):], spreadEntryBytes) {
		if s.spreadParts == nil {
			s.spreadParts = map[fitness.CampaignID]Parts{}
		}
		s.spreadParts[fitness.CampaignID(binary.BigEndian.Uint32(entry))] = Parts(binary.BigEndian.Uint64(entry[4:]))
	}
	return nil
}
