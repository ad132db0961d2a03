package demo

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Account is how to sign in with one role. If Err is set, the demo's users have changed something that the account needs.
type Account struct {
	Role            scope.Role
	Login, Password string
	Err             error
}

// LoadAccounts makes sure that there is an account of each role. Only hashes of passwords are stored, so each call sets
// new ones.
func LoadAccounts(ctx context.Context, service *accounts.Service, sample Sample) ([]Account, error) {
	school, region := sample.School.ID, sample.School.Region
	var loaded []Account
	for _, invitee := range []accounts.Invitee{
		{Name: "Demo Admin", Grant: scope.Grant{Role: scope.Admin}},
		{Name: "Demo Officer", Grant: scope.Grant{Role: scope.Officer, Region: region}},
		{Name: "Demo School Admin", Grant: scope.Grant{Role: scope.SchoolAdmin, School: school}},
		{Name: "Demo Teacher", Grant: scope.Grant{Role: scope.Teacher, School: school}},
		{Name: "Demo Analyst", Grant: scope.Grant{Role: scope.Analyst}},
		{Name: "Demo Guardian", Grant: scope.Grant{Role: scope.Guardian, Student: sample.Student}},
		{Name: "Demo Student", Grant: scope.Grant{Role: scope.Student, Student: sample.Student}},
	} {
		invitee.Login = "demo-" + string(invitee.Grant.Role)
		account := Account{Role: invitee.Grant.Role, Login: invitee.Login, Password: strings.ToLower(rand.Text())}
		if account.Err = loadAccount(ctx, service, invitee, account.Password); account.Err != nil && !accounts.IsRefusal(account.Err) {
			return nil, account.Err
		}
		loaded = append(loaded, account)
	}
	return loaded, nil
}

func loadAccount(ctx context.Context, service *accounts.Service, invitee accounts.Invitee, password string) error {
	caller := accounts.Caller{Scope: Scope}
	accept := func(invitation accounts.Invitation, err error) error {
		if err == nil {
			_, err = service.Accept(ctx, accounts.Acceptance{Code: invitation.Code, Password: password})
		}
		return err
	}
	existing, err := service.Users(ctx, caller, accounts.Filter{Login: invitee.Login}, 0, 1)
	if err == nil && len(existing) > 0 {
		err = accept(service.ResetPassword(ctx, caller, existing[0].ID, 0))
	}
	if err != nil {
		return err
	}
	if err := accept(service.Invite(ctx, caller, invitee, 0)); !apperr.IsKind(err, apperr.Exists) {
		return err
	}
	return nil
}
