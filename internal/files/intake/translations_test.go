package intake

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryProblemHasATranslation(t *testing.T) {
	for code, message := range messages {
		if message.EN != "{detail}" { // package localize translates the reader's refusals
			assert.NotEmpty(t, Translations()[message.EN], code)
		}
	}
}
