package auth

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATokenIsFoundInPastedText(t *testing.T) {
	t.Parallel()
	token := newSecret()
	link := "https://fit.example/#token=" + token
	for _, pasted := range []string{token, " " + token + ".\n", "「" + token + "」。", link, link + ").", "<" + link + ">", "请打开（" + link + "），查看成绩", link + "%E3%80%82"} {
		require.Equal(t, token, TokenFromPaste(pasted), pasted)
	}
	require.Equal(t, "a-1.b_2.c", TokenFromPaste("https://fit.example/#token=a-1.b_2.c."))
	for _, configured := range []string{"", "(secret!)", "a#token=b", token + "-2"} {
		require.Equal(t, configured, TokenFromPaste(configured))
	}
}
