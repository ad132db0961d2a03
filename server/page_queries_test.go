package server

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
	"github.com/fitledger/fitledger/internal/reports"
	"github.com/fitledger/fitledger/internal/students/links"
	"github.com/fitledger/fitledger/store"
)

// Clients keep page tokens across upgrades. The first release produced the format1 tokens below.
func TestPageTokensOfEveryFormat(t *testing.T) {
	var (
		teacher, _ = scope.New("", scope.Grant{Role: scope.Teacher, School: 4})
		analyst, _ = scope.New("", scope.Grant{Role: scope.Analyst, Region: "东区"})
		roster     = store.CampaignFilter{Campaign: 3, School: 4, Grade: 11, Class: "1班", Completion: fitness.Incomplete, Search: "g1"}
		report     = reports.Request{Campaign: 3, Filter: fitness.Placement{School: 4, Region: "东区", Grade: 11, Class: "1班", Sex: fitness.Male}}
		grouping   = reports.Grouping{By: analytics.BySchool | analytics.BySex, ByItem: true, Item: "bmi", Distribution: true}
		offset     = reportPosition{Serial: 1700, Offset: 100}
	)
	lists := map[string]struct {
		query            pagetoken.Query
		position         any
		format1, format2 string
	}{
		"campaigns": {
			campaignsQuery,
			campaignPosition{20251015, 3},
			"ASopktubYvUPeyJEYXRlIjoyMDI1MTAxNSwiSUQiOjN9", "ArE34-fsdQGkeyJEYXRlIjoyMDI1MTAxNSwiSUQiOjN9",
		},
		"standards": {
			standardsQuery,
			standardPosition{"club", 2},
			"Af4qDvbgzfDMeyJOYW1lIjoiY2x1YiIsIlZlcnNpb24iOjJ9", "Ar5ApGX67BfReyJOYW1lIjoiY2x1YiIsIlZlcnNpb24iOjJ9",
		},
		"campaign changes": {
			campaignChangesQuery(3), int64(7),
			"AQbgLDrLDb4qNw", "Ao7ZdpCS3qp4Nw",
		},
		"schools": {
			schoolsQuery(analyst, fitness.School{Code: "s1"}), int64(7),
			"AQWP3yvR0DYTNw", "ArWRPV0GzRyONw",
		},
		"students": {
			studentsQuery(teacher, fitness.Student{Identity: fitness.Identity{NationalNo: "g1 ", LocalNo: "07"}}), int64(7),
			"AUpgwq3yfGj7Nw", "AuU8lqh3x7gcNw",
		},
		"history": {
			historyQuery(teacher, 9),
			historyPosition{20251015, 2304},
			"AS31MBhVHAE1eyJEYXRlIjoyMDI1MTAxNSwiQ2FyZCI6MjMwNH0", "ArrpdncIjY7VeyJEYXRlIjoyMDI1MTAxNSwiQ2FyZCI6MjMwNH0",
		},
		"result versions": {
			resultVersionsQuery(teacher, 2305), int64(7),
			"ASITirYE3gISNw", "AvIQ3BoDjR82Nw",
		},
		"results": {
			resultsQuery(teacher, roster, "bmi"), int64(7),
			"ASrMPTJzzBnVNw", "AoxCvsH3PlziNw",
		},
		"scorecards": {
			scorecardsQuery(teacher, roster), int64(7),
			"AVFEPiGw_xzdNw", "AriaLfXnQ_9wNw",
		},
		"classes": {
			classesQuery(teacher, store.CampaignFilter{Campaign: 3}),
			classPosition{11, "1班"},
			"ASTS5M9NzeZ9eyJHcmFkZSI6MTEsIk5hbWUiOiIx54-tIiwiRW5yb2xsZWQiOjAsIkluY29tcGxldGUiOjB9", "ApwTgmS8INg7eyJHcmFkZSI6MTEsIk5hbWUiOiIx54-tIn0",
		},
		"tokens": {
			tokensQuery(links.Filter{Role: "teacher", Class: links.Class{School: 4}, Student: 9}), int64(7),
			"AcrkYmCZ7KrzNw", "ApQhPPiZe-6mNw",
		},
		"jobs": {
			jobsQuery(teacher, store.Job{Kind: "import", State: store.JobFailed, Campaign: 3}), int64(7),
			"AaEJHT6bzddVNw", "At6IqL7hy2heNw",
		},
		"job entries": {
			jobEntriesQuery(12, "problems"), int64(7),
			"AUzhU1EGKTZRNw", "Ag9ikt6hurq7Nw",
		},
		"parked events": {
			parkedEventsQuery(3, "local"),
			parkedPosition{2, 7},
			"AUWbcyfWblLqeyJTaGFyZCI6MiwiRXZlbnQiOjd9", "Ap9YppOKpBOneyJTaGFyZCI6MiwiRXZlbnQiOjd9",
		},
		"differences": {
			differencesQuery(12), int64(7),
			"AaQWTvCcPbaJNw", "AowdJgly-t--Nw",
		},
		"report": {
			reportQuery(analyst, report, grouping), offset,
			"AXqfeYebd3uLeyJzIjoxNzAwLCJvIjoxMDB9", "AvwFjJLQdAOAeyJzIjoxNzAwLCJvIjoxMDB9",
		},
		"completion": {
			completionQuery(teacher, report, reports.Grouping{By: analytics.ByGrade}), offset,
			"AQMVocMU6F_NeyJzIjoxNzAwLCJvIjoxMDB9", "AoXIhvFLmdtPeyJzIjoxNzAwLCJvIjoxMDB9",
		},
		"ranking": {
			rankingQuery(analyst, report, "total", pb.RankingMetric_RANKING_METRIC_PASS_RATE), offset,
			"AYuGJ7ZePgRdeyJzIjoxNzAwLCJvIjoxMDB9", "An_G32mT5Lh-eyJzIjoxNzAwLCJvIjoxMDB9",
		},
	}
	for name, list := range lists {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, list.format2, list.query.Token(list.position))
			for _, token := range []string{list.format1, list.format2} {
				position := reflect.New(reflect.TypeOf(list.position))
				require.NoError(t, list.query.Read(token, position.Interface()))
				assert.Equal(t, list.position, position.Elem().Interface())

				for otherName, other := range lists {
					if otherName != name {
						assert.Error(t, other.query.Read(token, position.Interface()), "the token worked for %s", otherName)
					}
				}
			}
		})
	}
}
