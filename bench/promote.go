package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// promote compares promoting 500,000 students with importing their roster. Each round has a fresh deployment.
func (b *bench) promote(ctx context.Context) error {
	if !b.full && !b.named {
		return nil
	}
	const schools = 100
	var imported, promoted sample
	for range rounds {
		err := withDeployment(ctx, b.mysql, func(d *deployment) error {
			rosters := d.newRosters(schools, b.size(5000))
			source, importTime, err := d.importRosters(ctx, rosters)
			if err != nil {
				return err
			}
			defer b.profile(ctx, d, "promote")()
			promotionTime, err := d.promote(ctx, source)
			imported = append(imported, float64(source.students)/importTime.Seconds())
			promoted = append(promoted, float64(source.students)/promotionTime.Seconds())
			return err
		})
		if err != nil {
			return err
		}
	}
	b.table.compare("Promoting 500,000 students, against importing their roster", "students/s", promoted, imported, atLeast(1))
	return nil
}

// rosterGrade is a student's grade in a roster without results. Nobody finishes a stage, so a promotion writes everyone.
func rosterGrade(number int) int { return 7 + number%2 }

// csv returns the roster as a file without results.
func (r roster) csv() []byte {
	file := bytes.NewBufferString("student_no,name,sex,grade,class\n")
	for number := r.first; number < r.first+r.count; number++ {
		grade := rosterGrade(number)
		fmt.Fprintf(file, "G%018d,学生%[1]d,%s,%d,%[3]d%02d\n", number, []string{"M", "F"}[number/2%2], grade, studentOf(number).class%20+1)
	}
	return file.Bytes()
}

// importRosters uploads the rosters concurrently into a new campaign. The time runs until both views and the report have them.
func (d *deployment) importRosters(ctx context.Context, rosters []roster) (*campaign, time.Duration, error) {
	c, err := d.newCampaign(ctx)
	if err != nil {
		return nil, 0, err
	}
	files := make([][]byte, len(rosters))
	for i, r := range rosters {
		files[i], c.students = r.csv(), c.students+r.count
	}
	start := time.Now()
	var uploads errgroup.Group
	for i, r := range rosters {
		uploads.Go(func() error {
			job, err := d.importFile(ctx, c, r, "roster.csv", files[i])
			return errors.Join(err, expect("the number of students enrolled", int(job.GetImport().GetStudentsEnrolled()), r.count))
		})
	}
	if err := uploads.Wait(); err != nil {
		return nil, 0, err
	}
	_, err = d.refresh(ctx, c)
	return c, time.Since(start), err
}

// promote promotes a campaign by one year. Like an import's, its time includes the refresh of the report.
func (d *deployment) promote(ctx context.Context, source *campaign) (time.Duration, error) {
	start := time.Now()
	created, err := pb.NewCampaignServiceClient(d.Admin).CreateCampaign(ctx, &pb.CreateCampaignRequest{Name: "Next", Date: "2026-10-15", PromoteFromId: source.id})
	if err != nil {
		return 0, err
	}
	next := &campaign{id: created.GetId(), students: source.students}
	job, err := d.awaitJob(ctx, &pb.Job{Id: created.GetRosterJobId()})
	if err == nil {
		_, err = d.refresh(ctx, next)
	}
	if err != nil {
		return 0, err
	}
	took := time.Since(start)
	return took, errors.Join(
		expect("the number of students promoted", int(job.GetPromotion().GetCounts().GetEnrolledCount()), next.students), d.checkPromotedGrades(ctx, next))
}

func (d *deployment) checkPromotedGrades(ctx context.Context, c *campaign) error {
	report, err := pb.NewReportServiceClient(d.Admin).GetCompletionReport(ctx, &pb.GetCompletionReportRequest{
		CampaignId: c.id, GroupBy: []pb.ReportDimension{pb.ReportDimension_REPORT_DIMENSION_GRADE},
	})
	var got, want [17]int
	for _, row := range report.GetRows() {
		got[row.GetGroup().GetGrade()] = int(row.GetEnrolledCount())
	}
	for n := range c.students {
		want[rosterGrade(n+1)+1]++
	}
	return errors.Join(err, expect("the number of students in each grade", got, want))
}
