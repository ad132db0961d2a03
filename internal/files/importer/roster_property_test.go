package importer_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// child is a student of the property test. Their height is unique, so it shows whose row reached a scorecard.
type child struct {
	fitness.Identity
	sex                  fitness.Sex
	grade, class, height int
}

func (c child) className() string {
	return fmt.Sprintf("%c(%d)班", []rune("七八九")[c.grade-7], c.class)
}

// partialRow is what a row keeps of a child. A zero field was dropped.
type partialRow struct {
	child
	classText string
	// classGrade is the grade that classText contains, or 0.
	classGrade int
}

func (r partialRow) fits(c child) bool {
	grade := max(r.grade, r.classGrade)
	return r.Name == c.Name && (r.sex == 0 || r.sex == c.sex) && (grade == 0 || grade == c.grade) && (r.class == 0 || r.class == c.class)
}

func (r partialRow) identifies(children []child) bool {
	return r.Number() != "" || len(slices.DeleteFunc(slices.Clone(children), func(c child) bool { return !r.fits(c) })) == 1
}

var partialColumns = []string{"national_no", "local_no", "name", "sex", "grade", "class"}

func (r partialRow) cells() []string {
	return []string{r.NationalNo, r.LocalNo, r.Name, []string{"", "M", "F"}[r.sex], strings.TrimPrefix(fmt.Sprint(r.grade), "0"), r.classText}
}

func (g generator) children() []child {
	children := make([]child, 48)
	for i := range children {
		c := child{sex: pick(g, fitness.Male, fitness.Female), grade: 7 + g.IntN(2), class: 1 + g.IntN(3), height: 130 + i}
		c.Identity = pick(g,
			fitness.Identity{NationalNo: fmt.Sprint("G", 100+i)}, fitness.Identity{LocalNo: fmt.Sprint(2400 + i)},
			fitness.Identity{NationalNo: fmt.Sprint("G", 100+i), LocalNo: fmt.Sprint(2400 + i)})
		c.Name = pick(g, "张", "李", "王", "陈") + pick(g, "伟", "伟", "伟", "芳", "亚男", "娜", fmt.Sprint("子", i))
		children[i] = c
	}
	return children
}

// partialFile drops whole columns and single cells from the children's rows. It keeps a column of numbers or names.
func (g generator) partialFile(children []child) (content string, rows []partialRow) {
	kept := make([]bool, len(partialColumns))
	for !kept[0] && !kept[1] && !kept[2] {
		for i, percent := range []int{30, 30, 80, 50, 50, 60} {
			kept[i] = g.IntN(100) < percent
		}
	}
	line := func(cells []string, last any) string {
		var fields []string
		for i, cell := range cells {
			if kept[i] {
				fields = append(fields, cell)
			}
		}
		return strings.Join(fields, ",") + "," + fmt.Sprintln(last)
	}
	content, blankPercent := line(partialColumns, "height"), pick(g, 0, 15, 50)
	for _, i := range g.Perm(len(children)) {
		r := partialRow{child: children[i], classGrade: children[i].grade}
		r.classText = pick(g, r.className(), fmt.Sprintf("%d0%d", r.grade, r.class), fmt.Sprintf("初%c%d班", []rune("一二三")[r.grade-7], r.class), "")
		if r.classText == "" {
			r.classText, r.classGrade = fmt.Sprint(r.class, "班"), 0
		}
		for column, drop := range []func(){
			func() { r.NationalNo = "" }, func() { r.LocalNo = "" }, func() { r.Name = "" }, func() { r.sex = 0 }, func() { r.grade = 0 },
			func() { r.class, r.classText, r.classGrade = 0, "", 0 },
		} {
			if !kept[column] || g.IntN(100) < blankPercent {
				drop()
			}
		}
		content, rows = content+line(r.cells(), r.height), append(rows, r)
	}
	return content, rows
}

func rosterFile(children []child) string {
	lines := []string{strings.Join(partialColumns, ",")}
	for _, c := range children {
		lines = append(lines, strings.Join(partialRow{child: c, classText: c.className()}.cells(), ","))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (f *mistakeFixture) scorecards() map[fitness.Identity]fitness.Scorecard {
	query := ledger.CampaignQuery{CampaignFilter: store.CampaignFilter{Campaign: f.campaign}, Limit: 1000}
	cards, err := f.Ledger.Scorecards(f.t.Context(), scope.System("test"), query, 0)
	require.NoError(f.t, err)
	byIdentity := map[fitness.Identity]fitness.Scorecard{}
	for _, card := range cards {
		byIdentity[card.Identity] = card
	}
	return byIdentity
}

// TestAPartialRowReachesItsOwnStudentOrNobody imports each file into a campaign of its own. Even rounds have the roster in
// that campaign, and odd rounds only in the year before.
func TestAPartialRowReachesItsOwnStudentOrNobody(t *testing.T) {
	t.Parallel()
	const seeds, rounds, batchRows = 3, 16, 20
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f := newMistakeFixture(t, testenv.SQLite)
			f.Importer.UseSmallBatches(batchRows, func(job jobs.Job, rowsBefore int) error {
				if job.Title == interruptedFile && job.Fence == 1 && rowsBefore == batchRows {
					return jobs.RetryLater("interrupted")
				}
				return nil
			})
			g := generator{rand.New(rand.NewPCG(seed, 15)), f}
			children := g.children()
			f.upload(rosterFile(children))
			for i := range children {
				children[i].grade++
			}
			var byName, rejected int32
			for round := range rounds {
				if f.campaign = f.Campaign(t, "2101-10-01"); round%2 == 0 {
					f.upload(rosterFile(children))
				}
				content, rows := g.partialFile(children)
				path := filepath.Join(t.TempDir(), map[bool]string{true: interruptedFile, false: "class.csv"}[round%7 == 6])
				require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
				dry, done := f.run(path, f.own.Code, "--dry-run"), f.run(path, f.own.Code)
				require.Equal(t, dry.report(), done.report(), content)
				require.Zero(t, done.GetStudentsCreated()+done.GetStudentsRenamed()+done.GetNumbersChanged(), content)
				require.EqualValues(t, len(rows), done.GetRowsAccepted()+done.GetRowsRejected(), content)
				checkPartialRows(t, f.scorecards(), children, rows, content)
				byName, rejected = byName+done.GetRowsMatchedByName(), rejected+done.GetRowsRejected()
			}
			require.Greater(t, min(byName, rejected), int32(rounds), "the files have both unique and shared names")
		})
	}
}

func checkPartialRows(t *testing.T, cards map[fitness.Identity]fitness.Scorecard, children []child, rows []partialRow, content string) {
	t.Helper()
	for _, r := range rows {
		c := children[r.height-children[0].height]
		card := cards[c.Identity]
		height := card.Result(apptest.Item("height"))
		if !r.identifies(children) {
			require.False(t, height.Live(), "%+v in\n%s", r, content)
			continue
		}
		require.Equal(t, []any{c.height * 100, c.grade, c.sex}, []any{int(height.Value), int(card.Grade), card.Sex}, "%+v in\n%s", r, content)
		if r.Number() == "" || r.sex == 0 {
			require.Equal(t, c.className(), card.Class, "%+v in\n%s", r, content)
		}
	}
}
