package importer

import (
	"encoding/binary"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

// A row's note is the effect that the ledger stores for the row, so that a resumed import gets the same counts and the
// same changes. It is a stored format.
//
// Format 1 is the row's position as 4 big-endian bytes, one byte at each of these offsets, and then one byte for each
// kept item.
const (
	noteEnrolled = iota + 4
	noteKeptPlacement
	noteKeptRemoval
	noteCreated
	noteChanged
	noteUnchanged
	noteKeptItems
)

// Format 2 begins with noteFormat2, which no position begins with. A byte of the flags below follows, and the number of
// changes as an unsigned varint. Each change is its kind and its item as one byte each, and then its old and new values,
// each as a length in an unsigned varint and the text. The rest is a note of format 1.
const noteFormat2 = 0x82

const (
	flagKeptName = 1 << iota
	flagKeptNumber
	flagKeptSchool
	flagKeptAway
	flagKeptLeaver
)

func encodeRowNote(position int, e *rowEffect) []byte {
	const usualSize = 64
	flags := flagKeptName*boolByte(e.keptName) | flagKeptNumber*boolByte(e.keptNumber) |
		flagKeptSchool*boolByte(e.keptSchool) | flagKeptAway*boolByte(e.keptAway) | flagKeptLeaver*boolByte(e.keptLeaver)
	note := binary.AppendUvarint(append(make([]byte, 0, usualSize), noteFormat2, flags), uint64(len(e.changes)))
	for _, c := range e.changes {
		note = append(note, byte(c.kind), byte(c.item))
		note = append(binary.AppendUvarint(note, uint64(len(c.from))), c.from...)
		note = append(binary.AppendUvarint(note, uint64(len(c.to))), c.to...)
	}
	note = append(binary.BigEndian.AppendUint32(note, uint32(position)),
		boolByte(e.Enrolled), boolByte(e.KeptPlacement), boolByte(e.KeptRemoval), byte(e.Created), byte(e.Changed), byte(e.Unchanged))
	for _, item := range e.Kept {
		note = append(note, byte(item))
	}
	return note
}

func decodeRowNote(note []byte) (position int, e rowEffect, _ error) {
	r := noteReader{rest: note}
	if e.countsOnly = len(note) == 0 || note[0] != noteFormat2; !e.countsOnly {
		flags := r.bytes(2)[1]
		e.keptName, e.keptNumber = flags&flagKeptName != 0, flags&flagKeptNumber != 0
		e.keptSchool, e.keptAway = flags&flagKeptSchool != 0, flags&flagKeptAway != 0
		e.keptLeaver = flags&flagKeptLeaver != 0
		e.changes = make([]change, r.length())
		for i := range e.changes {
			head := r.bytes(2)
			e.changes[i] = change{kind: pb.ImportChangeKind(head[0]), item: fitness.ItemID(head[1]), from: r.text(), to: r.text()}
		}
	}
	counts := r.bytes(noteKeptItems)
	e.Enrolled, e.KeptPlacement, e.KeptRemoval = counts[noteEnrolled] == 1, counts[noteKeptPlacement] == 1, counts[noteKeptRemoval] == 1
	e.Created, e.Changed, e.Unchanged = int(counts[noteCreated]), int(counts[noteChanged]), int(counts[noteUnchanged])
	for _, item := range r.rest {
		e.Kept = append(e.Kept, fitness.ItemID(item))
	}
	return int(binary.BigEndian.Uint32(counts)), e, r.err
}

// noteReader returns zeros once a note has ended too early, and sets err.
type noteReader struct {
	rest []byte
	err  error
}

func (r *noteReader) bytes(n int) (read []byte) {
	if n > len(r.rest) {
		r.rest, r.err = nil, fitness.ErrCorrupt
		return make([]byte, n)
	}
	read, r.rest = r.rest[:n], r.rest[n:]
	return read
}

// length reads a count of things that each take at least one byte.
func (r *noteReader) length() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > uint64(len(r.rest)) {
		r.rest, r.err = nil, fitness.ErrCorrupt
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func (r *noteReader) text() string { return string(r.bytes(r.length())) }

func boolByte(set bool) byte {
	if set {
		return 1
	}
	return 0
}
