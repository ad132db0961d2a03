package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/client"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// flood measures another school's calls, and the server's memory, while one teacher's token takes all that it can.
func (b *bench) flood(ctx context.Context) error {
	if !b.full && !b.named {
		return nil
	}
	const answerLimit, memoryLimit = 3000, 600
	return withDeployment(ctx, b.sqlite, func(d *deployment) error {
		c, err := d.newCampaign(ctx)
		if err != nil {
			return err
		}
		large, small := d.newRosters(1, b.size(12_000))[0], d.newRosters(1, 500)[0]
		if _, err := d.load(ctx, c, large, small); err != nil {
			return err
		}
		d.Config.RateLimit = config.Default().RateLimit
		if err := errors.Join(d.Terminate(), d.Restart(ctx)); err != nil {
			return err
		}
		flooder, err := d.newFlooder(ctx, c, large)
		if err != nil {
			return err
		}
		other, err := d.newBystander(ctx, c, small)
		if err != nil {
			return err
		}

		duration := time.Minute / time.Duration(b.shrink)
		flooding, stop := context.WithCancel(ctx)
		defer stop()
		time.AfterFunc(duration, stop) // a deadline would fail new connections before the loads see that it has passed
		var both errgroup.Group
		both.Go(func() error { return flooder.run(flooding, duration/2) })
		both.Go(func() error {
			defer stop()
			return poll(ctx, func() (bool, error) { return flooding.Err() != nil, other.work(ctx) })
		})
		if err := both.Wait(); err != nil {
			return err
		}
		peak, _, err := d.readProcessStats(ctx, peakResidentMemory)
		var slowest []string
		for _, call := range slices.Sorted(maps.Keys(other.times)) {
			slowest = append(slowest, call+" "+under(slices.Max(other.times[call]), answerLimit, "ms"))
		}
		b.table.figure("Another school's slowest calls during a flood from one token", "%s. The server's peak is %s.",
			strings.Join(slowest, "; "), under(peak, memoryLimit, "MB"))
		b.table.figure("What that flood got", "%s", flooder.describe())
		return err
	})
}

// teacherOf issues a token for the teacher of a roster's school.
func (d *deployment) teacherOf(ctx context.Context, r roster) (school int32, token string, _ error) {
	schools, err := pb.NewSchoolServiceClient(d.Admin).ListSchools(ctx, &pb.ListSchoolsRequest{})
	if err != nil {
		return 0, "", err
	}
	for _, s := range schools.GetSchools() {
		if s.GetCode() == r.schoolCode() {
			school = s.GetId()
		}
	}
	issued, err := pb.NewTokenServiceClient(d.Admin).CreateToken(ctx, &pb.CreateTokenRequest{Role: pb.Role_ROLE_TEACHER, Name: "Teacher", SchoolId: school})
	return school, issued.GetSecret(), err
}

// bystander is the teacher of another school, who works from the same address as the flood.
type bystander struct {
	*browser
	exports  pb.ExportServiceClient
	imports  pb.ImportServiceClient
	campaign int32
	school   int32
	roster   roster
	file     []byte
	// times has each kind of call's times, in milliseconds.
	times map[string]sample
}

func (d *deployment) newBystander(ctx context.Context, c *campaign, r roster) (*bystander, error) {
	school, token, err := d.teacherOf(ctx, r)
	if err != nil {
		return nil, err
	}
	conn, err := client.Dial(client.Options{Server: d.Admin.Target(), Token: token})
	if err != nil {
		return nil, err
	}
	d.closers = append(d.closers, conn.Close)
	t := &bystander{
		exports: pb.NewExportServiceClient(conn), imports: pb.NewImportServiceClient(conn),
		campaign: c.id, school: school, roster: r, times: map[string]sample{},
	}
	if t.file, err = r.workbook(); err != nil {
		return nil, err
	}
	t.browser, err = d.newBrowser(ctx, &pb.CreateTokenRequest{Role: pb.Role_ROLE_TEACHER, Name: "Teacher", SchoolId: school})
	return t, err
}

// work makes each kind of call once. Any refusal is an error.
func (t *bystander) work(ctx context.Context) error {
	var page pb.ListScorecardsResponse
	for _, call := range []struct {
		name string
		make func() error
	}{
		{"a page", func() error {
			err := t.get(ctx, fmt.Sprintf("/v1/campaigns/%d/scorecards?page_size=50", t.campaign), &page)
			return apperr.First(err, expect("the page's length", len(page.GetScorecards()), 50))
		}},
		{"a correction", func() error { return t.correct(ctx, page.GetScorecards()[0].GetStudentId()) }},
		{"a report", func() error { return t.report(ctx) }},
		{"an export", func() error { return t.export(ctx) }},
		{"an upload", func() error { return t.upload(ctx) }},
	} {
		start := time.Now()
		if err := call.make(); err != nil {
			return fmt.Errorf("%s: %w", call.name, err)
		}
		t.times[call.name] = append(t.times[call.name], milliseconds(time.Since(start)))
	}
	time.Sleep(time.Second / 2)
	return nil
}

func (t *bystander) correct(ctx context.Context, student int32) error {
	var card pb.Scorecard
	if err := t.get(ctx, fmt.Sprintf("/v1/campaigns/%d/scorecards/%d", t.campaign, student), &card); err != nil {
		return err
	}
	jump, saved := jumpOf(&card), &pb.BatchWriteResultsResponse{}
	err := t.post(ctx, fmt.Sprintf("/v1/campaigns/%d/results:batchWrite", t.campaign), &pb.BatchWriteResultsRequest{
		Writes: []*pb.ResultWrite{{StudentId: student, Item: jumpItem, Version: jump.GetVersion(), Value: new(200 + float64(jump.GetVersion())/100)}},
	}, saved)
	if err != nil {
		return err
	}
	return expect("the saved version", saved.GetOutcomes()[0].GetResult().GetVersion(), jump.GetVersion()+1)
}

// report asks for distributions, because the server keeps no such answer.
func (t *bystander) report(ctx context.Context) error {
	var report pb.Report
	err := t.get(ctx, fmt.Sprintf("/v1/campaigns/%d/report?item=%s&group_by=REPORT_DIMENSION_CLASS&include_distribution=true", t.campaign, jumpItem), &report)
	var count int
	for _, row := range report.GetRows() {
		count += int(row.GetFigures().GetCount())
	}
	return apperr.First(err, expect("the report's count", count, t.roster.count))
}

func (t *bystander) export(ctx context.Context) error {
	stream, err := t.exports.ExportResults(ctx, &pb.ExportResultsRequest{CampaignId: t.campaign, SchoolId: t.school, Format: pb.ExportFormat_EXPORT_FORMAT_CSV})
	var jumps strings.Builder
	for err == nil {
		chunk, recvErr := stream.Recv()
		jumps.Write(chunk.GetData())
		err = recvErr
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	return expect("the exported jumps", strings.Count(jumps.String(), ","+jumpItem+","), t.roster.count)
}

// upload returns when the file of a dry run is accepted.
func (t *bystander) upload(ctx context.Context) error {
	stream, err := t.imports.CreateImport(ctx)
	if err != nil {
		return err
	}
	// After a failed Send, CloseAndRecv returns the real error.
	_ = stream.Send(&pb.CreateImportRequest{Part: &pb.CreateImportRequest_Options{Options: &pb.ImportOptions{CampaignId: t.campaign, DryRun: true}}})
	_ = stream.Send(&pb.CreateImportRequest{Part: &pb.CreateImportRequest_Chunk{Chunk: t.file}})
	job, err := stream.CloseAndRecv()
	return apperr.First(err, expect("the upload's school", job.GetSchoolId(), t.school))
}
