package server_test

import (
	"regexp"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/server"
)

// An accessCaller is one kind of grant that TestAccess makes every call with.
type accessCaller struct {
	name string
	spec auth.TokenSpec
	// elsewhere has the caller's other grants, none of which is for the northern school.
	elsewhere []scope.Grant
	// boundaries are the ways in which data can be outside the caller's scope.
	boundaries []boundary
	// refused are the RPCs that the role allows, but that are about more than this caller's scope.
	refused []protoreflect.Name
	// ownJobsOnly is set if the caller cannot see the jobs that others ran for their school.
	ownJobsOnly bool

	token  string
	client rpcClient
}

// holdsElsewhere reports whether another of the caller's grants has a role that allows the RPC.
func (c accessCaller) holdsElsewhere(rpc rpcMethod) bool {
	return slices.ContainsFunc(c.elsewhere, func(g scope.Grant) bool { return server.Allows(rpc.path(), g.Role) })
}

// boundariesFor returns the boundaries that hold for an RPC. An analyst of the south may read its schools and reports.
func (c accessCaller) boundariesFor(rpc rpcMethod) []boundary {
	readsSouth := slices.ContainsFunc(c.elsewhere, func(g scope.Grant) bool {
		return southern.MatchString(g.Region) && server.Allows(rpc.path(), g.Role)
	})
	return slices.DeleteFunc(slices.Clone(c.boundaries), func(b boundary) bool { return readsSouth && b.secret == southern })
}

// A boundary separates a caller's scope from some data outside it.
type boundary struct {
	// fields matches the requests that can name data on the other side.
	fields *regexp.Regexp
	// secret matches text that occurs only on the other side.
	secret *regexp.Regexp
	// cross returns the values of a request for the other side.
	cross func(outsideStudents) testStudent
}

// outsideStudents has a student beyond each boundary. former is a northern student, in their year at the southern school.
type outsideStudents struct{ otherClass, otherSchool, former testStudent }

var (
	southern = regexp.MustCompile(`(?i)south`)

	otherRegion = boundary{regexp.MustCompile(`\$(region|district|school_id)\b`), southern, func(s outsideStudents) testStudent { return s.otherSchool }}
	otherSchool = boundary{
		regexp.MustCompile(`\$(school_id|school_code|student_id|data_id|\w*job_id|link_id|user_id|invitation_id|transfer_in|transfer_out)\b`), southern, otherRegion.cross,
	}
	jobFields     = regexp.MustCompile(`\$\w*job_id\b`)
	studentFields = regexp.MustCompile(`": "?\$(student_id|data_id)\b`)
	otherStudent  = boundary{studentFields, regexp.MustCompile(southernName), otherRegion.cross}
	otherClass    = boundary{studentFields, regexp.MustCompile(neighbourName), func(s outsideStudents) testStudent { return s.otherClass }}
	// formerSchool is crossed by asking for a northern student's scorecard from their year at the southern school.
	formerSchool = boundary{
		regexp.MustCompile(`\$data_id\b|\$campaign_id, "student_id"`), regexp.MustCompile(formerClass),
		func(s outsideStudents) testStudent { return s.former },
	}
)

// wholeSchoolRPCs are refused to a teacher of some classes.
var wholeSchoolRPCs = []protoreflect.Name{
	"PreviewStudentMerge", "MergeStudent", "ListDuplicateStudents", "DeleteColumnMapping",
	"RequestTransfers", "ListTransfers", "ConfirmTransfers", "DeclineTransfers", "CancelTransfers",
	"SubmitSchool", "WithdrawSubmission", "ListSubmissionSteps", "ListSubmissions",
}

// ownAccountRPCs are about the caller's own account. They name no data, and an empty request must fail.
var ownAccountRPCs = []protoreflect.Name{"DeleteSession", "ChangePassword", "UpdateCurrentUser"}

// sessionRPCs are open to everyone for their own sessions. For another person's, they take someone who may disable that person.
var sessionRPCs = []protoreflect.Name{"ListSessions", "EndSessions"}

// accessCallers returns the callers other than the admin. Each has the student s in their scope. eastern is in a third region.
func accessCallers(s, eastern testStudent) []accessCaller {
	school, region := s.school.ID, s.school.Region
	staff, family := []boundary{otherSchool, formerSchool}, []boundary{otherStudent, otherClass}
	return []accessCaller{
		{name: "officer", spec: auth.TokenSpec{Role: scope.Officer, Region: region}, boundaries: append(slices.Clip(staff), otherRegion)},
		{name: "school-admin", spec: auth.TokenSpec{Role: scope.SchoolAdmin, School: school}, boundaries: staff},
		{name: "teacher", spec: auth.TokenSpec{Role: scope.Teacher, School: school}, boundaries: staff},
		{
			name: "class teacher", spec: auth.TokenSpec{Role: scope.Teacher, School: school, Classes: ownClasses},
			boundaries: append(slices.Clip(staff), otherClass), refused: wholeSchoolRPCs, ownJobsOnly: true,
		},
		{
			// The officer's permissions must reach neither the teacher's school nor the analyst's region.
			name: "person with several grants", spec: auth.TokenSpec{Role: scope.Teacher, School: school, Classes: ownClasses},
			elsewhere: []scope.Grant{
				{Role: scope.Officer, Region: eastern.school.Region},
				{Role: scope.Analyst, Region: southernRegion},
				{Role: scope.Guardian, Student: eastern.student},
			},
			boundaries: append(slices.Clip(staff), otherClass), refused: wholeSchoolRPCs, ownJobsOnly: true,
		},
		{name: "analyst", spec: auth.TokenSpec{Role: scope.Analyst, Region: region}, boundaries: []boundary{otherRegion}},
		{name: "guardian", spec: auth.TokenSpec{Role: scope.Guardian, Student: s.student}, boundaries: family},
		{name: "student", spec: auth.TokenSpec{Role: scope.Student, Student: s.student}, boundaries: family},
		{
			name: "student of one school", spec: auth.TokenSpec{Role: scope.Student, Student: s.student, School: school},
			boundaries: append(slices.Clip(family), formerSchool),
		},
		{
			name: "guardian in one region", spec: auth.TokenSpec{Role: scope.Guardian, Student: s.student, Region: region},
			boundaries: append(slices.Clip(family), formerSchool),
		},
	}
}

// ownClasses are the class teacher's: the inside students' class in each year.
var ownClasses = []scope.Class{{Grade: 7, Name: "1"}, {Grade: 8, Name: "1"}, {Grade: 9, Name: "1"}}
