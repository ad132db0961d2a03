package config

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestThePublicURLIsASitesRoot(t *testing.T) {
	t.Parallel()
	for address, valid := range map[string]bool{
		"https://fit.example": true, "http://10.0.0.1:8080/": true,
		"fit.example": false, "ftp://fit.example": false, "https://": false, "https://me@fit.example": false,
		"https://fit.example/app": false, "https://fit.example?a": false, "https://fit.example/#": false,
	} {
		require.Equal(t, valid, isSiteAddress(address), address)
	}
}
