package cli

import (
	"fmt"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// matchesSummary returns the summary's line about the rows that a roster completed, with the newline before it. It is
// empty if there are none.
func matchesSummary(d *pb.ImportDetails) string {
	byNumber, byName, byPick, earlier := d.GetRowsMatchedByNumber(), d.GetRowsMatchedByName(), d.GetRowsMatchedByPick(), d.GetRowsFromEarlierRoster()
	if byNumber+byName+byPick == 0 {
		return ""
	}
	return fmt.Sprintf("\nmatched with the roster: %d by number, %d by name", byNumber, byName) +
		ifElse(byPick > 0, fmt.Sprintf(", %d by pick", byPick), "") + ifElse(earlier > 0, fmt.Sprintf(", %d of them from an earlier campaign", earlier), "")
}

func describeMatch(by string, params map[string]string) string {
	text := fmt.Sprintf("matched by %s: grade %s, %s%s", by, params["grade"], ifElse(params["class"] != "", "class "+params["class"]+", ", ""), params["sex"])
	if id := params["campaign_id"]; id != "" {
		text += fmt.Sprintf(", from the earlier roster of campaign %s (%s)", id, params["campaign_name"])
	}
	return text
}
