package scope

import "slices"

// Permission is a kind of action. Permissions combine with |.
type Permission uint16

// The permissions. Each applies only to the data within a grant's limit.
const (
	// ReadCampaigns is reading campaigns and standards, which belong to no school.
	ReadCampaigns Permission = 1 << iota
	// ReadSchools is reading schools' codes, names and regions.
	ReadSchools
	// ReadReports is reading aggregate figures.
	ReadReports
	// ReadRecords is reading one student, with their scorecards and results.
	ReadRecords
	// ListRecords is reading rosters, exports, jobs, and who changed a result and why.
	ListRecords
	// WriteRecords is changing students, scorecards and results, by hand or by upload.
	WriteRecords
	// ManagePeople is inviting people, changing their accounts, and issuing students' links.
	ManagePeople
	// ManageSchools is adding and renaming schools and the regions within a region.
	ManageSchools
	// ReviewSubmissions is approving and returning what schools have submitted.
	ReviewSubmissions
	// WriteSpotChecks is WriteRecords in a spot check. No role of a school has it, since the school is what is checked.
	WriteSpotChecks
	// Administer is everything else: managing campaigns, standards, staff tokens and the deployment.
	Administer

	allPermissions = Administer<<1 - 1
)

func (p Permission) includes(wanted Permission) bool { return wanted != 0 && p&wanted == wanted }

// Role names a set of permissions. Its text is stored with tokens and accounts.
type Role string

// The roles. Grant.Check says how each is limited.
const (
	Admin       Role = "admin"
	Officer     Role = "officer"
	SchoolAdmin Role = "school-admin"
	Teacher     Role = "teacher"
	Analyst     Role = "analyst"
	Guardian    Role = "guardian"
	Student     Role = "student"
)

// Roles returns every role, from the most powerful down.
func Roles() []Role { return []Role{Admin, Officer, SchoolAdmin, Teacher, Analyst, Guardian, Student} }

const (
	analystPermissions = ReadCampaigns | ReadSchools | ReadReports
	teacherPermissions = analystPermissions | ReadRecords | ListRecords | WriteRecords
)

// permissionsOf is the only place that says what a role may do.
var permissionsOf = map[Role]Permission{
	Admin:       allPermissions,
	Officer:     teacherPermissions | ManagePeople | ManageSchools | ReviewSubmissions | WriteSpotChecks,
	SchoolAdmin: teacherPermissions | ManagePeople,
	Teacher:     teacherPermissions,
	Analyst:     analystPermissions,
	Guardian:    ReadCampaigns | ReadRecords,
	Student:     ReadCampaigns | ReadRecords,
}

// Has reports whether the role has a permission. No role has the zero Permission.
func (r Role) Has(p Permission) bool { return permissionsOf[r].includes(p) }

// rank is lower for a more powerful role.
func (r Role) rank() int { return slices.Index(Roles(), r) }
