package importer

import (
	"context"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// classList is the stored name of the list of classes. Each entry is a JSON array of classes. Entry 0 has the classes
// that the school had before the import, and each later entry has those that a batch added.
const classList = "classes"

// maxKnownClasses is how many of a school's classes an import reads. Any others are announced as new.
const maxKnownClasses = 10_000

// class is a grade and a class name. Its JSON is a stored format.
type class struct {
	Grade fitness.Grade `json:"grade"`
	Name  string        `json:"name"`
}

// knownClasses are a school's classes in a campaign.
type knownClasses struct {
	all map[class]bool
	// namesBefore has the names of the classes from before the import, by grade and classKey.
	namesBefore map[class]string
	unsaved     []class
}

// add records a class, and reports whether it is new.
func (k *knownClasses) add(c class) bool {
	if c.Name == "" || k.all[c] {
		return false
	}
	k.all[c], k.unsaved = true, append(k.unsaved, c)
	return true
}

func (k *knownClasses) likelyMatch(c class) string {
	return k.namesBefore[class{c.Grade, classKey(c.Name)}]
}

// loadClasses reads the school's classes from the campaign view. A resumed job reads its own list instead, because the
// view then shows what the job has written.
func (j *importJob) loadClasses(ctx context.Context) error {
	j.classes = knownClasses{all: map[class]bool{}, namesBefore: map[class]string{}}
	var entries [][]byte
	var err error
	if j.checkpoint.Classes > 0 {
		entries, err = j.queue.Entries(ctx, j.run.Job, classList, 0, int(j.checkpoint.Classes))
	} else if err = j.saveClassesBefore(ctx); err == nil {
		entries = [][]byte{j.entries[len(j.entries)-1].Body}
	}
	for i, entry := range entries {
		var classes []class
		if err := json.Unmarshal(entry, &classes); err != nil {
			return err
		}
		for _, c := range classes {
			if j.classes.all[c] = true; i == 0 {
				j.classes.namesBefore[class{c.Grade, classKey(c.Name)}] = c.Name
			}
		}
	}
	return err
}

func (j *importJob) saveClassesBefore(ctx context.Context) error {
	classes := []class{}
	if j.school.ID != 0 && !j.details.GetSchoolCreated() {
		query := ledger.CampaignQuery{CampaignFilter: store.CampaignFilter{Campaign: j.run.Job.Campaign, School: j.school.ID}, Limit: maxKnownClasses}
		found, err := j.ledger.Classes(ctx, scope.System(j.run.Job.Creator), query, store.Class{})
		if err != nil {
			return err
		}
		for _, c := range found {
			if c.Name != "" {
				classes = append(classes, class{c.Grade, c.Name})
			}
		}
	}
	return j.appendClasses(classes)
}

func (j *importJob) flushClasses() error {
	added := j.classes.unsaved
	if j.classes.unsaved = nil; added == nil {
		return nil
	}
	return j.appendClasses(added)
}

func (j *importJob) appendClasses(classes []class) error {
	body, err := json.Marshal(classes)
	mentions := textMentions(j.school.ID, lists.Map(classes, func(c class) string { return c.Name })...)
	j.entries = append(j.entries, jobs.Entry{Name: classList, Number: j.checkpoint.Classes, Body: body, Mentions: mentions})
	j.checkpoint.Classes++
	return err
}

// classNumber matches the last number of a name, such as the 1 of 初一(1)班. In 初一二班, 初一 is the grade.
var classNumber = regexp.MustCompile(`^(?:[初高大][一二三四])?.*?(\d+|[一二三四五六七八九十]+)[\s)\]】]*班?$`)

// classKey returns the same text for the usual ways to write one class of a grade: 1, 01, 1班, 一班, 701 and 初一(1)班.
func classKey(name string) string {
	name = strings.ToLower(norm.NFKC.String(name))
	match := classNumber.FindStringSubmatch(name)
	if match == nil {
		return strings.TrimSuffix(strings.Join(strings.Fields(name), ""), "班")
	}
	n, err := strconv.Atoi(match[1])
	if err != nil {
		n = chineseNumber(match[1])
	}
	return strconv.Itoa(n % 100)
}

// chineseNumber reads a number below 100.
func chineseNumber(text string) int {
	tens, units := 0, 0
	for _, r := range text {
		if r == '十' {
			tens, units = max(units, 1), 0
		} else {
			units = strings.IndexRune("零一二三四五六七八九", r) / len("零")
		}
	}
	return tens*10 + units
}
