package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// TokenClass is a class that a teacher's token is limited to.
type TokenClass struct {
	Grade fitness.Grade
	Name  string
}

var tokenClassesTable = newTable("token_classes", 3, "token_id, grade, class_name")

// classesText is how the audit shows a token's classes.
func classesText(classes []TokenClass) string {
	return strings.Join(lists.Map(classes, func(c TokenClass) string { return fmt.Sprintf("%d:%s", c.Grade, c.Name) }), ", ")
}

// tokensWhere returns the matching tokens, with their classes.
func tokensWhere(ctx context.Context, s session, match *conditions, suffix string, more ...any) ([]Token, error) {
	tokens, err := queryAll(ctx, s, tokenFields, selectTokens+match.String()+suffix, match.argsWith(more...)...)
	var ids []int64
	teachers := map[int64]*Token{}
	for i := range tokens {
		if tokens[i].Role == "teacher" {
			ids, teachers[tokens[i].ID] = append(ids, tokens[i].ID), &tokens[i]
		}
	}
	if err != nil || len(ids) == 0 {
		return tokens, err
	}
	var id int64
	var class TokenClass
	ofTeachers := whereIn(s, "token_id", ids)
	return tokens, s.eachRow(ctx, []any{&id, &class.Grade, &class.Name}, func() error {
		teachers[id].Classes = append(teachers[id].Classes, class)
		return nil
	}, "SELECT "+tokenClassesTable.columnList()+" FROM token_classes"+ofTeachers.String()+" ORDER BY token_id, grade, class_name", ofTeachers.args...)
}

// tokenWhere returns the one token that matches.
func tokenWhere(ctx context.Context, s session, match *conditions) (Token, error) {
	tokens, err := tokensWhere(ctx, s, match, "")
	switch {
	case err != nil:
		return Token{}, err
	case len(tokens) == 0:
		return Token{}, noSuchToken()
	}
	return tokens[0], nil
}
