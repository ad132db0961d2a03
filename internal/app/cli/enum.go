package cli

import (
	"fmt"
	"strings"
)

// enumName turns DESTINATION_CAMPAIGN_VIEW into "campaign_view".
func enumName(value fmt.Stringer, prefix string) string {
	return strings.ToLower(strings.TrimPrefix(value.String(), prefix))
}

// enumWords turns NODE_STATE_CATCHING_UP into "catching up".
func enumWords(value fmt.Stringer, prefix string) string {
	return strings.ReplaceAll(enumName(value, prefix), "_", " ")
}
