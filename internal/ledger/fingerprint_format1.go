package ledger

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	fp "github.com/fitledger/fitledger/internal/platform/fingerprint"
)

// Format 1 hashed a request as Go's %#v printed it. This file reproduces that text, so that a retry which
// spans an upgrade is recognised. The Go names in the strings are fixed bytes of the format: never edit them.

func format1Fingerprint(school fitness.SchoolID, request payload) [fp.Size]byte {
	return fp.OfText(fmt.Sprintf("%d %s", school, request.format1()))
}

func (writes resultsPayload) format1() string {
	texts := make([]string, len(writes))
	for i, w := range writes {
		if w.MarkRetake || w.ClearRetake || w.ClearExcuse || w.Excuse != (fitness.Excuse{}) {
			return "" // format 1 had no such write
		}
		texts[i] = fmt.Sprintf("ledger.ResultWrite{Student:%d, Reading:fitness.Reading{Item:%#x, Status:%#x, Value:%d}, Version:%d, Enrol:%s}",
			w.Student, int(w.Item), int(w.Status), w.Value, w.Version, enrolPayload(w.Enrol).format1())
	}
	return "[]ledger.ResultWrite{" + strings.Join(texts, ", ") + "}"
}

func (p enrolPayload) format1() string {
	return fmt.Sprintf("fitness.Placement{School:%d, Region:%q, Grade:%#x, Class:%q, Sex:%#x}", p.School, p.Region, int(p.Grade), p.Class, int(p.Sex))
}

func (c correctionPayload) format1() string {
	const optional = "ledger.Optional[github.com/fitledger/fitledger/internal/fitness."
	return fmt.Sprintf("ledger.ScorecardCorrection{Student:%d, Revision:%d, "+
		"School:"+optional+"SchoolID]{Value:%d, Set:%t}, "+
		"Grade:"+optional+"Grade]{Value:%#x, Set:%t}, "+
		"Class:ledger.Optional[string]{Value:%q, Set:%t}, "+
		"Sex:"+optional+"Sex]{Value:%#x, Set:%t}, "+
		"Name:ledger.Optional[string]{Value:%q, Set:%t}}",
		c.Student, c.Revision, c.School.Value, c.School.Set, int(c.Grade.Value), c.Grade.Set,
		c.Class.Value, c.Class.Set, int(c.Sex.Value), c.Sex.Set, c.Name.Value, c.Name.Set)
}

func (r removalPayload) format1() string { return strconv.FormatInt(r.revision, 10) }
