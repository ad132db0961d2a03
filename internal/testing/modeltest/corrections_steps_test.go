//go:build unix

package modeltest_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// Each step makes one random change to the model and to the server.

var fileItems = []string{height, weight, jump}

func (c *corrections) importFile() {
	school, campaign := pick(c.random, c.schools...), pick(c.random, c.campaigns...)
	var rows []fileRow
	for _, n := range c.random.Perm(numberCount) {
		number := fmt.Sprintf("G%06d", n)
		if p := c.model.pupils[number]; len(rows) < 6 && c.mayList(p, school, campaign) {
			rows = append(rows, c.randomRow(number, p, school))
		}
	}
	rejected := c.model.importFile(school, campaign, rows)
	job := c.runJob("import", func(ctx context.Context) (*pb.Job, error) {
		stream, err := pb.NewImportServiceClient(c.Admin).CreateImport(ctx)
		require.NoError(c.t, err)
		options := &pb.ImportOptions{CampaignId: campaign, SchoolCode: fmt.Sprint("S", school)}
		require.NoError(c.t, stream.Send(&pb.CreateImportRequest{Part: &pb.CreateImportRequest_Options{Options: options}}))
		require.NoError(c.t, stream.Send(&pb.CreateImportRequest{Part: &pb.CreateImportRequest_Chunk{Chunk: []byte(csvOf(rows))}}))
		return stream.CloseAndRecv()
	})
	require.Equal(c.t, rejected, job.GetImport().GetRowsRejected(), "rejected rows of\n%s", csvOf(rows))
	c.model.last.job = job.GetId()
	c.outcomes["rejected row"] += int(rejected)
}

// mayList reports whether the model knows what a row for the student does. It does not know which date counts for a
// transfer after a correction of dates. It also does not know that a later revert looks again at what an earlier one kept.
func (c *corrections) mayList(p pupil, school, campaign int32) bool {
	if p.merged || c.unlisted[p.number] {
		return false
	}
	if e := c.model.entries[entryKey{campaign, p.number}]; !p.listed() || p.school == school || (e != nil && e.School != school) {
		return true
	}
	return !p.schoolByHand && !c.formerDates[p.since]
}

func (c *corrections) randomRow(number string, p pupil, school int32) fileRow {
	row := fileRow{number: number, name: p.name, readings: map[string]reading{}, placement: placement{
		School: school, Grade: pick[int32](c.random, 7, 8), Class: pick(c.random, "1", "2"), Sex: pb.Sex_SEX_FEMALE,
	}}
	if !p.listed() || (p.school == school && oneIn(c.random, 3)) {
		row.name = c.unusedName()
	}
	for _, item := range fileItems {
		if !oneIn(c.random, 4) {
			row.readings[item] = randomReading(c.random, item)
		}
	}
	return row
}

func csvOf(rows []fileRow) string {
	var file strings.Builder
	file.WriteString("national_no,name,sex,grade,class," + strings.Join(fileItems, ",") + "\n")
	for _, row := range rows {
		fmt.Fprintf(&file, "%s,%s,F,%d,%s", row.number, row.name, row.Grade, row.Class)
		for _, item := range fileItems {
			r := row.readings[item]
			file.WriteString("," + map[pb.ResultStatus]string{measured: fmt.Sprint(r.Value), absent: "absent", exempt: "exempt"}[r.Status])
		}
		file.WriteString("\n")
	}
	return file.String()
}

func (c *corrections) revert() {
	request := &pb.RevertImportRequest{JobId: c.model.last.job}
	for _, number := range c.model.revert() {
		c.unlisted[number] = true
	}
	details := c.runJob("revert", func(ctx context.Context) (*pb.Job, error) {
		return pb.NewRevertServiceClient(c.Admin).RevertImport(ctx, request)
	}).GetRevert()
	c.outcomes["restored by a revert"] += int(details.GetRestoredCount())
	c.outcomes["kept by a revert"] += int(details.GetKeptCount())
}

func (c *corrections) merge() {
	source, target := c.pickPupil().number, c.pickPupil().number
	for source == target {
		source = c.pickPupil().number
	}
	keep := pick(c.random, pb.MergeSide_MERGE_SIDE_STUDENT, pb.MergeSide_MERGE_SIDE_INTO)
	c.model.merge(source, target, keep == pb.MergeSide_MERGE_SIDE_STUDENT)
	job := c.runJob("merge", func(ctx context.Context) (*pb.Job, error) {
		return pb.NewStudentServiceClient(c.Admin).MergeStudent(ctx, &pb.MergeStudentRequest{StudentId: c.ids[source], IntoStudentId: c.ids[target], Keep: keep})
	})
	c.outcomes["conflict in a merge"] += len(job.GetMerge().GetConflicts())
}

func (c *corrections) correctDate() {
	campaign, date := pick(c.random, c.campaigns...), c.unusedDate()
	c.formerDates[c.model.dates[campaign]], c.model.dates[campaign] = true, date
	c.runJob("date", func(ctx context.Context) (*pb.Job, error) {
		updated, err := pb.NewCampaignServiceClient(c.Admin).UpdateCampaign(ctx, &pb.UpdateCampaignRequest{CampaignId: campaign, Date: &date})
		return &pb.Job{Id: updated.GetDateJobId()}, err
	})
}

func (c *corrections) rename() {
	number, name := c.pickPupil().number, c.unusedName()
	c.model.rename(number, name)
	client := pb.NewStudentServiceClient(c.Admin)
	c.runCall("rename",
		func(ctx context.Context) error {
			_, err := client.UpdateStudent(ctx, &pb.UpdateStudentRequest{StudentId: c.ids[number], Name: &name})
			return err
		},
		func() bool {
			student, err := client.GetStudent(c.t.Context(), &pb.GetStudentRequest{StudentId: fmt.Sprint(c.ids[number])})
			return err == nil && student.GetName() == name
		})
}

func (c *corrections) transfer() {
	client := pb.NewTransferServiceClient(c.Admin)
	var id int64
	for id == 0 {
		k, to, class := c.pickPupil(), pick(c.random, c.schools...), pick(c.random, "", "1", "3")
		response, err := client.RequestTransfers(c.t.Context(), &pb.RequestTransfersRequest{
			CampaignId: k.campaign, SchoolId: to, Students: []*pb.RequestedStudent{{NationalNo: k.number, Name: c.model.pupils[k.number].name, ClassName: class}},
		})
		require.NoError(c.t, err)
		id = response.GetOutcomes()[0].GetTransfer().GetId()
		require.Equal(c.t, c.model.transfer(k, to, class), id != 0, "transfer of %+v to %d: %v", k, to, response)
	}
	state := func() pb.TransferState {
		page, err := client.ListTransfers(c.t.Context(), &pb.ListTransfersRequest{PageSize: 1})
		if err != nil {
			return 0
		}
		return page.GetTransfers()[0].GetState()
	}
	c.runCall("transfer",
		func(ctx context.Context) error {
			_, err := client.ConfirmTransfers(ctx, &pb.ConfirmTransfersRequest{TransferIds: []int64{id}})
			return err
		},
		func() bool { return state() >= pb.TransferState_TRANSFER_STATE_CONFIRMED })
	c.await("the transfer to complete", func() bool { return state() == pb.TransferState_TRANSFER_STATE_COMPLETED })
}

func (c *corrections) writeByHand() {
	k, item := c.pickPupil(), pick(c.random, fileItems...)
	r := randomReading(c.random, item)
	c.model.writeByHand(k, item, r)
	stored, err := pb.NewScorecardServiceClient(c.Admin).GetScorecard(c.t.Context(), &pb.GetScorecardRequest{CampaignId: k.campaign, StudentId: c.ids[k.number]})
	require.NoError(c.t, err)
	write := &pb.ResultWrite{StudentId: c.ids[k.number], Item: item}
	write.Value, write.Status = r.toProto()
	for _, result := range stored.GetResults() {
		if result.GetItem() == item {
			write.Version = result.GetVersion()
		}
	}
	response, err := pb.NewResultServiceClient(c.Admin).BatchWriteResults(c.t.Context(), &pb.BatchWriteResultsRequest{CampaignId: k.campaign, Writes: []*pb.ResultWrite{write}})
	require.NoError(c.t, err)
	require.Nil(c.t, response.GetOutcomes()[0].GetError())
}
