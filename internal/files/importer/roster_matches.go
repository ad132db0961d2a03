package importer

import (
	"context"
	"strconv"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

const (
	matchedByNumber = pb.ImportChangeKind_IMPORT_CHANGE_KIND_MATCHED_BY_NUMBER
	matchedByName   = pb.ImportChangeKind_IMPORT_CHANGE_KIND_MATCHED_BY_NAME
	matchedByPick   = pb.ImportChangeKind_IMPORT_CHANGE_KIND_MATCHED_BY_PICK
)

// findStudents sets each row's student. A row that the roster has identified goes to that student by id, so that it cannot
// add or rename anyone. Any other row is matched by its numbers.
func (u *schoolUpload) findStudents(ctx context.Context, rows []matchedRow) error {
	identities := make([]fitness.Identity, 0, len(rows))
	var ids []fitness.StudentID
	for i := range rows {
		if row := &rows[i]; row.identifiedByRoster() {
			ids = append(ids, row.roster.Student.ID)
		} else {
			identities = append(identities, row.Identity)
		}
	}
	var byNumber []*students.Match
	byID, err := u.matcher.MatchByID(ctx, ids)
	if err == nil {
		byNumber, err = u.matcher.Match(ctx, identities)
	}
	if err != nil {
		return err
	}
	for i := range rows {
		if row := &rows[i]; row.identifiedByRoster() {
			row.student, byID = byID[0], byID[1:]
		} else {
			row.student, byNumber = byNumber[0], byNumber[1:]
		}
	}
	return nil
}

func (r *matchedRow) identifiedByRoster() bool { return r.roster != nil && r.roster.SameIdentity }

// recordMatch counts and lists how the roster completed an accepted row.
func (j *importJob) recordMatch(ctx context.Context, row *intake.Row, student fitness.StudentID) error {
	match := row.Roster
	kind, by := matchedByName, ""
	switch match.Outcome {
	case roster.ByNumber:
		kind = matchedByNumber
	case roster.ByPick:
		kind = matchedByPick
	case roster.ByClassAndName:
		by = "class_and_name"
	default:
		by = "name"
	}
	earlier := match.Student.Earlier
	if earlier != 0 {
		j.details.RowsFromEarlierRoster++
	}
	line := j.addChange(kind, row, student)
	if line == nil {
		return nil
	}
	line.Params = map[string]string{"grade": strconv.Itoa(int(row.Grade)), "class": row.Class, "sex": row.Sex.String()}
	if by != "" {
		line.Params["by"] = by
	}
	if earlier == 0 {
		return nil
	}
	campaign, _, err := j.ledger.Campaign(ctx, earlier)
	line.Params["campaign_id"], line.Params["campaign_name"] = strconv.Itoa(int(earlier)), campaign.Name
	if apperr.IsKind(err, apperr.NotFound) { // it was deleted after the roster was read
		return nil
	}
	return err
}

// rowProblemProto is problemProto for a problem of a row. It adds the row's student and the candidates.
func rowProblemProto(row *intake.Row, p intake.Problem) *pb.ImportProblem {
	problem := problemProto(p)
	problem.StudentName, problem.StudentNumber = row.Name, row.Number()
	for _, s := range p.Candidates {
		problem.Candidates = append(problem.Candidates, &pb.ImportCandidate{
			StudentId: int32(s.ID), NationalNo: s.NationalNo, LocalNo: s.LocalNo,
			Grade: int32(s.Grade), ClassName: s.Class, Sex: pb.Sex(s.Sex), Pick: formatPick(rowPlace{p.SheetPosition, p.Row}, s.ID),
		})
	}
	return problem
}
