package importer_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

const (
	predictionSeeds  = 4
	predictionRounds = 30
	smallBatch       = 4
	// A job with this title fails once, between the commit of its second batch and that batch's checkpoint.
	interruptedFile = "interrupted.csv"
)

// TestADryRunPredictsTheImport imports random files, with random changes by hand between them. Numbers and names come
// from small sets, so rows often collide.
func TestADryRunPredictsTheImport(t *testing.T) {
	t.Parallel()
	for seed := range uint64(predictionSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f := newMistakeFixture(t, testenv.SQLite)
			f.Importer.UseSmallBatches(smallBatch, func(job jobs.Job, rowsBefore int) error {
				if job.Title == interruptedFile && job.Fence == 1 && rowsBefore == smallBatch {
					return jobs.RetryLater("interrupted")
				}
				return nil
			})
			g := generator{rand.New(rand.NewPCG(seed, 14)), f}
			campaigns := []fitness.CampaignID{f.campaign}
			for round := range predictionRounds {
				if round%10 == 9 {
					campaigns = append(campaigns, f.Campaign(t, fmt.Sprintf("%d-10-01", 2100+round)))
				}
				f.campaign = pick(g, campaigns[max(0, len(campaigns)-2):]...)
				g.changeByHand()
				content, rows := g.file(round)
				path := filepath.Join(t.TempDir(), map[bool]string{true: interruptedFile, false: "class.csv"}[round%8 == 7])
				require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
				school, overwrite := pick(g, "S06", "S06", "S06", "S07", fmt.Sprint("NEW", round/15)), fmt.Sprint("--overwrite=", g.IntN(5) == 0)

				dry, done := f.run(path, school, overwrite, "--dry-run"), f.run(path, school, overwrite)
				require.Equal(t, dry.report(), done.report(), "round %d, school %s, %s:\n%s", round, school, overwrite, content)
				requireFindingsCameTrue(t, f.Server, dry.id, f.campaign, school)
				assert.EqualValues(t, rows, done.GetRowsAccepted()+done.GetRowsRejected()+done.GetRowsKeptOut())
				for _, line := range done.changes {
					*importer.CountOf(done.ImportDetails, line.GetKind())--
					g.checkApplied(line)
				}
				for kind := range pb.ImportChangeKind_name {
					if count := importer.CountOf(done.ImportDetails, pb.ImportChangeKind(kind)); count != nil {
						assert.Zero(t, *count, "each count has its lines")
					}
				}
			}
		})
	}
}

// report returns everything that an import reports, except the ids of new students, which a dry run cannot know.
func (r imported) report() []string {
	text := func(m proto.Message) string { return prototext.MarshalOptions{}.Format(m) }
	details := proto.CloneOf(r.ImportDetails)
	details.Options.DryRun, details.FindingCount = false, 0 // only a dry run has findings
	isNew := map[int32]bool{}
	for _, line := range r.changes {
		if line.GetKind() == pb.ImportChangeKind_IMPORT_CHANGE_KIND_NEW_STUDENT {
			isNew[line.GetStudentId()] = true
		}
	}
	report := append([]string{text(details)}, lists.Map(r.problems, func(p *pb.ImportProblem) string { return text(p) })...)
	for _, line := range r.changes {
		if line = proto.CloneOf(line); isNew[line.GetStudentId()] {
			line.StudentId = 0
		}
		report = append(report, text(line))
	}
	return report
}

type generator struct {
	*rand.Rand
	f *mistakeFixture
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// file returns a file about a few children, with occasional mistakes. Later rounds bring in more children.
func (g generator) file(round int) (content string, rows int) {
	var file strings.Builder
	file.WriteString("national_no,local_no,name,sex,grade,class,height,weight\n")
	rows = 3*smallBatch + g.IntN(smallBatch)
	for range rows {
		child := round + g.IntN(20)
		mostly := func() int { return child + pick(g, 0, 0, 0, 0, 0, 0, 0, 1) }
		national, local := fmt.Sprint("G", mostly()), fmt.Sprint(mostly()+1)
		name := pick(g, fmt.Sprint("Child ", mostly()), fmt.Sprint("Child ", child), fmt.Sprint("Child ", child), fmt.Sprint("Kid ", child), "")
		switch g.IntN(4) {
		case 0:
			national = ""
		case 1:
			local = ""
		}
		fmt.Fprintf(&file, "%s,%s,%s,%c,%d,%s,%s,%s\n", national, local, name, "MF"[mostly()%2], 7+mostly()%2,
			pick(g, "1班", "1班", "1班", "(1)班", fmt.Sprint(round/5, "班"), ""), pick(g, "160", "160", "165", "", "absent"), pick(g, "50", "50", "50", "55", "55", "", "", "x"))
	}
	return file.String(), rows
}

func (g generator) changeByHand() {
	f, ctx := g.f, g.f.t.Context()
	known, err := f.Catalog.Students(ctx, fitness.Student{}, 0, 1000)
	require.NoError(f.t, err)
	g.Shuffle(len(known), func(i, j int) { known[i], known[j] = known[j], known[i] })
	for i := 0; i < 5 && i+1 < len(known); i++ {
		id := known[i].ID
		editCard := func(edit func(*fitness.Scorecard)) {
			_, err := f.Ledger.Commit(ctx, &ledger.Write{Scope: scope.System("test"), Campaign: f.campaign, Cause: fitness.ByHand, Edits: []ledger.Edit{{
				Student: id, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
					if card.Live() {
						edit(card)
					}
					return nil, nil
				},
			}}})
			require.NoError(f.t, err)
		}
		switch g.IntN(8) {
		case 0:
			f.changeStudent(id, func(s *fitness.Student) { s.Name, s.NameByHand = fmt.Sprint("Corrected ", id), true })
		case 1:
			f.changeStudent(id, func(s *fitness.Student) { s.NationalNo, s.NumberByHand = fmt.Sprint("H", id), true })
		case 2:
			f.changeStudent(id, func(s *fitness.Student) {
				s.School, s.SchoolSince, s.SchoolByHand, s.LocalNo = f.other.ID, 20260101, true, ""
			})
		case 3:
			f.changeStudent(id, func(s *fitness.Student) { s.Withdrawn = true })
			editCard(func(card *fitness.Scorecard) { card.Withdraw(fitness.Withdrawn, fitness.FromImport) })
		case 4:
			f.changeStudent(id, func(s *fitness.Student) { s.MergedInto = known[len(known)-1].ID })
		case 5:
			editCard(func(card *fitness.Scorecard) { card.Withdraw(fitness.Removed, fitness.FromHand) })
		case 6:
			editCard(func(card *fitness.Scorecard) { card.Class, card.PlacedByHand = "9班", true })
		case 7:
			editCard(func(card *fitness.Scorecard) {
				card.Record(fitness.Reading{Item: apptest.Item("height"), Status: fitness.Measured, Value: 170_00}, fitness.FromHand)
			})
		}
	}
	require.NoError(f.t, f.Ledger.AwaitDelivery(ctx, f.campaign, store.CampaignView, store.StudentView))
}

// checkApplied checks that what a line says is what is stored.
func (g generator) checkApplied(line *pb.ImportChange) {
	f := g.f
	student := f.student(fitness.StudentID(max(line.GetStudentId(), 1)))
	id := fitness.NewCardID(f.campaign, student.ID)
	cards, err := f.Ledger.Cards(f.t.Context(), scope.System("test"), []fitness.CardID{id})
	require.NoError(f.t, err)
	card := cards[id]
	var stored string
	switch line.GetKind() {
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_CREATED, pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_CHANGED:
		result := card.Result(apptest.Item(line.GetItem()))
		if stored = result.Status.String(); result.Status == fitness.Measured {
			stored = result.Value.String()
		}
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_TRANSFER:
		school, err := f.Catalog.School(f.t.Context(), student.School)
		require.NoError(f.t, err)
		stored = school.Code
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_RENAME:
		stored = student.Name
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_NUMBER:
		stored = map[string]string{"national_no": student.NationalNo, "local_no": student.LocalNo}[line.GetParams()["field"]]
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_GRADE:
		stored = fmt.Sprint(card.Grade)
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_CLASS:
		stored = card.Class
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_SEX:
		stored = card.Sex.String()
	default:
		return
	}
	assert.Equal(f.t, line.GetNewValue(), stored, "%v", line)
}
