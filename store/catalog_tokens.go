package store

import (
	"context"
	"math"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Token is the record of a built-in access token, without its secret.
type Token struct {
	ID         int64
	SecretHash string
	Name       string
	Role       string
	School     fitness.SchoolID
	Region     string
	Classes    []TokenClass
	Student    fitness.StudentID
	CreatedBy  string
	// Revoked is zero unless the token has been revoked.
	Created, Expires, Revoked time.Time
}

var (
	tokensTable = newTable("tokens", 1,
		"id, secret_hash, name, role, school_id, region, student_id, created_by, created_at, expires_at, revoked_at")
	selectTokens = "SELECT " + tokensTable.columnList() + " FROM tokens"
	noSuchToken  = notFound("TOKEN_NOT_FOUND", "there is no such token")
)

func tokenFields(t *Token) []any {
	return []any{
		&t.ID, &t.SecretHash, &t.Name, &t.Role, &t.School, &t.Region, &t.Student, &t.CreatedBy,
		timeScanner{&t.Created},
		timeScanner{&t.Expires},
		timeScanner{&t.Revoked},
	}
}

func auditedTokenFields(t *Token) []auditedField {
	return []auditedField{
		{"name", t.Name},
		{"role", t.Role},
		{"school_id", t.School},
		{"region", t.Region},
		{"student_id", t.Student},
		{"classes", classesText(t.Classes)},
	}
}

func tokenAudit(t *Token, action fitness.Action, changes []fitness.FieldChange) fitness.AuditEntry {
	return fitness.AuditEntry{Subject: fitness.SubjectToken, SubjectID: t.ID, Action: action, Student: t.Student, School: t.School, Region: t.Region, Changes: changes}
}

// AddTokens stores the tokens in one transaction, and fills in their ids.
func (c *Catalog) AddTokens(ctx context.Context, tokens []*Token) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error { return addTokens(ctx, tx, tokens) })
}

func addTokens(ctx context.Context, tx session, tokens []*Token) error {
	first, err := nextIDs[int64](ctx, tx, "tokens", len(tokens), math.MaxInt64)
	if err != nil {
		return err
	}
	rows, entries := make([][]any, len(tokens)), make([]fitness.AuditEntry, len(tokens))
	var classRows [][]any
	for i, t := range tokens {
		t.ID = first + int64(i)
		entries[i] = tokenAudit(t, fitness.ActionCreate, changedFields(auditedTokenFields, &Token{}, t))
		rows[i] = []any{
			t.ID, t.SecretHash, t.Name, t.Role, t.School, t.Region, t.Student, t.CreatedBy,
			toMicros(t.Created), toMicros(t.Expires), toMicros(t.Revoked),
		}
		for _, class := range t.Classes {
			classRows = append(classRows, []any{t.ID, class.Grade, class.Name})
		}
	}
	if err := tx.insert(ctx, tokensTable, rows...); err != nil {
		return err
	}
	if err := tx.insert(ctx, tokenClassesTable, classRows...); err != nil {
		return err
	}
	return recordAudit(ctx, tx, entries...)
}

// TokenByID returns a token, even if it is revoked or expired.
func (c *Catalog) TokenByID(ctx context.Context, id int64) (Token, error) {
	return tokenWhere(ctx, c.read(), where("id = ?", id))
}

// TokenByHash returns the token whose secret has that hash. It does not find the tokens of an erased student.
func (c *Catalog) TokenByHash(ctx context.Context, hash string) (Token, error) {
	return tokenWhere(ctx, c.read(),
		where("secret_hash = ? AND NOT EXISTS (SELECT 1 FROM students WHERE students.id = tokens.student_id AND erased)", hash))
}

// Tokens returns up to limit tokens, in order of id and starting past after, that match the non-zero role, school and
// student of filter. If roles are given, a token must have one of them.
func (c *Catalog) Tokens(ctx context.Context, filter Token, after int64, limit int, roles ...string) ([]Token, error) {
	page := where("id > ?", after).
		andIf(filter.Role != "", "role = ?", filter.Role).
		andIf(filter.School != 0, "school_id = ?", filter.School).
		andIf(filter.Student != 0, "student_id = ?", filter.Student)
	if len(roles) > 0 {
		ofRoles := whereIn(c.read(), "role", roles)
		page.and(ofRoles.terms[0], ofRoles.args...)
	}
	return tokensWhere(ctx, c.read(), page, " ORDER BY id LIMIT ?", limit)
}

// RevokeToken revokes a token and returns it. A token that is already revoked keeps its first revocation time.
func (c *Catalog) RevokeToken(ctx context.Context, id int64, at time.Time) (Token, error) {
	if err := c.revokeTokens(ctx, where("id = ?", id), at); err != nil {
		return Token{}, err
	}
	return c.TokenByID(ctx, id)
}

// revokeTokens revokes the matching tokens that are not revoked yet.
func (c *Catalog) revokeTokens(ctx context.Context, match *conditions, at time.Time) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		_, err := revokeMatching(ctx, tx, match, at)
		return err
	})
}

func revokeMatching(ctx context.Context, tx session, match *conditions, at time.Time) ([]Token, error) {
	tokens, err := queryAll(ctx, tx, tokenFields, selectTokens+match.String()+" AND revoked_at = 0 ORDER BY id"+tx.forUpdate, match.args...)
	if err != nil {
		return nil, err
	}
	entries := make([]fitness.AuditEntry, len(tokens))
	for i := range tokens {
		if err := tx.run(ctx, "UPDATE tokens SET revoked_at = ? WHERE id = ?", toMicros(at), tokens[i].ID); err != nil {
			return nil, err
		}
		entries[i] = tokenAudit(&tokens[i], fitness.ActionRevoke, nil)
	}
	return tokens, recordAudit(ctx, tx, entries...)
}
