package store

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// CampaignParts is the number of parts that a campaign's view is cut into when it is spread. A scorecard's
// part is its id modulo this prime, which SQL can work out too. It is part of the storage format.
const CampaignParts = 61

// Parts is a set of a campaign's parts, one bit each.
type Parts uint64

const allParts Parts = 1<<CampaignParts - 1

// PartOf returns the part of its campaign that a scorecard belongs to.
func PartOf(id fitness.CardID) int { return int(uint64(id) % CampaignParts) }

func (p Parts) has(part int) bool { return p&(1<<part) != 0 }

// ViewBucket returns the bucket of a scorecard's row in a view: its campaign's, or its student's.
// The rows of a spread campaign go by their part instead.
func ViewBucket(d Destination, id fitness.CardID) fitness.Bucket {
	if d == StudentView {
		return fitness.BucketOf(int64(id.Student()))
	}
	return fitness.BucketOf(int64(id.Campaign()))
}

// authoritative stands in for a Destination where the rows meant are a shard's own.
const authoritative Destination = 0

// holding is some of a tier's rows: those that a member owns, or those that are moving.
type holding struct {
	buckets fitness.BucketSet
	// spreads has an entry, even an empty one, for every spread campaign.
	spreads map[fitness.CampaignID]Parts
}

func (h *holding) parts(campaign fitness.CampaignID) Parts {
	parts, spread := h.spreads[campaign]
	if !spread && h.buckets.Has(ViewBucket(CampaignView, fitness.NewCardID(campaign, 0))) {
		return allParts
	}
	return parts
}

func (h *holding) has(d Destination, id fitness.CardID) bool {
	switch d {
	case authoritative:
		return h.buckets.Has(id.Bucket())
	case CampaignView:
		return h.parts(id.Campaign()).has(PartOf(id))
	default:
		return h.buckets.Has(ViewBucket(d, id))
	}
}

func (h *holding) hasAll(d Destination, ids []fitness.CardID) bool {
	return !slices.ContainsFunc(ids, func(id fitness.CardID) bool { return !h.has(d, id) })
}

// covers reports whether h has every row of other.
func (h *holding) covers(other holding) bool {
	for i := range h.buckets {
		if other.buckets[i]&^h.buckets[i] != 0 {
			return false
		}
	}
	for _, spreads := range []map[fitness.CampaignID]Parts{h.spreads, other.spreads} {
		for campaign := range spreads {
			if other.parts(campaign)&^h.parts(campaign) != 0 {
				return false
			}
		}
	}
	return true
}

// spreadSize is the length of a stored campaign id and its parts.
const spreadSize = 4 + 8

// encode returns the stored form: a bit for each bucket, then each spread campaign.
func (h *holding) encode() []byte {
	stored := slices.Clone(h.buckets[:])
	for _, campaign := range slices.Sorted(maps.Keys(h.spreads)) {
		stored = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(stored, uint32(campaign)), uint64(h.spreads[campaign]))
	}
	return stored
}

// Scan implements sql.Scanner.
func (h *holding) Scan(value any) error {
	stored, _ := value.([]byte)
	if len(stored) < len(h.buckets) || (len(stored)-len(h.buckets))%spreadSize != 0 {
		return fitness.ErrCorrupt
	}
	h.spreads = nil
	for entry := range slices.Chunk(stored[copy(h.buckets[:], stored):], spreadSize) {
		if h.spreads == nil {
			h.spreads = map[fitness.CampaignID]Parts{}
		}
		h.spreads[fitness.CampaignID(binary.BigEndian.Uint32(entry))] = Parts(binary.BigEndian.Uint64(entry[4:]))
	}
	return nil
}
