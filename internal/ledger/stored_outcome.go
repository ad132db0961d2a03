package ledger

import (
	"encoding/binary"

	"github.com/fitledger/fitledger/internal/fitness"
)

// encodeOutcome returns the record that a shard keeps so that it can replay an edit. The record is a stored format:
// the note's length as an unsigned varint, the note, and the scorecard if withCard is set.
func encodeOutcome(outcome *Outcome, withCard bool) []byte {
	record := append(binary.AppendUvarint(nil, uint64(len(outcome.Note))), outcome.Note...)
	if withCard {
		record = fitness.AppendCard(record, &outcome.Card)
	}
	return record
}

// decodeOutcome splits a record into its note and its encoded scorecard, which is empty if none was stored.
func decodeOutcome(record []byte) (note, card []byte, err error) {
	noteLength, prefixSize := binary.Uvarint(record)
	if prefixSize <= 0 || noteLength > uint64(len(record)-prefixSize) {
		return nil, nil, fitness.ErrCorrupt
	}
	rest := record[prefixSize:]
	return rest[:noteLength], rest[noteLength:], nil
}
