package cli

import (
	"os"
	"path/filepath"
)

// localTokenPath returns the file in which a server on the default address leaves its admin token. Only commands of
// the same user can read that file.
func localTokenPath() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "fitledger", "local-token"), err
}

func readLocalToken() string {
	path, err := localTokenPath()
	if err != nil {
		return ""
	}
	token, _ := os.ReadFile(path) // if there is no file, the server's error tells the user to set a token
	return string(token)
}

func writeLocalToken(token string) (remove func(), err error) {
	path, err := localTokenPath()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = os.WriteFile(path, []byte(token), 0o600)
	}
	return func() { _ = os.Remove(path) }, err
}
