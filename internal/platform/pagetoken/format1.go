package pagetoken

import (
	"fmt"
	"os"
	"strings"

	"github.com/fitledger/fitledger/internal/platform/fingerprint"
)

// Format 1 hashed a list's filters as Go's %#v printed them. These templates reproduce that text, so that
// its tokens still work. The Go names in them are fixed bytes of the format: never rename or edit them.
//
// $name stands for the filter of that name, and ${name:hex} for a number that was printed in hexadecimal.
const (
	format1Roster = `store.CampaignFilter{Campaign:$campaign, School:$school, Grade:${grade:hex}, Class:$class, ` +
		`Completion:${completion:hex}, Search:$search, Parts:0x0}`
	format1Report = `$campaign, fitness.Placement{School:$school, Region:$region, Grade:${grade:hex}, Class:$class, Sex:${sex:hex}}, ` +
		`$caller_role, $caller_school, $caller_region`
	format1Grouping = `[]interface {}{reports.Grouping{By:${group_by:hex}, ByItem:$by_item, Item:$item, Distribution:$distribution}}`
)

var format1Templates = map[string]string{ //nolint:gosec // "ListTokens" is the name of a list, not a credential
	"ListCampaigns":       ``,
	"ListStandards":       ``,
	"ListCampaignChanges": `$campaign`,
	"ListSchools":         `fitness.School{ID:$school, Code:$code, Name:"", Region:$region}`,
	"ListStudents": `fitness.Student{ID:0, Identity:fitness.Identity{NationalNo:$national_no, LocalNo:$local_no, Name:""}, ` +
		`School:$school, SchoolSince:0, Erased:false}`,
	"GetStudentHistory":   `$student, $caller_school`,
	"ListResultVersions":  `$data_id, $caller_school`,
	"ListResults":         format1Roster + `, $item, $caller_school`,
	"ListScorecards":      format1Roster + `, $caller_school`,
	"ListClasses":         format1Roster + `, $caller_school`,
	"ListTokens":          `$role, $school, $student`,
	"ListJobs":            `$kind, $state, $campaign, $school`,
	"job entries":         `$job, $list`,
	"ListParkedEvents":    `$campaign, $shard`,
	"ListDifferences":     `$job`,
	"GetReport":           format1Report + `, ` + format1Grouping,
	"GetCompletionReport": format1Report + `, ` + format1Grouping,
	"GetRankingReport":    format1Report + `, []interface {}{$item, $metric}`,
}

func (q Query) matchesFormat1(sum [fingerprint.Size]byte) bool {
	template, existed := format1Templates[q.list]
	if !existed {
		return false
	}
	filters := "(nil)"
	if template != "" {
		filters = "{" + os.Expand(template, q.format1Value) + "}"
	}
	return sum == fingerprint.OfText(q.list+" []interface {}"+filters)
}

func (q Query) format1Value(placeholder string) string {
	name, hex := strings.CutSuffix(placeholder, ":hex")
	for _, filter := range q.filters {
		switch {
		case filter.Name == name && hex:
			return fmt.Sprintf("%#x", filter.Value)
		case filter.Name == name:
			return fmt.Sprintf("%#v", filter.Value)
		}
	}
	return ""
}
