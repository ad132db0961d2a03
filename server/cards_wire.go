package server

import (
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

// encodedScorecards is scorecard for the lists, where building and marshalling a message for each result would be
// most of a call. It writes the wire form itself and holds it as unknown fields, which are sent as they are: a client,
// the gateway included, gets the same bytes, but the getters here see nothing. A test holds the two forms equal.
func (p *presenter) encodedScorecards(cards []fitness.Scorecard) []*pb.Scorecard {
	const usualSize = 640
	w := wire{make([]byte, 0, len(cards)*usualSize)}
	messages := make([]*pb.Scorecard, len(cards))
	for i := range cards {
		start := len(w.bytes)
		p.encodeScorecard(&w, &cards[i])
		messages[i] = &pb.Scorecard{}
		messages[i].ProtoReflect().SetUnknown(slices.Clip(w.bytes[start:]))
	}
	return messages
}

func (p *presenter) encodeScorecard(w *wire, card *fitness.Scorecard) {
	w.number(1, int64(card.ID.Campaign()))
	w.number(2, int64(card.ID.Student()))
	w.number(3, card.Revision)
	w.text(4, card.Date.String())
	w.text(5, card.Number())
	w.text(6, card.Name)
	placement := w.open(7)
	w.number(1, int64(card.School))
	w.text(2, card.Region)
	w.number(3, int64(card.Grade))
	w.text(4, card.Class)
	w.number(5, int64(card.Sex))
	w.close(placement)
	w.text(8, card.Standard)
	for i := range card.Results {
		if r := &card.Results[i]; r.Live() {
			result := w.open(9)
			p.encodeResult(w, card, r)
			w.close(result)
		}
	}
	w.number(10, int64(card.Completion))
	for _, code := range p.lacking(card) {
		w.text(11, code)
	}
	if !card.Live() {
		w.number(12, 1)
	}
}

func (p *presenter) encodeResult(w *wire, card *fitness.Scorecard, r *fitness.Result) {
	w.number(1, int64(card.ID.Result(r.Item)))
	w.number(2, r.Version)
	w.text(3, p.itemCode(card, r.Item))
	w.number(4, int64(r.Status))
	if r.Status == fitness.Measured {
		w.double(5, r.Value)
	}
	if r.Scored() {
		w.double(6, r.Score)
	}
	if r.Bonus != 0 {
		w.double(7, r.Bonus)
	}
	w.text(8, r.Band)
	w.number(9, int64(r.Level))
	w.number(10, int64(r.Source))
}

// wire appends protobuf fields. As in proto3, it leaves out a zero number and an empty text.
type wire struct{ bytes []byte }

// tag takes field numbers up to 15, which fit one byte.
func (w *wire) tag(field byte, kind protowire.Type) { w.bytes = append(w.bytes, field<<3|byte(kind)) }

func (w *wire) number(field byte, n int64) {
	if n != 0 {
		w.tag(field, protowire.VarintType)
		w.bytes = protowire.AppendVarint(w.bytes, uint64(n))
	}
}

func (w *wire) text(field byte, text string) {
	if text != "" {
		w.tag(field, protowire.BytesType)
		w.bytes = protowire.AppendString(w.bytes, text)
	}
}

func (w *wire) double(field byte, h fitness.Hundredths) {
	w.tag(field, protowire.Fixed64Type)
	w.bytes = protowire.AppendFixed64(w.bytes, math.Float64bits(h.Float()))
}

// open begins a nested message, with a byte for its length, and returns what close needs.
func (w *wire) open(field byte) (start int) {
	w.tag(field, protowire.BytesType)
	w.bytes = append(w.bytes, 0)
	return len(w.bytes)
}

func (w *wire) close(start int) {
	if length := len(w.bytes) - start; length <= math.MaxInt8 {
		w.bytes[start-1] = byte(length)
	} else {
		w.bytes = slices.Replace(w.bytes, start-1, start, protowire.AppendVarint(nil, uint64(length))...)
	}
}
