package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fitledger/fitledger/internal/app/config"
)

// readyTimeout is longer than the server's own check may take.
const readyTimeout = 8 * time.Second

func (r *runner) readyCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "ready",
		Short: "Check that the server on this machine is ready for calls",
		Long:  "Check that the server on this machine is ready for calls. It reads /readyz, and needs no token. Use it as a container's health check.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkReady(cmd.Context(), cmp.Or(address, r.Getenv("FITLEDGER_HTTP"), config.Default().HTTP)); err != nil {
				return err
			}
			return r.printResult("ok")
		},
	}
	cmd.Flags().StringVar(&address, "http", "", "the address that the server listens on (default $FITLEDGER_HTTP, then "+config.Default().HTTP+")")
	return cmd
}

// checkReady reads /readyz at a listening address, with TLS if the server has it.
func checkReady(ctx context.Context, address string) error {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return fmt.Errorf("the server's address must be host:port, not %q", address)
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	if err = readReadiness(ctx, "https://"+address); errors.Is(err, http.ErrSchemeMismatch) {
		return readReadiness(ctx, "http://"+address)
	}
	return err
}

func readReadiness(ctx context.Context, origin string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+"/readyz", nil)
	if err != nil {
		return err
	}
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		//nolint:gosec // a certificate names the public address and not the listening one, and no secret is sent
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return nil
	}
	const maxBody = 1 << 10
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxBody)) // the status stands in for a body that breaks off
	return errors.New(cmp.Or(strings.TrimSpace(string(body)), response.Status))
}
