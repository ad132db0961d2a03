package jobs

import (
	"archive/zip"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

const (
	erasedID               fitness.StudentID = 7
	ownSchool, otherSchool fitness.SchoolID  = 1, 2
)

var erasedAliases = fitness.Aliases{{School: ownSchool, Identity: fitness.Identity{NationalNo: "G00007", LocalNo: "7", Name: "张三"}}}

func keepDetails(*Job) bool { return false }

// finishedJob runs an upload that saves these entries in the list "lines".
func (s *server) finishedJob(spec Spec, entries ...Entry) int64 {
	s.t.Helper()
	spec.Kind = "upload"
	run := s.awaitStart(s.submit(spec))
	for i := range entries {
		entries[i].Name, entries[i].Number = "lines", int64(i)
	}
	require.NoError(s.t, run.Save(s.t.Context(), Update{Entries: entries}))
	run.finish(nil)
	return s.awaitEnd(run.Job.ID, store.JobSucceeded).ID
}

// lines returns a job's list "lines" as one text, or "removed".
func (s *server) lines(id int64) string {
	s.t.Helper()
	job, err := s.Get(s.t.Context(), scope.System("test"), id)
	require.NoError(s.t, err)
	var lines []string
	for { // Reading by number shows that the list has no gaps.
		entries, err := s.Entries(s.t.Context(), job, "lines", int64(len(lines)), 1)
		if apperr.ReasonOf(err) == errFilesRemoved.Reason {
			return "removed"
		}
		require.NoError(s.t, err)
		if len(entries) == 0 {
			return strings.Join(lines, ", ")
		}
		lines = append(lines, string(entries[0]))
	}
}

func TestPurgeDeletesOnlyTheEntriesThatMentionTheStudent(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := newServer(t, openCatalog(t, engine), Options{})
		s.run()
		row := func(text string, school fitness.SchoolID, identity fitness.Identity) Entry {
			return Entry{Body: []byte(text), Mentions: NoStudent().Row(school, identity)}
		}
		own := s.finishedJob(Spec{School: ownSchool, Title: "class 7.xlsx"},
			Entry{Body: []byte("by id"), Mentions: NoStudent().Student(70).Student(erasedID)},
			Entry{Body: []byte("classmate"), Mentions: NoStudent().Student(77)},
			row("by local number", ownSchool, fitness.Identity{LocalNo: "7"}),
			row("mistyped number", ownSchool, fitness.Identity{NationalNo: "G00009", Name: "张 三"}),
			Entry{Body: []byte("header"), Mentions: NoStudent()})
		other := s.finishedJob(Spec{School: otherSchool},
			row("same local number", otherSchool, fitness.Identity{LocalNo: "7"}),
			row("by national number", otherSchool, fitness.Identity{NationalNo: "g00007"}),
			row("name alone", otherSchool, fitness.Identity{Name: "张三"}),
			row("namesake", otherSchool, fitness.Identity{NationalNo: "G000077", Name: "张三"}))
		titled := s.finishedJob(Spec{School: otherSchool, Title: "张三补测.xlsx"}, Entry{Body: []byte("any"), Mentions: NoStudent()})

		require.NoError(t, s.awaitStart(s.submit(Spec{Kind: "maintenance"})).Purge(t.Context(), erasedID, erasedAliases, keepDetails))
		assert.Equal(t, "classmate, header", s.lines(own))
		assert.Equal(t, "same local number, namesake", s.lines(other))
		assert.Equal(t, "removed", s.lines(titled))
		assert.Equal(t, "class 7.xlsx", s.awaitEnd(own, store.JobSucceeded).Title)
		assert.Empty(t, s.awaitEnd(titled, store.JobSucceeded).Title)
	})
}

func TestPurgeDeletesAllOfAJobThatRecordedNothingAndMayContainTheStudent(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{})
	s.run()
	var workbook strings.Builder
	archive := zip.NewWriter(&workbook)
	part, err := archive.Create("sheet1.xml")
	require.NoError(t, err)
	_, err = io.WriteString(part, strings.Repeat("<c><t>G00007</t></c>", 100))
	require.NoError(t, apperr.First(err, archive.Close()))
	want := map[int64]string{
		s.finishedJob(Spec{School: ownSchool}, Entry{Body: []byte("row 4")}):             "removed",
		s.finishedJob(Spec{}, Entry{Body: []byte("row 4")}):                              "removed",
		s.finishedJob(Spec{School: otherSchool}, Entry{Body: []byte("was 张三")}):          "removed",
		s.finishedJob(Spec{School: otherSchool}, Entry{Body: []byte(workbook.String())}): "removed",
		s.finishedJob(Spec{School: otherSchool}, Entry{Body: []byte("row 7")}):           "row 7",
	}
	require.NoError(t, s.awaitStart(s.submit(Spec{Kind: "maintenance"})).Purge(t.Context(), erasedID, erasedAliases, keepDetails))
	for id, lines := range want {
		assert.Equal(t, lines, s.lines(id), "job %d", id)
	}
}

func TestPurgeWaitsOnlyForEarlierJobsThatMayContainTheStudent(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{UploadWorkers: 4})
	s.run()
	start := func(school fitness.SchoolID, input string) *controlledRun {
		return s.awaitStart(s.submit(Spec{Kind: "upload", School: school, Input: strings.NewReader(input)}))
	}
	own, transferring, unrelated := start(ownSchool, "G00008"), start(otherSchool, "G00007"), start(otherSchool, "G00009")
	erasure := s.awaitStart(s.submit(Spec{Kind: "maintenance"}))
	later := start(ownSchool, "G00007")

	for _, run := range []*controlledRun{own, transferring} {
		require.True(t, apperr.IsKind(erasure.Purge(t.Context(), erasedID, erasedAliases, keepDetails), apperr.Unavailable))
		run.finish(nil)
		s.awaitEnd(run.Job.ID, store.JobSucceeded)
	}
	require.NoError(t, erasure.Purge(t.Context(), erasedID, erasedAliases, keepDetails))
	for _, run := range []*controlledRun{unrelated, later} {
		require.NoError(t, s.CopyFile(t.Context(), io.Discard, run.Job.ID, store.JobInput))
	}

	// The later job found the student just before they were erased.
	require.NoError(t, later.Save(t.Context(), Update{Entries: []Entry{{Name: "lines", Body: []byte("late"), Mentions: NoStudent().Student(erasedID)}}}))
	require.True(t, apperr.IsKind(erasure.PurgeLateMentions(t.Context(), erasedID), apperr.Unavailable))
	later.finish(nil)
	s.awaitEnd(later.Job.ID, store.JobSucceeded)
	require.NoError(t, erasure.PurgeLateMentions(t.Context(), erasedID))
	assert.Empty(t, s.lines(later.Job.ID))
}

func TestMentionsStoredFormat(t *testing.T) {
	mentions := NoStudent().Student(7).Row(3, fitness.Identity{NationalNo: "g-1", LocalNo: "12", Name: "Ann  Lee"})
	assert.Equal(t, "\nid 7\nnational 0 G 1\nlocal 3 12\nname 3 ANN LEE\n", string(mentions))
}
