package scope

import (
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Permission is a kind of action. Permissions combine with |.
type Permission uint8

// The permissions. Each applies only to the data within a scope's limit.
const (
	// ReadCampaigns is reading campaigns and standards, which belong to no school.
	ReadCampaigns Permission = 1 << iota
	// ReadSchools is reading schools' codes, names and regions.
	ReadSchools
	// ReadReports is reading aggregate figures.
	ReadReports
	// ReadRecords is reading one student, with their scorecards and results.
	ReadRecords
	// ListRecords is reading rosters, exports, jobs and the earlier versions of results.
	ListRecords
	// WriteRecords is changing students, scorecards and results, by hand or by upload.
	WriteRecords
	// Administer is everything else: managing schools, campaigns, standards, tokens and the deployment.
	Administer

	allPermissions = Administer<<1 - 1
)

// Role names a set of permissions. Its text is stored with tokens.
type Role string

// The roles.
const (
	Admin   Role = "admin"
	Analyst Role = "analyst" // may be limited to a region
	Teacher Role = "teacher" // is limited to a school
	Student Role = "student" // is limited to one student
)

// permissionsOf is the only place that says what a role may do.
var permissionsOf = map[Role]Permission{
	Admin:   allPermissions,
	Analyst: ReadCampaigns | ReadSchools | ReadReports,
	Teacher: ReadCampaigns | ReadSchools | ReadReports | ReadRecords | ListRecords | WriteRecords,
	Student: ReadCampaigns | ReadRecords,
}

// Has reports whether the role has a permission. No role has the zero Permission.
func (r Role) Has(p Permission) bool { return permissionsOf[r].includes(p) }

func (p Permission) includes(wanted Permission) bool { return wanted != 0 && p&wanted == wanted }

// checkLimit returns an error unless the limit is of the kind that the role takes. A teacher or student without a limit
// would have access to every school.
func (r Role) checkLimit(limit Owner) error {
	switch {
	case permissionsOf[r] == 0:
		return apperr.InvalidField("role", "must be admin, analyst, teacher or student")
	case (r == Teacher) != (limit.School != 0):
		return apperr.InvalidField("school_id", "is required for a teacher, and for no other role")
	case (r == Student) != (limit.Student != 0):
		return apperr.InvalidField("student_id", "is required for a student, and for no other role")
	case r != Analyst && limit.Region != "":
		return apperr.InvalidField("region", "is for an analyst only")
	}
	return nil
}
