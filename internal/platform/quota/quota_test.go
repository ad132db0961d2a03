package quota

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachKeyHasAShareOfTheTotal(t *testing.T) {
	l := New(3, 5)
	require.NoError(t, l.Acquire("a", 3))
	require.ErrorIs(t, l.Acquire("a", 1), ErrKeyFull)
	require.ErrorIs(t, l.Acquire("b", 3), ErrFull)
	require.NoError(t, l.Acquire("b", 2))
	require.EqualValues(t, 5, l.Used(), "a refusal takes nothing")

	l.Release("a", 3)
	require.NoError(t, l.Acquire("c", 3))
	require.NotContains(t, l.byKey, "a", "an idle key takes no memory")
	require.NoError(t, New(0, 0).Acquire("a", 1<<40))
}
