package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/files/people"
)

func (r *runner) userImport() *cobra.Command {
	var req pb.ImportInvitationsRequest
	cmd := &cobra.Command{Use: "import FILE", Short: "Invite the people in a spreadsheet, and write their links", Args: cobra.ExactArgs(1)}
	flags := cmd.Flags()
	role := flags.String("role", "", "the role of rows that name none")
	school := flags.String("school", "", "the code of the school of rows that name none")
	output := flags.StringP("output", "o", "", "the .xlsx or .csv file for the links (default CSV on standard output)")
	flags.StringVar(&req.Language, "language", "en", "the language of the file of links: en or zh")
	flags.BoolVar(&req.DryRun, "dry-run", false, "show what each row would get, and invite nobody")
	flags.BoolVar(&req.Reissue, "reissue", false, "also make new links for the people who have an open invitation")
	links := r.addLinkFlags(cmd, accounts.DefaultLifetime)
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) (err error) {
		if req.Role, req.SchoolId, err = roleAndSchool(ctx, conn, *role, *school); err != nil {
			return err
		}
		if req.Content, err = readStart(args[0], people.MaxFileBytes+1); err != nil {
			return err
		}
		if err := links.findBaseURL(ctx, conn); err != nil {
			return err
		}
		req.Ttl, req.BaseUrl, req.LinksFormat = links.ttl(), links.url, "csv"
		if strings.EqualFold(filepath.Ext(*output), ".xlsx") {
			req.LinksFormat = "xlsx"
		}
		// The output is opened first, because links that cannot be written are lost. An earlier file of links is kept if
		// there are no new ones.
		errNoLinks := errors.New("no links")
		var result *pb.ImportInvitationsResponse
		err = r.writeOutput(*output, func(w io.Writer) (err error) {
			if result, err = pb.NewUserServiceClient(conn).ImportInvitations(ctx, &req); err != nil {
				return err
			}
			if len(result.GetLinksFile()) == 0 {
				return errNoLinks
			}
			_, err = w.Write(result.GetLinksFile())
			return err
		})
		if err != nil && !errors.Is(err, errNoLinks) {
			return err
		}
		return links.printRows(result, req.GetDryRun())
	})
}

// readStart returns up to limit bytes of a file.
func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// printRows reports the rows that were left out, and after a dry run prints the others. It fails if a row has a problem.
func (f *linkFlags) printRows(result *pb.ImportInvitationsResponse, dryRun bool) error {
	table := f.table("ROW", "LOGIN", "NAME", "ROLE", "SCOPE")
	for _, row := range result.GetRows() {
		place, i := strings.TrimSpace(fmt.Sprintf("%s row %d", row.GetSheet(), row.GetRow())), row.GetInvitation()
		if row.GetReason() != "" {
			f.printNotice("%s (%q): %s", place, i.GetLogin(), row.GetMessage())
			continue
		}
		f.warnOfUnknownClasses(i.GetLogin(), i.GetUnknownClasses())
		table.row(place, i.GetLogin(), i.GetName(), grantRole(i.GetGrant()), grantLimits(i.GetGrant()))
	}
	verb := "Invited"
	if dryRun {
		verb = "Would invite"
		if err := table.flush(nil); err != nil {
			return err
		}
	}
	f.warnOfGuess()
	f.printNotice("%s %d, skipped %d.", verb, result.GetInvitedCount(), result.GetSkippedCount())
	if result.GetProblemCount() > 0 {
		return fmt.Errorf("rows with a problem: %d; correct them and import the file again", result.GetProblemCount())
	}
	return nil
}
