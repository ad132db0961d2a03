package fingerprint

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFingerprintHashesTheDocumentedText(t *testing.T) {
	sum := Of("list", Text("class", "1 班"), Int("campaign", 7), Bool("by_item", true))

	assert.Equal(t, OfText("list?by_item=true&campaign=7&class=1+%E7%8F%AD"), sum)
	assert.Equal(t, "86cb8d6766068f59", hex.EncodeToString(sum[:]))
}

func TestAddingAnUnusedFieldKeepsTheFingerprint(t *testing.T) {
	assert.Equal(t, Of("list", Int("campaign", 7)), Of("list", Int("campaign", 7), Int("school", 0), Text("class", ""), Bool("by_item", false)))
}

func TestTextCannotImitateAnotherField(t *testing.T) {
	assert.NotEqual(t, Of("list", Text("class", "1"), Text("search", "x")), Of("list", Text("class", "1&search=x")))
}
