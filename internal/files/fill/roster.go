package fill

import (
	"bytes"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// roster has the students whose results are to be written. A template lists them in any order, so all are held at once.
type roster struct {
	students []*student
	byNumber map[string]*student
	scratch  []byte
}

// student keeps a scorecard encoded, which takes a fraction of the memory.
type student struct {
	card  []byte
	grade fitness.Grade
	class string
}

func newRoster() *roster { return &roster{byNumber: map[string]*student{}} }

func (r *roster) add(cards []fitness.Scorecard) error {
	if len(r.students)+len(cards) > maxRows {
		return apperr.Errorf(apperr.Invalid, "TOO_MANY_STUDENTS", "the school has more than the limit of %d students: fill one grade at a time", maxRows)
	}
	for i := range cards {
		card := &cards[i]
		r.scratch = fitness.AppendCard(r.scratch[:0], card)
		s := &student{card: bytes.Clone(r.scratch), grade: card.Grade, class: card.Class}
		r.students, r.byNumber[fitness.NormalizeNumber(card.NationalNo)] = append(r.students, s), s
	}
	return nil
}

func (s *student) scorecard() (*fitness.Scorecard, error) {
	card, err := fitness.DecodeCard(s.card)
	return &card, err
}
