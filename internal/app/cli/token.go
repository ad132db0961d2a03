package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/files/sheet"
)

const day = 24 * time.Hour

func (r *runner) tokenCommand() *cobra.Command {
	return commandGroup("token", "Issue, list and revoke access tokens",
		r.tokenCreate(), r.tokenCreateClass(), r.tokenList(), r.tokenRevoke())
}

func (r *runner) tokenCreate() *cobra.Command {
	var req pb.CreateTokenRequest
	cmd := &cobra.Command{Use: "create --role ROLE", Short: "Issue a token, and print it; it cannot be shown again"}
	role := cmd.Flags().String("role", "", roleNames)
	school := cmd.Flags().String("school", "", "for a teacher or a school-admin, the code of their school")
	cmd.Flags().StringVar(&req.Region, "region", "", "for an officer or an analyst, the only region that they may see")
	cmd.Flags().Var((*classesFlag)(&req.Classes), "class", "for a teacher, a class that they are limited to, as in 7:1班; repeat it for more")
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "for a student or a guardian, the student's id from \"fitledger student list\"")
	cmd.Flags().StringVar(&req.Name, "name", "", "the name of the token's owner, which is recorded with their changes")
	cmd.Flags().BoolVar(&req.RevokeExisting, "revoke-existing", false, revokeExistingUsage)
	asLink := cmd.Flags().Bool("link", false, "print a sign-in link, which needs the server's public_url")
	lifetime := lifetimeFlag(cmd)
	markRequired(cmd, "role")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		req.Ttl = lifetime()
		if req.Role, err = parseRole(*role); err != nil {
			return err
		}
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		var prefix string
		if *asLink {
			if prefix, err = linkPrefix(ctx, conn); prefix == "" {
				return cmp.Or(err, errors.New("--link needs the key public_url in the server's configuration"))
			}
		}
		token, err := pb.NewTokenServiceClient(conn).CreateToken(ctx, &req)
		if err != nil {
			return err
		}
		if token.GetRegionUnknown() {
			r.printNotice("warning: there is no region %q, so the token sees nothing yet; see `fitledger region list`", token.GetRegion())
		}
		r.warnOfUnknownClasses("the token", token.GetUnknownClasses())
		return r.printResult(prefix + token.GetSecret())
	})
}

func (r *runner) warnOfUnknownClasses(holder string, classes []*pb.GrantedClass) {
	if len(classes) > 0 {
		r.printNotice("warning: no roster of the school has %s, so %s sees nobody there yet; check the spelling", (*classesFlag)(&classes), holder)
	}
}

func (r *runner) tokenCreateClass() *cobra.Command {
	var req pb.CreateClassTokensRequest
	cmd := &cobra.Command{
		Use:   "create-class --campaign ID --school CODE --grade N --class NAME",
		Short: "Issue a token to each student of a class, and print them as CSV",
	}
	campaignFlag(cmd, &req.CampaignId)
	school := cmd.Flags().String("school", "", "the school's code")
	cmd.Flags().Var((*gradeFlag)(&req.Grade), "grade", "the grade: 1-16, or words such as 初二")
	cmd.Flags().StringVar(&req.ClassName, "class", "", `the class's name, or "" for a class with no name`)
	role := cmd.Flags().String("role", "student", "student or guardian")
	cmd.Flags().BoolVar(&req.RevokeExisting, "revoke-existing", false, revokeExistingUsage)
	lifetime := lifetimeFlag(cmd)
	markRequired(cmd, "school", "grade", "class")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		req.Ttl = lifetime()
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		if req.Role, err = parseRole(*role); err != nil {
			return err
		}
		prefix, err := linkPrefix(ctx, conn)
		if err != nil {
			return err
		}
		class, err := pb.NewTokenServiceClient(conn).CreateClassTokens(ctx, &req)
		if err != nil {
			return err
		}
		if req.GetRevokeExisting() {
			r.printNotice("revoked %d earlier links", class.GetRevokedCount())
		}
		if class.GetLeftCount() > 0 {
			r.printNotice("%d students have left the school, and got no link", class.GetLeftCount())
		}
		out := sheet.NewCSVWriter(r.Stdout)
		err = out.WriteHeader("student_no", "name", "token", "token_id", "expires", "link")
		for _, issued := range class.GetTokens() {
			token, link := issued.GetToken(), ""
			if prefix != "" {
				link = prefix + token.GetSecret()
			}
			err = cmp.Or(err, out.WriteRow(
				sheet.TextCell(issued.GetStudentNo()), sheet.TextCell(issued.GetStudentName()), sheet.TextCell(token.GetSecret()),
				sheet.NumberCell(float64(token.GetId())), sheet.TextCell(expiryDate(token)), sheet.TextCell(link)))
		}
		return errors.Join(err, out.Close())
	})
}

func (r *runner) tokenList() *cobra.Command {
	var req pb.ListTokensRequest
	cmd := &cobra.Command{Use: "list", Short: "List tokens, without their secrets"}
	role := cmd.Flags().String("role", "", "only tokens with this role")
	school := cmd.Flags().String("school", "", "only the staff tokens of the school with this code, or its links if only links can match")
	onlyLinks := cmd.Flags().Bool("links", false, "only the links of students and guardians")
	cmd.Flags().StringVar(&req.StudentName, "name", "", "only links of students with this name; within a school, any part of it")
	optionalClassFlags(cmd, &req.CampaignId, &req.Grade, &req.ClassName)
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "only tokens of the student with this id")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.Role, err = parseOptionalRole(*role); err != nil {
			return err
		}
		if *onlyLinks {
			req.Kind = pb.TokenKind_TOKEN_KIND_LINK
		}
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		table := r.table("ID", "ROLE", "SCOPE", "STATE", "EXPIRES", "NAME")
		return table.flush(forEachPage(func(pageToken string) (string, error) {
			req.PageToken = pageToken
			page, err := pb.NewTokenServiceClient(conn).ListTokens(ctx, &req)
			for _, t := range page.GetTokens() {
				role := strings.ReplaceAll(enumName(t.GetRole(), "ROLE_"), "_", "-")
				table.row(t.GetId(), role, tokenScope(t), tokenState(t), expiryDate(t), cmp.Or(t.GetName(), t.GetStudentName()))
			}
			return page.GetNextPageToken(), err
		}))
	})
}

// linkPrefix returns the start of a sign-in link. It is empty if the server has no public address.
func linkPrefix(ctx context.Context, conn *grpc.ClientConn) (string, error) {
	caller, err := pb.NewTokenServiceClient(conn).GetCaller(ctx, &pb.GetCallerRequest{})
	if caller.GetPublicUrl() == "" {
		return "", err
	}
	return caller.GetPublicUrl() + "/#token=", nil
}

const revokeExistingUsage = "also revoke each student's earlier links of this role"

func parseOptionalRole(name string) (pb.Role, error) {
	if name == "" {
		return pb.Role_ROLE_UNSPECIFIED, nil
	}
	return parseRole(name)
}

func lifetimeFlag(cmd *cobra.Command) func() *durationpb.Duration {
	days := cmd.Flags().Uint16("days", uint16(auth.DefaultLifetime/day), "the number of days until the token expires")
	return func() *durationpb.Duration { return durationpb.New(time.Duration(*days) * day) }
}

const roleNames = "admin, officer, school-admin, teacher, analyst, guardian or student"

func parseRole(name string) (pb.Role, error) {
	role := pb.Role(pb.Role_value["ROLE_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))])
	if role == pb.Role_ROLE_UNSPECIFIED {
		return role, fmt.Errorf("--role must be %s, not %q", roleNames, name)
	}
	return role, nil
}

func tokenScope(t *pb.Token) string {
	switch {
	case t.GetStudentId() != 0 && t.GetSchoolId() != 0:
		return fmt.Sprintf("student %d in school %d", t.GetStudentId(), t.GetSchoolId())
	case t.GetStudentId() != 0 && t.GetRegion() != "":
		return fmt.Sprintf("student %d in region %s", t.GetStudentId(), t.GetRegion())
	case len(t.GetClasses()) > 0:
		return fmt.Sprintf("school %d, classes %s", t.GetSchoolId(), (*classesFlag)(&t.Classes))
	case t.GetSchoolId() != 0:
		return fmt.Sprint("school ", t.GetSchoolId())
	case t.GetStudentId() != 0:
		return fmt.Sprint("student ", t.GetStudentId())
	case t.GetRegion() != "":
		return "region " + t.GetRegion()
	}
	return "all"
}

func tokenState(t *pb.Token) string {
	switch {
	case t.GetRevokeTime() != nil:
		return "revoked"
	case time.Now().After(t.GetExpireTime().AsTime()):
		return "expired"
	}
	return "active"
}

func expiryDate(t *pb.Token) string { return t.GetExpireTime().AsTime().Format(time.DateOnly) }
