package importer_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// pupil is one child of a generated school. Their height tells which child a result came from.
type pupil struct {
	id                    fitness.StudentID
	national, local, name string
	sex                   fitness.Sex
	grade, class, height  int
}

func (p pupil) line(height, status string) string {
	return fmt.Sprintf("%s,%s,%s,%s,%d,%d班,%s,%s\n", p.national, p.local, p.name, p.sex, p.grade, p.class, height, status)
}

func pupilsFile(pupils []pupil, withHeights bool, offset int) string {
	var file strings.Builder
	file.WriteString("national_no,local_no,name,sex,grade,class,height,status\n")
	for _, p := range pupils {
		height := ""
		if withHeights {
			height = fmt.Sprint(p.height + offset)
		}
		file.WriteString(p.line(height, ""))
	}
	return file.String()
}

// studentsByHeight returns whose scorecard has each height.
func (f *mistakeFixture) studentsByHeight() map[int]fitness.StudentID {
	found := map[int]fitness.StudentID{}
	for id, card := range f.schoolCards() {
		if result := card.Result(apptest.Item("height")); result.Live() {
			found[int(result.Value/100)] = id
		}
	}
	return found
}

func TestAfterAnyRenumberingARowReachesItsStudentOrIsRejected(t *testing.T) {
	t.Parallel()
	base := newMistakeFixture(t, testenv.SQLite)
	lastYear := base.Campaign(t, "2099-10-01")
	// In one round, each import stops between a batch's commit and its checkpoint, and resumes.
	var interrupts atomic.Bool
	base.Importer.UseSmallBatches(2*smallBatch, func(job jobs.Job, _ int) error {
		if interrupts.Load() && job.Fence == 1 {
			return jobs.RetryLater("interrupted")
		}
		return nil
	})
	for round := range 8 {
		g := generator{Rand: rand.New(rand.NewPCG(17, uint64(round)))}
		school := base.School(t, fmt.Sprint("R", round), "north")
		now, past := &mistakeFixture{base.Server, t, school, school, base.campaign}, &mistakeFixture{base.Server, t, school, school, lastYear}
		renumber, isPromoted, whole := round&1 == 0, round&2 == 0, round&4 == 0

		old := make([]pupil, 18)
		for i := range old {
			old[i] = pupil{
				national: pick(g, "", "", fmt.Sprintf("G%d-%d", round, i)), local: fmt.Sprint(100 + i), name: fmt.Sprint("Child ", g.IntN(14)),
				sex: pick(g, fitness.Male, fitness.Female), grade: pick(g, 7, 7, 8, 9), class: 1 + g.IntN(2), height: 120 + i,
			}
		}
		require.Empty(t, past.upload(pupilsFile(old, true, 0)).problems)
		ids, known := past.studentsByHeight(), map[fitness.StudentID]bool{}
		var carried, present []pupil
		var leavers strings.Builder
		for i := range old {
			old[i].id = ids[old[i].height]
			known[old[i].id] = true
			p := old[i]
			if p.grade++; p.grade > 9 {
				continue
			}
			if carried = append(carried, p); g.IntN(6) > 0 {
				present = append(present, p)
			} else {
				leavers.WriteString(p.line("", "left"))
			}
		}
		if isPromoted {
			require.Empty(t, now.upload(pupilsFile(carried, false, 0)).problems)
		}
		for i := range 4 {
			present = append(present, pupil{name: fmt.Sprint("Child ", g.IntN(14)), sex: fitness.Male, grade: 7, class: 1, height: 140 + i})
		}
		for i, n := range g.Perm(24)[:len(present)] {
			present[i].local = fmt.Sprint(100 + n)
		}
		g.Shuffle(len(present), func(a, b int) { present[a], present[b] = present[b], present[a] })
		file, before := pupilsFile(present, true, 0)+pick(g, leavers.String(), leavers.String(), ""), now.enrolled()
		context := fmt.Sprintf("round %d:\n%s\n%s", round, pupilsFile(old, true, 0), file)

		interrupts.Store(round == 0)
		job := now.predicted(file, fmt.Sprint("--renumber=", renumber), fmt.Sprint("--whole-roster=", whole))
		interrupts.Store(false)
		reached, rejected := now.studentsByHeight(), 0
		for _, p := range present {
			switch id, wentIn := reached[p.height]; {
			case !wentIn:
				rejected++
			case p.id == 0:
				require.False(t, known[id], "newcomer %d reached a known student in %s", p.height, context)
			default:
				require.Equal(t, p.id, id, "child %d in %s", p.height, context)
			}
		}
		require.EqualValues(t, rejected, job.GetRowsRejected(), context)
		if renumber && whole && rejected > 0 {
			require.Contains(t, job.problemCodes(), "RENUMBER_AMBIGUOUS", "only namesakes stop a whole roster: %s", context)
		}

		late := past.upload(pupilsFile(old, true, 50))
		reached = past.studentsByHeight()
		for _, p := range old {
			require.Equal(t, p.id, reached[p.height+50], "last year's child %d in %s%v", p.height, context, late.problems)
		}
		past.revert(late)
		now.revert(job)
		require.Equal(t, before, now.enrolled(), context)
		for _, p := range old {
			require.Equal(t, p.local, now.student(p.id).LocalNo, context)
		}
	}
}
