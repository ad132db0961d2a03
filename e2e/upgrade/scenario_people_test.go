package upgrade_test

import "fmt"

// password belongs to every account of a fixture, and to nothing else.
const password = "only for this fixture"

// addPeople makes accounts with sessions, invitations in each state, and a token for one class.
func (r *recorder) addPeople() {
	r.signUp("admin", "officer", `{"role": "ROLE_OFFICER", "region": "coast"}`)
	r.signUp("officer", "head", `{"role": "ROLE_SCHOOL_ADMIN", "school_id": 4}`)
	r.signUp("head", "tutor", `{"role": "ROLE_TEACHER", "school_id": 4, "classes": [{"grade": 5, "name": "A"}]}`)
	r.signUp("head", "guardian", `{"role": "ROLE_GUARDIAN", "student_id": 18}`)
	r.invitationCode = r.invite("head", "late", `{"role": "ROLE_TEACHER", "school_id": 4}`).text("code")
	r.admin("POST /v1/invitations/"+r.invite("officer", "mistaken", `{"role": "ROLE_TEACHER", "school_id": 5}`).text("id")+":cancel", "{}")

	token := r.admin("POST /v1/tokens", `{"role": "ROLE_TEACHER", "name": "Class B", "school_id": 4, "classes": [{"grade": 5, "name": "B"}]}`)
	r.tokens["class token"] = token.text("secret")
	r.tokens["link session"] = r.admin("POST /v1/sessions", encode(r.t, object{"token": r.tokens["class token"]})).text("token")
}

func (r *recorder) invite(giver, login, grant string) object {
	r.t.Helper()
	return r.as(giver, "POST /v1/invitations", fmt.Sprintf(`{"login": %q, "name": "The %[1]s", "grant": %s}`, login, grant))
}

// signUp invites a person, accepts for them, and saves their session's token under their login.
func (r *recorder) signUp(giver, login, grant string) {
	r.t.Helper()
	r.admin("POST /v1/invitations:accept", encode(r.t, object{"code": r.invite(giver, login, grant).text("code"), "password": password}))
	r.tokens[login] = r.admin("POST /v1/sessions", encode(r.t, object{"login": login, "password": password})).text("token")
}

func (r *recorder) readPeople() {
	for _, caller := range []string{"admin", "officer", "head"} {
		r.get(caller, "/v1/users")
		r.get(caller, "/v1/invitations?include_closed=true")
	}
	r.get("guardian", "/v1/students/18/history")
	r.get("tutor", "/v1/campaigns/8/classes")
	r.get("link session", "/v1/campaigns/8/classes")
	r.recordRefusal("OUT_OF_SCOPE", "guardian", "GET /v1/students/19", "")
	r.recordRefusal("OUT_OF_SCOPE", "officer", "GET /v1/campaigns/2/scorecards/1", "")
}

// signInAgain uses a stored password hash and a stored invitation.
func (r *recorder) signInAgain() {
	r.expect(r.record("admin", "POST /v1/invitations:accept", encode(r.t, object{"code": r.invitationCode, "password": password})), `{"login": "late"}`)
	session := r.record("admin", "POST /v1/sessions", encode(r.t, object{"login": "head", "password": password}))
	for _, random := range []string{"id", "token", "address"} {
		delete(session, random)
	}
}
