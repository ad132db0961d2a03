package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// An import reads the rosters that it needs before it writes any row, and saves them with its job. So what a row matches
// does not depend on the rows before it, and a resumed import and a dry run match every row as the first run does.

// rosterList is the stored name of the list of rosters. Each entry is a rosterPage.
const rosterList = "rosters"

// rosterPage is up to rosterPageSize students of one school. It is a stored format.
type rosterPage struct {
	School fitness.SchoolID `json:"school"`
	// Date is the campaign's date when the roster was read.
	Date     fitness.Date    `json:"date"`
	Students []rosterStudent `json:"students"`
}

// rosterStudent is the stored format of a roster.Student.
type rosterStudent struct {
	ID          fitness.StudentID  `json:"id"`
	NationalNo  string             `json:"national_no,omitempty"`
	LocalNo     string             `json:"local_no,omitempty"`
	Name        string             `json:"name,omitempty"`
	Grade       fitness.Grade      `json:"grade,omitempty"`
	Class       string             `json:"class,omitempty"`
	Sex         uint8              `json:"sex,omitempty"`
	Earlier     fitness.CampaignID `json:"earlier,omitempty"`
	NewStage    bool               `json:"new_stage,omitempty"`
	Removed     bool               `json:"removed,omitempty"`
	OtherSchool bool               `json:"other_school,omitempty"`
}

func encodeRosterStudent(s roster.Student) rosterStudent {
	return rosterStudent{s.ID, s.NationalNo, s.LocalNo, s.Name, s.Grade, s.Class, uint8(s.Sex), s.Earlier, s.NewStage, s.Removed, s.OtherSchool}
}

func (s rosterStudent) decode() roster.Student {
	return roster.Student{
		ID: s.ID, NationalNo: s.NationalNo, LocalNo: s.LocalNo, Name: s.Name, Grade: s.Grade, Class: s.Class, Sex: fitness.Sex(s.Sex),
		Earlier: s.Earlier, NewStage: s.NewStage, Removed: s.Removed, OtherSchool: s.OtherSchool,
	}
}

// schoolRosters implements intake.Roster. It must be loaded before the file's rows are read.
type schoolRosters struct {
	// onlySchool is the school of the rows that name none.
	onlySchool fitness.SchoolID
	bySchool   map[fitness.SchoolID]*roster.Roster
	picks      map[rowPlace]fitness.StudentID
}

var emptyRoster = roster.New(0, nil)

func (r *schoolRosters) Match(row *intake.Row, q roster.Query) roster.Result {
	q.Pick = r.picks[placeOf(row)]
	return cmp.Or(r.bySchool[cmp.Or(row.School, r.onlySchool)], emptyRoster).Match(q)
}

// offerRosters lets the file leave gaps, unless its school has no roster. A file for such a school is refused with
// what it lacks, which helps more than a problem for each row.
func (j *importJob) offerRosters(ctx context.Context, opts *intake.Options) error {
	if !j.checkpoint.SheetsSaved && !j.lacksRoster {
		j.checkpoint.HasRoster = j.opts.GetAllSchools()
		if j.school.ID != 0 {
			first, err := j.catalog.Students(ctx, fitness.Student{School: j.school.ID}, 0, 1)
			if j.checkpoint.HasRoster = len(first) > 0; err != nil {
				return err
			}
		}
	}
	if !j.checkpoint.HasRoster {
		return nil
	}
	picks, err := parsePicks(j.opts.GetPicks())
	j.rosters = &schoolRosters{onlySchool: j.school.ID, bySchool: map[fitness.SchoolID]*roster.Roster{}, picks: picks}
	opts.Roster = j.rosters
	return err
}

// loadRosters indexes the rosters that the file needs, if any. If there are none, it reads the file again without them.
func (j *importJob) loadRosters(ctx context.Context) error {
	if !j.file.NeedsRoster() {
		return nil
	}
	load := j.savedRosterPages
	if j.checkpoint.Rosters == 0 {
		load = j.saveRosterPages
	}
	pages, err := load(ctx)
	if err == nil && pages == nil {
		j.checkpoint.HasRoster, j.lacksRoster = false, true
		return errors.Join(j.file.Close(), j.openFile(ctx))
	}
	var students []roster.Student
	for i, page := range pages {
		if students = append(students, lists.Map(page.Students, rosterStudent.decode)...); i+1 == len(pages) || pages[i+1].School != page.School {
			j.rosters.bySchool[page.School], students = roster.New(page.Date, students), nil
		}
	}
	return err
}

// saveRosterPages reads the rosters, and saves them in rosterList. The next checkpoint makes them final.
func (j *importJob) saveRosterPages(ctx context.Context) (pages []rosterPage, _ error) {
	campaigns, err := j.rosterCampaigns(ctx)
	if err != nil {
		return nil, err
	}
	room := maxRosterStudents
	for _, school := range j.rosterSchools() {
		students, err := j.readRoster(ctx, school, campaigns, room)
		if err != nil {
			return nil, err
		}
		if students = j.ownClasses[school].filter(students); !slices.ContainsFunc(students, func(s roster.Student) bool { return s.Grade != 0 }) {
			continue
		}
		room -= len(students)
		for chunk := range slices.Chunk(students, rosterPageSize) {
			pages = append(pages, rosterPage{school, campaigns[0].Date, lists.Map(chunk, encodeRosterStudent)})
		}
	}
	for i, page := range pages {
		entry := jobs.Entry{Name: rosterList, Number: int64(i)}
		if err := putRosterPage(&entry, page); err != nil {
			return nil, err
		}
		if err := j.run.Save(ctx, jobs.Update{Entries: []jobs.Entry{entry}}); err != nil {
			return nil, err
		}
	}
	j.checkpoint.Rosters = int64(len(pages))
	return pages, nil
}

// rosterSchools returns the schools that the file's rows may go to.
func (j *importJob) rosterSchools() (schools []fitness.SchoolID) {
	if !j.opts.GetAllSchools() {
		return []fitness.SchoolID{j.school.ID}
	}
	for _, school := range j.namedSchools {
		if !school.OutOfScope {
			schools = append(schools, school.ID)
		}
	}
	return schools
}

func (j *importJob) savedRosterPages(ctx context.Context) ([]rosterPage, error) {
	entries, err := j.queue.Entries(ctx, j.run.Job, rosterList, 0, int(j.checkpoint.Rosters))
	pages := make([]rosterPage, len(entries))
	for i, entry := range entries {
		err = apperr.First(err, json.Unmarshal(entry, &pages[i]))
	}
	return pages, err
}

func putRosterPage(entry *jobs.Entry, page rosterPage) (err error) {
	mentions := jobs.NoStudent()
	for _, student := range page.Students {
		mentions = mentions.Student(student.ID)
	}
	entry.Mentions = mentions
	entry.Body, err = json.Marshal(page)
	return err
}
