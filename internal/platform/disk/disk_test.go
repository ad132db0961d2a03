package disk

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestSpaceOf(t *testing.T) {
	space, err := SpaceOf(t.TempDir())
	require.NoError(t, err)
	require.Positive(t, space.Free)
	require.GreaterOrEqual(t, space.Total, space.Free)

	_, err = SpaceOf(filepath.Join(t.TempDir(), "missing"))
	require.ErrorIs(t, err, fs.ErrNotExist)
}

func TestOnlyLackOfSpaceIsTranslated(t *testing.T) {
	require.Equal(t, ReasonFull, apperr.ReasonOf(TranslateFull(&fs.PathError{Op: "write", Err: fullErrors[0]})))
	require.Equal(t, fs.ErrPermission, TranslateFull(fs.ErrPermission))
	require.NoError(t, TranslateFull(nil))
}
