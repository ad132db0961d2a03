package ledger

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// A consistency token is this byte, then each written scorecard's id and revision as varints.
const consistencyFormat = 1

// ConsistencyToken returns the token with which a list shows these committed scorecards.
func ConsistencyToken(cards ...*fitness.Scorecard) string {
	token := []byte{consistencyFormat}
	var previous fitness.CardID
	for _, card := range cards {
		token = binary.AppendVarint(binary.AppendVarint(token, int64(card.ID-previous)), card.Revision)
		previous = card.ID
	}
	return base64.RawURLEncoding.EncodeToString(token)
}

var errBadConsistencyToken = apperr.InvalidField("consistency_token", "is not a token that a write returned")

func readConsistencyToken(token string) (map[fitness.CardID]int64, error) {
	raw, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(raw) == 0 || raw[0] != consistencyFormat {
		return nil, errBadConsistencyToken
	}
	revisions := map[fitness.CardID]int64{}
	var id fitness.CardID
	for raw = raw[1:]; len(raw) > 0; {
		step, stepSize := binary.Varint(raw)
		revision, revisionSize := binary.Varint(raw[max(stepSize, 0):])
		if stepSize <= 0 || revisionSize <= 0 || len(revisions) > MaxBatchWrites {
			return nil, errBadConsistencyToken
		}
		id += fitness.CardID(step)
		revisions[id], raw = revision, raw[stepSize+revisionSize:]
	}
	return revisions, nil
}

// catchUp makes a view show the token's writes to the scorecards that matter. It does not wait
// for the relay: it copies them from their shards, which is as safe as any other replay.
func (l *Ledger) catchUp(ctx context.Context, d store.Destination, token string, matters func(fitness.CardID) bool) error {
	if token == "" {
		return nil
	}
	wanted, err := readConsistencyToken(token)
	if err != nil {
		return err
	}
	var behind []fitness.CardID
	err = l.router.Route(ctx, func(m *shardrouter.Map) error {
		byView := map[*store.View][]fitness.CardID{}
		for id := range wanted {
			if matters(id) {
				byView[m.View(d, id)] = append(byView[m.View(d, id)], id)
			}
		}
		behind = nil
		for view, ids := range byView {
			held, err := view.Revisions(ctx, d, ids)
			if err != nil {
				return err
			}
			behind = append(behind, slices.DeleteFunc(ids, func(id fitness.CardID) bool { return held[id] >= wanted[id] })...)
		}
		return nil
	})
	if err != nil {
		return err
	}
	cards, err := l.readCards(ctx, behind)
	if err != nil {
		return err
	}
	return l.router.PutInView(ctx, d, slices.Collect(maps.Values(cards)))
}
