package importer_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const jumpTitles = "student_no,sex,grade,standing_long_jump\n"

// jumpOf describes a student's long jump, with its excuse, or its number of retakes and first value.
func (f *mistakeFixture) jumpOf(student int32) string {
	f.t.Helper()
	card, err := pb.NewScorecardServiceClient(f.Admin).GetScorecard(f.t.Context(), &pb.GetScorecardRequest{CampaignId: int32(f.campaign), StudentId: student})
	require.NoError(f.t, err)
	for _, r := range card.GetResults() {
		switch excuse := r.GetExcuse(); {
		case r.GetItem() != "standing_long_jump":
		case r.GetRetake() != nil:
			return fmt.Sprintf("%v, retake %d of %v", r.GetValue(), r.GetRetake().GetCount(), r.GetRetake().GetFirstValue())
		case r.Value == nil:
			return fmt.Sprintf("%s %s/%s/%s", r.GetStatus().String()[len("RESULT_STATUS_"):], excuse.GetReason(), excuse.GetCertificate(), excuse.GetApprovedBy())
		default:
			return fmt.Sprint(r.GetValue())
		}
	}
	return "blank"
}

func (f *mistakeFixture) correctJump(student int32, flags ...string) {
	f.t.Helper()
	f.MustRun(f.t, append([]string{"result", "correct", "--campaign", fmt.Sprint(f.campaign), "--student", fmt.Sprint(student), "--item", "standing_long_jump"}, flags...)...)
}

func (r imported) problemCodeList() []string {
	return lists.Map(r.problems, (*pb.ImportProblem).GetCode)
}

func TestTheLifeOfARetake(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	jump := func(value string, flags ...string) imported {
		return f.upload(jumpTitles+"G1,M,8,"+value+"\n", flags...)
	}
	student := jump("140").changes[0].GetStudentId()
	f.correctJump(student, "--value", "150")

	assert.EqualValues(t, 1, jump("190", "--retake").GetResultsRetaken())
	assert.Equal(t, "190, retake 1 of 150", f.jumpOf(student), "a retake goes in over a first result that was corrected by hand")
	assert.EqualValues(t, 1, jump("190", "--retake").GetResultsUnchanged(), "the same file again")
	assert.EqualValues(t, 1, jump("absent", "--retake").GetResultsBetterKept())
	assert.Equal(t, []string{"KEPT_RETAKE"}, jump("150", "--retake").problemCodeList())
	assert.Equal(t, []string{"KEPT_RETAKE"}, jump("140", "--dry-run").problemCodeList())
	assert.Equal(t, []string{"KEPT_RETAKE"}, jump("220", "--keep-best").problemCodeList())
	jump("191", "--retake", "--overwrite")
	assert.Equal(t, "191, retake 1 of 150", f.jumpOf(student))

	second := jump("200", "--retake")
	assert.Equal(t, []string{"SECOND_RETAKE"}, second.problemCodeList())
	assert.EqualValues(t, 1, second.GetSecondRetakes())
	assert.Equal(t, "200, retake 2 of 150", f.jumpOf(student))
	f.MustRun(t, "job", "revert", fmt.Sprint(second.id))
	assert.Equal(t, "191, retake 1 of 150", f.jumpOf(student))

	f.correctJump(student, "--value", "192")
	assert.Equal(t, []string{"KEPT_RETAKE"}, jump("191", "--retake").problemCodeList(), "the file with the typo again")
	assert.Equal(t, "192, retake 1 of 150", f.jumpOf(student))

	replaced := jump("140", "--overwrite")
	assert.Equal(t, []string{"RETAKE_REPLACED"}, replaced.problemCodeList())
	assert.Equal(t, "140", f.jumpOf(student))
	f.MustRun(t, "job", "revert", fmt.Sprint(replaced.id))
	assert.Equal(t, "192, retake 1 of 150", f.jumpOf(student))

	f.correctJump(student, "--clear-retake")
	assert.Equal(t, "192", f.jumpOf(student))
	f.correctJump(student, "--value", "193", "--reason", "retake")
	f.correctJump(student, "--value", "193", "--retake")
	assert.Equal(t, "193, retake 1 of 192", f.jumpOf(student))
}

func TestUploadsKeepAndCompleteExcuses(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	const titles = "student_no,sex,grade,standing_long_jump,certificate,remark\n"
	jump := func(cells string, flags ...string) imported { return f.upload(titles+"G1,M,8,"+cells+"\n", flags...) }
	student := jump("免测(骨折),,").changes[0].GetStudentId()
	f.correctJump(student, "--exempt", "--approved-by", "王老师")

	assert.EqualValues(t, 1, jump("免测,,").GetResultsUnchanged())
	added := jump("免测,A7,")
	assert.Equal(t, "EXEMPT 骨折/A7/王老师", f.jumpOf(student))
	assert.Equal(t, []string{"KEPT_RESULT"}, jump("免测(哮喘),,").problemCodeList())
	assert.Equal(t, []string{"KEPT_RESULT"}, jump("180,,", "--dry-run").problemCodeList())

	workbook := filepath.Join(t.TempDir(), "results.xlsx")
	f.MustRun(t, "export", "--campaign", fmt.Sprint(f.campaign), "-o", workbook)
	other := *f
	other.campaign = f.Campaign(t, "2101-10-01")
	assert.Empty(t, other.run(workbook, f.own.Code).problems)
	assert.Equal(t, f.jumpOf(student), other.jumpOf(student))
	assert.NotContains(t, fmt.Sprint(added.ImportDetails), "A7", "a job's details are kept for ever")

	f.correctJump(student, "--deferred", "--excuse", "发烧")
	assert.Equal(t, "DEFERRED 发烧//", f.jumpOf(student))
	taken := jump("180,,", "--retake")
	assert.Equal(t, "180", f.jumpOf(student), "taking a deferred test is a first test")
	assert.EqualValues(t, 1, jump(",,缺考", "--dry-run").GetResultsBetterKept(), "a remark replaces no value")
	f.MustRun(t, "job", "revert", fmt.Sprint(taken.id))
	assert.Equal(t, "DEFERRED 发烧//", f.jumpOf(student))
	jump("181,,")
	assert.Equal(t, "181", f.jumpOf(student))
	assert.EqualValues(t, 1, jump("缓测,,").GetResultsBetterKept(), "the file from before the test, sent again")
	assert.Equal(t, "181", f.jumpOf(student))
	jump("缓测,,", "--overwrite")
	assert.Equal(t, "DEFERRED //", f.jumpOf(student))
}

func TestAFileWithTheFirstTestAndTheRetake(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	corrected := f.upload(jumpTitles + "G1,M,8,140\n").changes[0].GetStudentId()
	f.correctJump(corrected, "--value", "150")
	unmarked := f.upload(jumpTitles + "G2,M,8,195\n").changes[0].GetStudentId()

	const both = "student_no,sex,grade,standing_long_jump,long jump retake\nG1,M,8,150,190\nG2,M,8,155,195\n"
	assert.EqualValues(t, 2, f.upload(both).GetResultsRetaken())
	assert.EqualValues(t, 2, f.upload(both).GetResultsUnchanged())
	assert.Equal(t, "190, retake 1 of 150", f.jumpOf(corrected))
	assert.Equal(t, "195, retake 1 of 155", f.jumpOf(unmarked))
}
