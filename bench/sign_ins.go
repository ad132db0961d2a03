package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/client"
)

const benchPassword = "correct horse battery"

func loginOf(i int) string { return fmt.Sprint("person", i) }

// signIns measures people who sign in at the same moment from one address, and another caller's latency meanwhile.
func (b *bench) signIns(ctx context.Context) error {
	const limit = 400
	people := b.size(200)
	return withDeployment(ctx, b.mysql, func(d *deployment) error {
		if err := d.addPeople(ctx, people); err != nil {
			return err
		}
		// The restart resets the peak, which hashing the new passwords has raised.
		if err := errors.Join(d.Terminate(), d.Restart(ctx)); err != nil {
			return err
		}
		quietUntil := time.Now().Add(time.Second)
		quiet, err := d.latencies(ctx, func() bool { return time.Now().After(quietUntil) })
		if err != nil {
			return err
		}
		start := time.Now()
		var group errgroup.Group
		for i := range people {
			group.Go(func() error { return d.signIn(ctx, loginOf(i)) })
		}
		finished := make(chan error, 1)
		go func() { finished <- group.Wait() }()
		busy, err := d.latencies(ctx, func() bool { return len(finished) > 0 })
		if err := errors.Join(err, <-finished); err != nil {
			return err
		}
		took := time.Since(start)
		peak, _, err := d.readProcessStats(ctx, peakResidentMemory)
		if err != nil {
			return err
		}
		verdict := fmt.Sprintf("target: under %d MB", limit)
		if peak >= limit {
			verdict += ", **missed**"
		}
		b.table.figure(fmt.Sprintf("%d sign-ins at once", people),
			"All succeed in %s s, with a peak of %s MB (%s). Another call takes %s ms meanwhile, %s ms at the 99th percentile and %s ms at most; before, %s ms.",
			formatNumber(took.Seconds()), formatNumber(peak), verdict,
			formatNumber(busy.median()), formatNumber(busy.quantile(0.99)), formatNumber(slices.Max(busy)), formatNumber(quiet.median()))
		return nil
	})
}

func (d *deployment) addPeople(ctx context.Context, count int) error {
	users := pb.NewUserServiceClient(d.Admin)
	for i := range count {
		invitation, err := users.CreateInvitation(ctx, &pb.CreateInvitationRequest{Login: loginOf(i), Grant: &pb.Grant{Role: pb.Role_ROLE_ANALYST}})
		if err == nil {
			_, err = users.AcceptInvitation(ctx, &pb.AcceptInvitationRequest{Code: invitation.GetCode(), Password: benchPassword})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// signIn signs in over a connection of its own, and checks whose session it got.
func (d *deployment) signIn(ctx context.Context, login string) error {
	conn, err := client.Dial(client.Options{Server: d.Admin.Target()})
	if err != nil {
		return err
	}
	defer conn.Close()
	session, err := pb.NewSessionServiceClient(conn).CreateSession(ctx, &pb.CreateSessionRequest{Login: login, Password: benchPassword})
	if err != nil {
		return err
	}
	ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+session.GetToken())
	caller, err := pb.NewTokenServiceClient(conn).GetCaller(ctx, &pb.GetCallerRequest{})
	return errors.Join(err, expect("the caller's login", caller.GetUser().GetLogin(), login))
}

// latencies times a call that reads the catalog, in milliseconds, until done returns true.
func (d *deployment) latencies(ctx context.Context, done func() bool) (times sample, err error) {
	err = poll(ctx, func() (bool, error) {
		start := time.Now()
		_, err := pb.NewCampaignServiceClient(d.Admin).ListCampaigns(ctx, &pb.ListCampaignsRequest{}, grpc.WaitForReady(true))
		times = append(times, milliseconds(time.Since(start)))
		return done(), err
	})
	return times, err
}
