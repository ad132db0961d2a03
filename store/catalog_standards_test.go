package store

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// loadStandard loads cn-2014 with further items, each given as "code unit".
func loadStandard(t *testing.T, c *Catalog, name string, version int, items ...string) (*fitness.Standard, error) {
	t.Helper()
	definition := fmt.Appendf(nil, "name: %s\nversion: %d\nextends: cn-2014@1\nitems:\n", name, version)
	for _, item := range items {
		code, unit, _ := strings.Cut(item, " ")
		definition = fmt.Appendf(definition, "  - {code: %s, unit: %s, max: 2}\n", code, unit)
	}
	std, err := fitness.ParseStandard(definition)
	require.NoError(t, err)
	return c.AddStandard(t.Context(), std)
}

// removeVision leaves the catalog as a release without cn-2014-vision made it.
func removeVision(t *testing.T, c *Catalog) {
	t.Helper()
	require.NoError(t, c.write().run(t.Context(), "DELETE FROM standards WHERE name = ?", "cn-2014-vision"))
	require.NoError(t, c.write().run(t.Context(), "DELETE FROM items WHERE unit = ?", ""))
	c.standards.Clear()
}

func TestVisionStandardTakesNothingFromUsers(t *testing.T) {
	onEveryCatalog(t, func(t *testing.T, c *Catalog) {
		removeVision(t, c)
		own, err := loadStandard(t, c, "a-own", 1, "plank s", "acuity_left decimal")
		require.NoError(t, err)
		for range 2 {
			require.NoError(t, c.addBuiltInStandards(t.Context()))
		}

		vision, err := c.Standard(t.Context(), "cn-2014-vision")
		require.NoError(t, err)
		for _, item := range vision.Items {
			assert.Equal(t, item.Code, vision.Item(item.ID).Code, "ids are distinct")
			if other := own.Item(item.ID); other != nil {
				assert.Equal(t, item.Code, other.Code, "an id has one code")
			}
		}
		items, err := c.Items(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "decimal", items[vision.ItemByCode("acuity_left").ID].Unit)

		later, err := loadStandard(t, c, "a-own", 2, "acuity_left decimal", "axis_left code", "waist cm")
		require.NoError(t, err, "a user may still give a vision code a unit of their own")
		assert.Equal(t, own.ItemByCode("acuity_left").ID+1, later.ItemByCode("waist").ID)
		_, err = loadStandard(t, c, "a-own", 3, "axis_left deg")
		assert.ErrorContains(t, err, "means something else")
	})
}

func TestVisionStandardYieldsItsName(t *testing.T) {
	onEveryCatalog(t, func(t *testing.T, c *Catalog) {
		removeVision(t, c)
		_, err := loadStandard(t, c, "cn-2014-vision", 1, "eyes code")
		require.NoError(t, err)
		require.NoError(t, c.addBuiltInStandards(t.Context()))
		c.standards.Clear()
		std, err := c.Standard(t.Context(), "cn-2014-vision")
		require.NoError(t, err)
		assert.NotNil(t, std.ItemByCode("eyes"))
	})
}

func TestItemIDsRunOut(t *testing.T) {
	onEveryCatalog(t, func(t *testing.T, c *Catalog) {
		require.NoError(t, c.write().run(t.Context(), "UPDATE sequences SET last_id = 245 WHERE name = ?", "items"))
		_, err := loadStandard(t, c, "own", 1, "last_free cm")
		require.NoError(t, err)
		_, err = loadStandard(t, c, "own", 2, "one_more cm")
		assert.Equal(t, apperr.ReasonLimit, apperr.ReasonOf(err))

		removeVision(t, c)
		_, err = loadStandard(t, c, "own", 2, "one_more cm")
		require.NoError(t, err)
		require.NoError(t, c.addBuiltInStandards(t.Context()), "the server must still start")
		_, err = c.Standard(t.Context(), "cn-2014-vision")
		assert.True(t, apperr.IsKind(err, apperr.NotFound))
	})
}
