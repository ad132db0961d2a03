package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// User is a person's account.
type User struct {
	ID           int64
	Login, Name  string
	PasswordHash string
	Disabled     bool
	// SessionVersion rises when all of the person's sessions must end. A session records the value at sign-in.
	SessionVersion int64
	Created        time.Time
	Grants         []UserGrant
}

// Actor is how history and the audit name the person. It has this form even without a name, so that a login such as "admin"
// cannot pass for the first admin token.
func (u *User) Actor() string { return fmt.Sprintf("%s (%s)", cmp.Or(u.Name, u.Login), u.Login) }

// Grant is the stored form of a role and its limits. Its JSON is a stored format.
type Grant struct {
	Role    string            `json:"role"`
	Region  string            `json:"region,omitempty"`
	School  fitness.SchoolID  `json:"school,omitempty"`
	Classes []GrantedClass    `json:"classes,omitempty"`
	Student fitness.StudentID `json:"student,omitempty"`
}

// GrantedClass is a class that a grant is limited to. Its JSON is a stored format.
type GrantedClass struct {
	Grade fitness.Grade `json:"grade"`
	Name  string        `json:"name"`
}

// UserGrant is a grant that a person holds. If its student was merged into another, Student is the one that remains.
type UserGrant struct {
	ID int64
	Grant
	// Suspended is set while the grant's school is hidden, or once its student is erased. The grant then gives nothing.
	Suspended bool
}

const grantColumns = "role, region, school_id, student_id, classes"

var (
	usersTable      = newTable("users", 1, "id, login, name, password_hash, disabled, session_version, created_at, search_name")
	userGrantsTable = newTable("user_grants", 1, "id, user_id, "+grantColumns)
	noSuchUser      = notFound("USER_NOT_FOUND", "there is no such person")
)

func userFields(u *User) []any {
	return []any{&u.ID, &u.Login, &u.Name, &u.PasswordHash, &u.Disabled, &u.SessionVersion, timeScanner{&u.Created}}
}

func grantFields(g *Grant) []any {
	return []any{&g.Role, &g.Region, &g.School, &g.Student, jsonScanner[[]GrantedClass]{&g.Classes}}
}

// jsonScanner scans a column of JSON.
type jsonScanner[T any] struct{ target *T }

// Scan implements sql.Scanner.
func (j jsonScanner[T]) Scan(value any) error {
	var stored sql.Null[[]byte]
	if err := stored.Scan(value); err != nil {
		return err
	}
	// Decoding into the old value would overwrite the slices of the row before.
	var decoded T
	err := json.Unmarshal(stored.V, &decoded)
	*j.target = decoded
	return err
}

// User returns an account with its grants.
func (c *Catalog) User(ctx context.Context, id int64) (User, error) {
	return queryUser(ctx, c.read(), where("id = ?", id))
}

// UserByLogin returns the account that has a normalized login, with its grants.
func (c *Catalog) UserByLogin(ctx context.Context, login string) (User, error) {
	return queryUser(ctx, c.read(), where("login = ?", login))
}

func queryUser(ctx context.Context, s session, match *conditions) (User, error) {
	users, err := queryUsers(ctx, s, match)
	if err != nil {
		return User{}, err
	}
	if len(users) == 0 {
		return User{}, noSuchUser()
	}
	return users[0], nil
}

// queryUsers returns the matching accounts with their grants, in order of id.
func queryUsers(ctx context.Context, s session, match *conditions) ([]User, error) {
	users, err := queryAll(ctx, s, userFields,
		"SELECT id, login, name, password_hash, disabled, session_version, created_at FROM users"+match.String()+" ORDER BY id", match.args...)
	if err != nil || len(users) == 0 {
		return nil, err
	}
	var user int64
	var grant UserGrant
	var mergedInto fitness.StudentID
	var erased bool
	var schoolState fitness.State
	grants := map[int64][]UserGrant{}
	held := whereIn(s, "g.user_id", lists.Map(users, func(u User) int64 { return u.ID }))
	err = s.eachRow(ctx, append(grantFields(&grant.Grant), &grant.ID, &user, &mergedInto, &erased, &schoolState), func() error {
		grant.Student, grant.Suspended = cmp.Or(mergedInto, grant.Student), erased || schoolState != fitness.StateActive
		grants[user] = append(grants[user], grant)
		return nil
	}, "SELECT g.role, g.region, g.school_id, g.student_id, g.classes, g.id, g.user_id,"+
		" COALESCE(students.merged_into, 0), COALESCE(students.erased, FALSE), COALESCE(schools.state, 0) FROM user_grants g"+
		" LEFT JOIN students ON students.id = g.student_id LEFT JOIN schools ON schools.id = g.school_id"+held.String()+" ORDER BY g.id", held.args...)
	for i := range users {
		users[i].Grants = grants[users[i].ID]
	}
	return users, err
}
