//go:build unix

// Package year_test runs two testing years for two regions on a real server, through the command line. It compares every
// figure with a model that shares no code with the server.
package year_test

import (
	"strings"
	"testing"

	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestTwoYears(t *testing.T) {
	p := newProvince(t)
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"the first year", p.runFirstYear},
		{"promotion", p.promote},
		{"rosters", p.uploadRosters},
		{"results", p.uploadResults},
		{"excuses", p.followUpExcuses},
		{"a transfer", p.transfer},
		{"retakes", p.retake},
		{"findings", p.checkPlantedFaults},
		{"a return", p.submitAndReturn},
		{"approval", p.correctAndApprove},
		{"a spot check", p.spotCheck},
		{"graduation", p.checkGraduation},
		{"the national template", p.fillTemplates},
		{"the end of the year", p.closeYear},
	} {
		if !t.Run(step.name, step.run) {
			return // each step builds on those before it
		}
	}
}

type region struct {
	name    string
	officer *person
	schools []*school
}

// province is the deployment, with its people and the model of what it should contain.
type province struct {
	*model
	admin      *person
	east, west *region
	// idle never sends anything.
	eastMiddle, eastHigh, westMiddle, westPrimary, idle *school

	lastYear, thisYear *campaign
	// earlyMover changes school between the years, and lateMover after the second year's tests. Both are this year's cards.
	earlyMover, lateMover *card
	faults                []fault
}

const provinceName = "Province"

func newProvince(t *testing.T) *province {
	server := proctest.Start(t, proctest.Config())
	p := &province{
		model: newModel(readStandard(t, "cn-2014"), readStandard(t, "cn-2014-vision"), testenv.Seed(t, 17, "./e2e/year")),
		admin: &person{server, server.Config.AdminToken},

		eastMiddle:  &school{code: "E-MIDDLE", region: "East", firstGrade: 7, lastGrade: 9},
		eastHigh:    &school{code: "E-HIGH", region: "East", firstGrade: 10, lastGrade: 12},
		westMiddle:  &school{code: "W-MIDDLE", region: "West", firstGrade: 7, lastGrade: 9},
		westPrimary: &school{code: "W-PRIMARY", region: "West", firstGrade: 4, lastGrade: 6},
		idle:        &school{code: "W-IDLE", region: "West"},
	}
	p.east = &region{name: "East", schools: []*school{p.eastMiddle, p.eastHigh}}
	p.west = &region{name: "West", schools: []*school{p.westMiddle, p.westPrimary, p.idle}}

	p.admin.run(t, "region", "create", provinceName)
	for _, r := range p.regions() {
		p.admin.run(t, "region", "create", r.name, "--parent", provinceName)
		r.officer = p.admin.invite(t, "officer-"+strings.ToLower(r.name), "--role", "officer", "--region", r.name)
		for _, s := range r.schools {
			r.officer.run(t, "school", "create", "--code", s.code, "--name", "School "+s.code, "--region", r.name)
			if s != p.idle {
				s.admin = r.officer.invite(t, strings.ToLower(s.code), "--role", "school-admin", "--school", s.code)
			}
		}
	}
	return p
}

func (p *province) regions() []*region { return []*region{p.east, p.west} }

// schools returns the schools that have students.
func (p *province) schools() []*school {
	return []*school{p.eastMiddle, p.eastHigh, p.westMiddle, p.westPrimary}
}

func (p *province) officerOf(s *school) *person {
	if s.region == p.east.name {
		return p.east.officer
	}
	return p.west.officer
}

// upload has a school's administrator import some rows, none of which may be rejected.
func (s *school) upload(t *testing.T, c *campaign, columns []string, rows []row, flags ...string) {
	t.Helper()
	s.admin.run(t, append([]string{"import", writeWorkbook(t, columns, rows), "--campaign", c.id}, flags...)...)
}

// startStates sets what the board should show for a new campaign.
func (p *province) startStates() {
	for _, s := range append(p.schools(), p.idle) {
		s.state, s.submissions = "not started", 0
	}
}
