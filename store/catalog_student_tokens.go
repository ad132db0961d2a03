package store

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// studentsPerTokenRead is how many students' tokens one query reads.
const studentsPerTokenRead = 1000

// ValidAt reports whether the token is neither revoked nor expired.
func (t *Token) ValidAt(now time.Time) bool { return t.Revoked.IsZero() && now.Before(t.Expires) }

// StudentTokens returns every token of these students, and of the records that were merged into them, in any order.
func (c *Catalog) StudentTokens(ctx context.Context, students []fitness.StudentID) ([]Token, error) {
	return studentTokens(ctx, c.read(), students)
}

func studentTokens(ctx context.Context, s session, students []fitness.StudentID) (tokens []Token, _ error) {
	for ids := range slices.Chunk(students, studentsPerTokenRead) {
		into := whereIn(s, "into_student_id", ids)
		merged, err := queryAll(ctx, s, singleColumn[fitness.StudentID], "SELECT student_id FROM merged_students"+into.String(), into.args...)
		if err != nil {
			return nil, err
		}
		found, err := tokensWhere(ctx, s, whereIn(s, "student_id", append(merged, ids...)), "")
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, found...)
	}
	return tokens, nil
}

// LinksLimitedTo returns the students' and guardians' tokens that show only one school, in any order.
func (c *Catalog) LinksLimitedTo(ctx context.Context, school fitness.SchoolID) ([]Token, error) {
	return tokensWhere(ctx, c.read(), where("school_id = ? AND student_id <> 0", school), "")
}

// ReplaceTokens is AddTokens that also revokes, in the same transaction, each valid token that has the student and the
// role of a new one. It returns the tokens that it revoked.
func (c *Catalog) ReplaceTokens(ctx context.Context, tokens []*Token, at time.Time) (revoked []Token, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		// Reserving no ids locks the sequence, so of two replacements at once, the later sees the tokens of the earlier.
		if _, err := nextIDs[int64](ctx, tx, "tokens", 0, math.MaxInt64); err != nil {
			return err
		}
		studentsByRole := map[string][]fitness.StudentID{}
		for _, t := range tokens {
			studentsByRole[t.Role] = append(studentsByRole[t.Role], t.Student)
		}
		var ids []int64
		for role, students := range studentsByRole {
			old, err := studentTokens(ctx, tx, students)
			if err != nil {
				return err
			}
			for i := range old {
				if old[i].Role == role && old[i].ValidAt(at) {
					ids = append(ids, old[i].ID)
				}
			}
		}
		if revoked, err = revokeByID(ctx, tx, ids, at); err != nil {
			return err
		}
		return addTokens(ctx, tx, tokens)
	})
	return revoked, err
}

// RevokeTokens revokes tokens in one transaction, and returns those that were not revoked before.
func (c *Catalog) RevokeTokens(ctx context.Context, ids []int64, at time.Time) (revoked []Token, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		revoked, err = revokeByID(ctx, tx, ids, at)
		return err
	})
	return revoked, err
}

func revokeByID(ctx context.Context, tx session, ids []int64, at time.Time) (revoked []Token, _ error) {
	for chunk := range slices.Chunk(slices.Sorted(slices.Values(ids)), studentsPerTokenRead) {
		tokens, err := revokeMatching(ctx, tx, whereIn(tx, "id", chunk), at)
		if err != nil {
			return nil, err
		}
		revoked = append(revoked, tokens...)
	}
	return revoked, nil
}
