package server

import (
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

var roleProtos = map[scope.Role]pb.Role{
	scope.Admin:       pb.Role_ROLE_ADMIN,
	scope.Officer:     pb.Role_ROLE_OFFICER,
	scope.SchoolAdmin: pb.Role_ROLE_SCHOOL_ADMIN,
	scope.Teacher:     pb.Role_ROLE_TEACHER,
	scope.Analyst:     pb.Role_ROLE_ANALYST,
	scope.Guardian:    pb.Role_ROLE_GUARDIAN,
	scope.Student:     pb.Role_ROLE_STUDENT,
}

func roleOf(field pb.Role) scope.Role {
	for role, proto := range roleProtos {
		if proto == field {
			return role
		}
	}
	return ""
}

func grantProto(g scope.Grant) *pb.Grant {
	return &pb.Grant{
		Role: roleProtos[g.Role], Region: g.Region, SchoolId: int32(g.School), StudentId: int32(g.Student),
		Classes: lists.Map(g.Classes, func(c scope.Class) *pb.GrantedClass { return &pb.GrantedClass{Grade: int32(c.Grade), Name: c.Name} }),
	}
}

func grantOf(g *pb.Grant) scope.Grant {
	return scope.Grant{
		Role: roleOf(g.GetRole()), Region: g.GetRegion(), School: fitness.SchoolID(g.GetSchoolId()), Student: fitness.StudentID(g.GetStudentId()),
		Classes: lists.Map(g.GetClasses(), grantedClassOf),
	}
}
