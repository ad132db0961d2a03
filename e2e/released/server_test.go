package released_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/operations/cluster"
	"github.com/fitledger/fitledger/internal/operations/monitor"
	"github.com/fitledger/fitledger/internal/testing/proctest"
)

func TestReleasedRoutesOutsideTheProtosAndMetricsRemain(t *testing.T) {
	t.Parallel()
	server := proctest.Start(t, proctest.Config())
	responseBody := func(route string) string {
		method, path, _ := strings.Cut(route, " ")
		request, err := http.NewRequestWithContext(t.Context(), method, "http://"+server.Config.HTTP+path, nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+server.Config.AdminToken)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(body)
	}

	// The web app serves every unknown path, so the test checks each response's body and not its status.
	for route, pattern := range map[string]string{
		"GET /healthz":                   `^ok\n$`,
		"GET /readyz":                    `^ok\n$`,
		"GET /openapi.json":              `"swagger"`,
		"GET /debug/pprof/":              `goroutine`,
		"POST /v1/campaigns/1/imports":   `multipart`,
		"POST /v1/campaigns/1/backfills": `multipart`,
	} {
		assert.Regexp(t, pattern, responseBody(route), route)
	}

	responseBody("GET /v1/me") // the metrics of calls appear with the first call
	// /metrics omits the cluster and reconciliation metrics until they have values, so read those from their
	// collectors.
	metrics := responseBody("GET /metrics") + describe(new(monitor.Monitor)) + describe(new(cluster.Cluster))
	requireReleased(t, "metrics.txt", regexp.MustCompile(`\bfitledger_\w+`).FindAllString(metrics, -1))
}

func describe(collector prometheus.Collector) string {
	descriptions := make(chan *prometheus.Desc)
	go func() {
		defer close(descriptions)
		collector.Describe(descriptions)
	}()
	var text strings.Builder
	for description := range descriptions {
		text.WriteString(description.String())
	}
	return text.String()
}
