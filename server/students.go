package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students/erasure"
	"github.com/fitledger/fitledger/store"
)

type studentService struct {
	pb.UnimplementedStudentServiceServer
	catalog *store.Catalog
	ledger  *ledger.Ledger
	eraser  *erasure.Eraser
}

func (s *studentService) CreateStudent(ctx context.Context, req *pb.CreateStudentRequest) (*pb.Student, error) {
	identity := fitness.Identity{NationalNo: req.GetNationalNo(), LocalNo: req.GetLocalNo(), Name: req.GetName()}
	student, err := s.ledger.CreateStudent(ctx, callerOf(ctx), fitness.SchoolID(req.GetSchoolId()), identity)
	return studentProto(student), err
}

func (s *studentService) GetStudent(ctx context.Context, req *pb.GetStudentRequest) (*pb.Student, error) {
	id, err := auth.FromContext(ctx).StudentID(req.GetStudentId())
	if err != nil {
		return nil, err
	}
	student, err := s.ledger.Student(ctx, callerOf(ctx), id)
	return studentProto(student), err
}

func (s *studentService) ListStudents(ctx context.Context, req *pb.ListStudentsRequest) (*pb.ListStudentsResponse, error) {
	school, err := auth.FromContext(ctx).SchoolFilter(fitness.SchoolID(req.GetSchoolId()))
	like := fitness.Student{School: school, Identity: fitness.Identity{NationalNo: req.GetNationalNo(), LocalNo: req.GetLocalNo()}}
	if err == nil && like.Number() != "" {
		like.Identity, err = like.Normalized()
	}
	if err != nil {
		return nil, err
	}
	if like.LocalNo != "" && school == 0 {
		return nil, apperr.InvalidField("school_id", "is required with local_no")
	}
	students, next, err := page(req, studentsQuery(auth.FromContext(ctx), like),
		func(after fitness.StudentID, limit int) ([]fitness.Student, error) {
			return s.catalog.Students(ctx, like, after, limit)
		},
		func(student *fitness.Student) fitness.StudentID { return student.ID })
	return &pb.ListStudentsResponse{Students: lists.Map(students, studentProto), NextPageToken: next}, err
}

func (s *studentService) UpdateStudent(ctx context.Context, req *pb.UpdateStudentRequest) (*pb.Student, error) {
	student, err := s.ledger.ChangeStudent(ctx, callerOf(ctx), fitness.StudentID(req.GetStudentId()), ledger.StudentChange{
		NationalNo: optional(req.NationalNo), LocalNo: optional(req.LocalNo), Name: optional(req.Name),
		School: optional((*fitness.SchoolID)(req.SchoolId)),
	})
	return studentProto(student), err
}

func (s *studentService) EraseStudent(ctx context.Context, req *pb.EraseStudentRequest) (*pb.Job, error) {
	return jobAnswer(s.eraser.Submit(ctx, callerOf(ctx).Actor, fitness.StudentID(req.GetStudentId())))
}

func studentProto(s fitness.Student) *pb.Student {
	return &pb.Student{Id: int32(s.ID), NationalNo: s.NationalNo, LocalNo: s.LocalNo, Name: s.Name, SchoolId: int32(s.School)}
}
