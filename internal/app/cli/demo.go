package cli

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/app/demo"
)

const demoTokenLifetime = 7 * 24 * time.Hour

// startDemo loads the demo data if it is not loaded yet, and prints how to sign in and commands to try.
func (r *runner) startDemo(ctx context.Context, a *app.App) error {
	sample, err := demo.Load(ctx, a)
	if err != nil {
		return err
	}
	if _, err := a.Reports.Refresh(ctx, demo.Scope, sample.Campaign); err != nil {
		r.printNotice("The demo's report is not ready yet: %v", err)
	}
	tokens, err := a.Auth.Issue(ctx, demo.Scope, demoTokenLifetime,
		auth.TokenSpec{Role: scope.Admin, Name: "demo admin"},
		auth.TokenSpec{Role: scope.Teacher, Name: "demo teacher", School: sample.School.ID},
		auth.TokenSpec{Role: scope.Student, Student: sample.Student},
	)
	if err != nil {
		return err
	}
	baseURL := "http://" + a.Server.HTTPAddr()
	if a.Config.TLS.CertFile != "" {
		baseURL = "https://" + a.Server.HTTPAddr()
	}
	people, err := demo.LoadAccounts(ctx, a.Accounts, sample)
	if err != nil {
		return err
	}
	r.printNotice("\nThe demo is ready. Its schools and students are made up. Open %s and sign in.", baseURL)
	r.printNotice("The passwords are new at each start.\n")
	table := newTextTable(r.Stderr, "", "ROLE", "LOGIN", "PASSWORD")
	for _, person := range people {
		if person.Err != nil {
			person.Password = "none: " + person.Err.Error()
		}
		table.row("", person.Role, person.Login, person.Password)
	}
	if err := table.flush(nil); err != nil {
		return err
	}
	r.printNotice(`
These links need no password:

  admin    %[1]s/#token=%[2]s
  teacher  %[1]s/#token=%[3]s
  student  %[1]s/#token=%[4]s

Or, in another terminal:

  fitledger campaign list
  fitledger submission list --campaign %[5]d
  fitledger report --campaign %[5]d --by school
  fitledger export --campaign %[5]d -o results.xlsx
  fitledger import YOUR-FILE.xlsx --campaign %[5]d --school MINE --dry-run
  curl -H 'Authorization: Bearer %[2]s' %[1]s/v1/campaigns/%[5]d/report
`, baseURL, tokens[0].Secret, tokens[1].Secret, tokens[2].Secret, sample.Campaign)
	return nil
}
