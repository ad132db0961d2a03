package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"sync"
)

const profileSeconds = 3

// profile starts a CPU profile of the server if -profiles is set. The returned function waits for the profile to
// finish.
func (b *bench) profile(ctx context.Context, d *deployment, name string) (wait func()) {
	var recording sync.WaitGroup
	if b.profiles != "" {
		recording.Go(func() {
			if err := d.saveProfile(ctx, filepath.Join(b.profiles, name+".pprof")); err != nil {
				log.Println("no profile:", err)
			}
		})
	}
	return recording.Wait
}

func (d *deployment) saveProfile(ctx context.Context, path string) error {
	address := fmt.Sprintf("http://%s/debug/pprof/profile?seconds=%d", d.Config.HTTP, profileSeconds)
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+d.Config.AdminToken)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	profile, err := io.ReadAll(resp.Body)
	if err != nil {
		return err
	}
	return os.WriteFile(path, profile, 0o600)
}
