package students

import (
	"context"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// StudentToken is a new sign-in token, with the name and numbers of the student that it is for.
type StudentToken struct {
	Student fitness.Identity
	Token   auth.Issued
}

// IssueClassTokens issues a token for each student of one class on a campaign's roster.
func (s *Service) IssueClassTokens(ctx context.Context, caller scope.Scope, class store.CampaignFilter, lifetime time.Duration) ([]StudentToken, error) {
	switch {
	case class.School == 0:
		return nil, apperr.InvalidField("school_id", "is required")
	case class.Grade == 0:
		return nil, apperr.InvalidField("grade", "is required")
	case strings.TrimSpace(class.Class) == "":
		return nil, apperr.InvalidField("class_name", "is required")
	}
	// The limit is one more than Issue accepts, so a class that is too large is refused rather than cut short.
	cards, err := s.ledger.Scorecards(ctx, caller, ledger.CampaignQuery{CampaignFilter: class, Limit: auth.MaxTokens + 1}, 0)
	if err != nil {
		return nil, err
	}
	if len(cards) == 0 {
		return nil, apperr.Errorf(apperr.NotFound, "CLASS_NOT_FOUND", "the school has no such class on that campaign's roster")
	}
	issued, err := s.tokens.Issue(ctx, caller, lifetime, lists.Map(cards, func(card fitness.Scorecard) auth.TokenSpec {
		return auth.TokenSpec{Role: scope.Student, Student: card.ID.Student()}
	})...)
	tokens := make([]StudentToken, len(issued))
	for i := range issued {
		tokens[i] = StudentToken{Student: cards[i].Identity, Token: issued[i]}
	}
	return tokens, err
}
