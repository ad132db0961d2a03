package importer

import (
	"encoding/binary"

	"github.com/fitledger/fitledger/internal/fitness"
)

// A row's note is the outcome that the ledger stores for the row, so that a resumed import gets the same counts. It is
// a stored format: the row's position as 4 big-endian bytes, one byte at each of these offsets, and then one byte for
// each kept item.
const (
	noteEnrolled = iota + 4
	noteKeptPlacement
	noteKeptRemoval
	noteCreated
	noteChanged
	noteUnchanged
	noteKeptItems
)

func encodeRowNote(position int, m fitness.Merge) []byte {
	note := make([]byte, noteKeptItems, noteKeptItems+len(m.Kept))
	binary.BigEndian.PutUint32(note, uint32(position))
	note[noteEnrolled], note[noteKeptPlacement], note[noteKeptRemoval] = boolByte(m.Enrolled), boolByte(m.KeptPlacement), boolByte(m.KeptRemoval)
	note[noteCreated], note[noteChanged], note[noteUnchanged] = byte(m.Created), byte(m.Changed), byte(m.Unchanged)
	for _, item := range m.Kept {
		note = append(note, byte(item))
	}
	return note
}

// decodeRowNote returns position -1 for a refused row, which has no note.
func decodeRowNote(note []byte) (position int, m fitness.Merge) {
	if len(note) < noteKeptItems {
		return -1, m
	}
	m.Enrolled, m.KeptPlacement, m.KeptRemoval = note[noteEnrolled] == 1, note[noteKeptPlacement] == 1, note[noteKeptRemoval] == 1
	m.Created, m.Changed, m.Unchanged = int(note[noteCreated]), int(note[noteChanged]), int(note[noteUnchanged])
	for _, item := range note[noteKeptItems:] {
		m.Kept = append(m.Kept, fitness.ItemID(item))
	}
	return int(binary.BigEndian.Uint32(note)), m
}

func boolByte(set bool) byte {
	if set {
		return 1
	}
	return 0
}
