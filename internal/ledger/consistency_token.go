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

// Clients keep consistency tokens, so their layout is a stored format. A token is unpadded base64url of this format
// byte and two signed varints for each scorecard: its id minus the previous scorecard's id, and its revision.
const consistencyFormat = 1

// ConsistencyToken returns a token for committed scorecards. A list that is given the token shows these revisions or
// newer ones.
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

// parseConsistencyToken returns the revision of each scorecard in a token.
func parseConsistencyToken(token string) (map[fitness.CardID]int64, error) {
	raw, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(raw) == 0 || raw[0] != consistencyFormat {
		return nil, errBadConsistencyToken
	}
	revisions := map[fitness.CardID]int64{}
	var id fitness.CardID
	for raw = raw[1:]; len(raw) > 0; {
		idDelta, deltaSize := binary.Varint(raw)
		revision, revisionSize := binary.Varint(raw[max(deltaSize, 0):])
		if deltaSize <= 0 || revisionSize <= 0 || len(revisions) > MaxBatchWrites {
			return nil, errBadConsistencyToken
		}
		id += fitness.CardID(idDelta)
		revisions[id], raw = revision, raw[deltaSize+revisionSize:]
	}
	return revisions, nil
}

// ensureViewShows makes sure that a view has the revisions in a token, for the scorecards that are relevant to the
// read. If the view is behind, it copies the scorecards from their shards rather than wait for the relay. That is safe,
// because a view accepts the same scorecard any number of times and in any order.
func (l *Ledger) ensureViewShows(ctx context.Context, destination store.Destination, token string, isRelevant func(fitness.CardID) bool) error {
	if token == "" {
		return nil
	}
	wanted, err := parseConsistencyToken(token)
	if err != nil {
		return err
	}
	var outdated []fitness.CardID
	err = l.router.Route(ctx, func(m *shardrouter.Map) error {
		byView := map[*store.View][]fitness.CardID{}
		for id := range wanted {
			if isRelevant(id) {
				byView[m.View(destination, id)] = append(byView[m.View(destination, id)], id)
			}
		}
		outdated = nil
		for view, ids := range byView {
			inView, err := view.Revisions(ctx, destination, ids)
			if err != nil {
				return err
			}
			outdated = append(outdated, slices.DeleteFunc(ids, func(id fitness.CardID) bool { return inView[id] >= wanted[id] })...)
		}
		return nil
	})
	if err != nil {
		return err
	}
	cards, err := l.readCards(ctx, outdated)
	if err != nil {
		return err
	}
	return l.router.PutInView(ctx, destination, slices.Collect(maps.Values(cards)))
}
