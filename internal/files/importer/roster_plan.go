package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// Who has left and whose number changes depends on all of a school's rows. So an import plans that before it writes
// anything, and saves the plans with its job. A resumed import follows them, whatever it has changed since.

// planList is the stored name of the list of plans. Each entry is a schoolPlan.
const planList = "roster_plans"

// schoolPlan is the stored format of a roster.Plan.
type schoolPlan struct {
	School fitness.SchoolID `json:"school"`
	Rows   []plannedRow     `json:"rows,omitempty"`
	// Moves are the students whose number changes. Missing and Staying are those whom a whole roster leaves out.
	Moves          []plannedStudent `json:"moves,omitempty"`
	Missing        []plannedStudent `json:"missing,omitempty"`
	Staying        []plannedStudent `json:"staying,omitempty"`
	PartialClasses int              `json:"partial_classes,omitempty"`
	NeedRenumber   int              `json:"need_renumber,omitempty"`
}

// plannedRow is the stored format of a roster.Decision. Position is the row's place among all the file's rows.
type plannedRow struct {
	Position int               `json:"position"`
	Student  fitness.StudentID `json:"student,omitempty"`
	Grade    fitness.Grade     `json:"grade,omitempty"`
	Class    string            `json:"class,omitempty"`
	Sex      uint8             `json:"sex,omitempty"`
	Problem  string            `json:"problem,omitempty"`
}

// plannedStudent is a stored format. For a move, To is the new number, and Sheet and Line locate the row that causes it.
type plannedStudent struct {
	rosterStudent
	To    string `json:"to,omitempty"`
	Sheet string `json:"sheet,omitempty"`
	Line  int    `json:"line,omitempty"`
}

// schoolClaims are the rows of one school, which are consecutive.
type schoolClaims struct {
	school        fitness.SchoolID
	firstPosition int
	claims        []roster.Claim
	// places has each row's sheet and line.
	places []plannedStudent
}

// loadPlans makes the plans or reads them back. From then on, the file's rows and the rosters are as the plans say.
func (j *importJob) loadPlans(ctx context.Context) error {
	if j.isSpotCheck { // its uploads change no number, and do not say who attends
		return nil
	}
	if !j.checkpoint.SheetsSaved && j.checkpoint.HasRoster && (j.opts.GetWholeRoster() || j.file.MayChangeRoster()) && !j.file.Refused() {
		if err := j.savePlans(ctx); err != nil {
			return err
		}
	}
	if j.checkpoint.Plans == 0 {
		return nil
	}
	entries, err := j.queue.Entries(ctx, j.run.Job, planList, 0, int(j.checkpoint.Plans))
	if err != nil {
		return err
	}
	if len(entries) < int(j.checkpoint.Plans) {
		return fmt.Errorf("found %d of the job's %d roster plans", len(entries), j.checkpoint.Plans)
	}
	j.plans, j.plannedRows = map[fitness.SchoolID]*schoolPlan{}, map[int]plannedRow{}
	for _, entry := range entries {
		plan := &schoolPlan{}
		if err := json.Unmarshal(entry, plan); err != nil {
			return err
		}
		j.plans[plan.School] = plan
		for _, row := range plan.Rows {
			j.plannedRows[row.Position] = row
		}
		if before := j.rosters.bySchool[plan.School]; before != nil && len(plan.Moves) > 0 {
			numbers := map[fitness.StudentID]string{}
			for _, move := range plan.Moves {
				numbers[move.ID] = move.To
			}
			j.rosters.bySchool[plan.School] = before.WithNumbers(numbers)
		}
	}
	return nil
}

// savePlans reads the file's rows, with one school's in memory at a time. The next checkpoint makes the plans final.
func (j *importJob) savePlans(ctx context.Context) error {
	var rows schoolClaims
	position := 0
	for row, err := range j.rows() {
		if err = apperr.First(err, ctx.Err()); err != nil {
			return err
		}
		school := row.School
		if !j.opts.GetAllSchools() {
			school = j.school.ID
		}
		if school != rows.school {
			if err := j.savePlan(ctx, &rows); err != nil {
				return err
			}
			rows = schoolClaims{school: school, firstPosition: position}
		}
		claim := row.Claim()
		if _, isOtherClass := otherClassProblem(row); isOtherClass {
			claim.Unreadable = true
		}
		rows.claims, rows.places = append(rows.claims, claim), append(rows.places, plannedStudent{Sheet: row.Sheet, Line: row.Line})
		position++
	}
	return j.savePlan(ctx, &rows)
}

func (j *importJob) savePlan(ctx context.Context, rows *schoolClaims) error {
	if rows.school == 0 {
		return nil
	}
	plan, err := j.makePlan(ctx, rows.school, rows.claims)
	if err != nil || len(plan.Rows)+len(plan.Moves)+len(plan.Missing)+len(plan.Staying)+plan.PartialClasses+plan.NeedRenumber == 0 {
		return err
	}
	mentions := jobs.NoStudent()
	encode := func(m *roster.Member) plannedStudent {
		mentions = mentions.Student(m.ID)
		return plannedStudent{rosterStudent: encodeRosterStudent(m.Student)}
	}
	stored := schoolPlan{
		School: rows.school, Missing: lists.Map(plan.Missing, encode), Staying: lists.Map(plan.Staying, encode),
		PartialClasses: plan.PartialClasses, NeedRenumber: plan.NeedRenumber,
	}
	for _, move := range plan.Moves {
		student := rows.places[move.Row]
		student.rosterStudent, student.To = encode(move.Member).rosterStudent, move.To
		stored.Moves = append(stored.Moves, student)
	}
	for i := range rows.claims {
		if d, decided := plan.Rows[i]; decided {
			stored.Rows = append(stored.Rows, plannedRow{rows.firstPosition + i, d.Student, d.Grade, d.Class, uint8(d.Sex), d.Problem})
		}
	}
	body, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	entry := jobs.Entry{Name: planList, Number: j.checkpoint.Plans, Body: body, Mentions: mentions}
	j.checkpoint.Plans++
	return j.run.Save(ctx, jobs.Update{Entries: []jobs.Entry{entry}})
}

// applyTo changes a row as the plan decided.
func (p plannedRow) applyTo(row *intake.Row) {
	if p.Student != 0 {
		result := roster.Result{Outcome: roster.ByNumber, Student: &roster.Student{ID: p.Student}, SameIdentity: true}
		row.Roster = &intake.RosterMatch{Result: result, Given: row.Claim().Query}
	}
	if p.Grade != 0 {
		row.Grade, row.Class, row.Sex = p.Grade, p.Class, cmp.Or(fitness.Sex(p.Sex), row.Sex)
	}
	if p.Problem != "" {
		row.AddPlanProblem(p.Problem)
	}
}
