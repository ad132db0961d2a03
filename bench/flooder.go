package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// flooder makes REST requests with one teacher's token, and repeats each as soon as it ends or a second after it is refused.
type flooder struct {
	*deployment
	campaign, school int32
	token            string

	mu sync.Mutex
	// outcomes counts each load's requests by their HTTP status.
	outcomes map[string]map[string]int
}

// A floodLoad is many connections that each send a request's head and the start of its body, and read no more than the reply's head.
type floodLoad struct {
	name        string
	connections int
	head        func() string
	bodyBytes   int64
	// readsReply is true for a load that reads its reply, and then asks again at once.
	readsReply bool
}

func (d *deployment) newFlooder(ctx context.Context, c *campaign, r roster) (*flooder, error) {
	school, token, err := d.teacherOf(ctx, r)
	return &flooder{deployment: d, campaign: c.id, school: school, token: token, outcomes: map[string]map[string]int{}}, err
}

func (f *flooder) get(format string, args ...any) string {
	return fmt.Sprintf("GET %s HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\n\r\n", fmt.Sprintf(format, args...), f.token)
}

func (f *flooder) upload() string {
	return fmt.Sprintf("POST /v1/campaigns/%d/imports HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: %d\r\n\r\n"+
		"--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n", f.campaign, f.token, 256<<20)
}

// run starts the watch streams after a delay, because they would leave the token no stream for the costlier loads.
func (f *flooder) run(ctx context.Context, watchDelay time.Duration) error {
	var connections sync.WaitGroup
	defer connections.Wait()
	start := func(l floodLoad) {
		for range l.connections {
			connections.Go(func() { f.repeat(ctx, l) })
		}
	}
	start(floodLoad{name: "unfinished uploads of 255 MiB", connections: 4, head: f.upload, bodyBytes: 255 << 20})
	start(floodLoad{name: "stalled uploads", connections: 100, head: f.upload, bodyBytes: 300 << 10})
	start(floodLoad{name: "unread exports", connections: 400, head: func() string {
		return f.get("/v1/campaigns/%d/export?school_id=%d&format=EXPORT_FORMAT_XLSX", f.campaign, f.school)
	}})
	start(floodLoad{name: "bodies without a token", connections: 300, bodyBytes: 4_000_000, head: func() string {
		return "POST /v1/schools HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\nContent-Length: 4100000\r\n\r\n"
	}})
	start(floodLoad{name: "reports", connections: 150, readsReply: true, head: func() string {
		return f.get("/v1/campaigns/%d/report?group_by=REPORT_DIMENSION_CLASS&group_by=REPORT_DIMENSION_ITEM&include_distribution=true", f.campaign)
	}})
	start(floodLoad{name: "full pages", connections: 100, readsReply: true, head: func() string {
		return f.get("/v1/campaigns/%d/scorecards?page_size=1000", f.campaign)
	}})
	if err := wait.Sleep(ctx, watchDelay); err != nil {
		return err
	}
	jobs, err := pb.NewJobServiceClient(f.Admin).ListJobs(ctx, &pb.ListJobsRequest{SchoolId: f.school, PageSize: 1})
	if err != nil {
		return err
	}
	upload := jobs.GetJobs()[0]
	start(floodLoad{name: "watch streams", connections: 1000, head: func() string { return f.get("/v1/jobs/%d:watch", upload.GetId()) }})
	return expect("the stage of the watched job", upload.GetProgress().GetStage(), "receiving")
}

func (f *flooder) repeat(ctx context.Context, l floodLoad) {
	for ctx.Err() == nil {
		outcome := f.send(ctx, l)
		f.mu.Lock()
		if f.outcomes[l.name] == nil {
			f.outcomes[l.name] = map[string]int{}
		}
		f.outcomes[l.name][outcome]++
		f.mu.Unlock()
		if !l.readsReply {
			_ = wait.Sleep(ctx, time.Second) // the loop ends with ctx
		}
	}
}

// send makes one request. If the server starts a reply that the load does not read, send returns only when ctx ends.
func (f *flooder) send(ctx context.Context, l floodLoad) (outcome string) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", f.Config.HTTP)
	if err != nil {
		return "not connected"
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_ = conn.(*net.TCPConn).SetReadBuffer(64 << 10) // so that the kernel cannot take a whole export off the server's hands
	go func() {
		// The server may refuse the request, and close the connection, at any point.
		_, _ = io.Copy(conn, io.MultiReader(strings.NewReader(l.head()), io.LimitReader(spaces{}, l.bodyBytes)))
	}()
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // closing it would read it
	switch {
	case err != nil && ctx.Err() != nil:
		return "unanswered"
	case err != nil:
		return "cut off"
	case l.readsReply:
		_, _ = io.Copy(io.Discard, reply.Body)
	case reply.StatusCode == http.StatusOK:
		<-ctx.Done()
	}
	return fmt.Sprint("status ", reply.StatusCode)
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

func (f *flooder) describe() string {
	var loads []string
	for _, name := range slices.Sorted(maps.Keys(f.outcomes)) {
		var counts []string
		for _, outcome := range slices.Sorted(maps.Keys(f.outcomes[name])) {
			counts = append(counts, fmt.Sprintf("%d %s", f.outcomes[name][outcome], outcome))
		}
		loads = append(loads, name+": "+strings.Join(counts, ", "))
	}
	return strings.Join(loads, "; ")
}
