package jobs

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestARequestIDMakesOneJob(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := newServer(t, openCatalog(t, engine), Options{})
		submit := func(creator, details string, input io.Reader) (Job, error) {
			return s.Submit(t.Context(), Spec{Kind: "upload", Creator: creator, RequestID: "r", Details: wrapperspb.String(details), Input: input})
		}
		_, err := submit("ann", "options", iotest.ErrReader(errors.New("broken")))
		require.ErrorContains(t, err, "broken")

		var group errgroup.Group
		jobs := make([]Job, 4)
		for i := range jobs {
			group.Go(func() (err error) {
				jobs[i], err = submit("ann", "options", strings.NewReader("file"))
				return err
			})
		}
		require.NoError(t, group.Wait())
		for _, job := range jobs {
			assert.Equal(t, jobs[0].ID, job.ID)
		}
		_, err = submit("ann", "options", strings.NewReader("another file"))
		assert.Equal(t, "REQUEST_ID_REUSED", apperr.ReasonOf(err))
		_, err = submit("ann", "other options", strings.NewReader("file"))
		assert.Equal(t, "REQUEST_ID_REUSED", apperr.ReasonOf(err))

		withoutInput, err := submit("bob", "options", nil)
		require.NoError(t, err)
		again, err := submit("bob", "options", nil)
		require.NoError(t, err)
		assert.Equal(t, withoutInput.ID, again.ID)

		open, err := s.catalog.OpenJobs(t.Context())
		require.NoError(t, err)
		assert.Len(t, open, 2)
	})
}

func TestStoredRequestHashes(t *testing.T) {
	req, err := newRequest(Spec{Kind: "import", Creator: "ann", RequestID: "r", Campaign: 3, Details: wrapperspb.String("a")})
	require.NoError(t, err)
	assert.Equal(t, "18c68850d5570b2d6ea27d8196640538864f8d8d5c9819c4c67af12a9e6976a9", req.key())
	assert.Equal(t, "8034b0461e8af98dd53e778071caff1722f0e2f6faad8b4b953c85e9bf91a2d7", req.contentHash())
}

func TestARequestKeyFollowsAnAccountAndNotItsName(t *testing.T) {
	key := func(creator, id string) string {
		return (&request{Spec: Spec{Kind: "import", Creator: creator, CreatorID: id, RequestID: "r"}}).key()
	}
	assert.Equal(t, hashOf(`"user:1" "import" "r"`), key("Ann (ann)", "user:1"))
	assert.NotEqual(t, key("Ann (ann)", "user:1"), key("Ann (ann)", "user:2"))
	assert.Equal(t, key("ann", ""), key("ann", "token:1"))
}
