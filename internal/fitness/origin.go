package fitness

import "context"

// JobRef identifies a job for ever. A job's id alone does not: it can recur after the catalog is restored.
type JobRef struct {
	ID int64
	// Created is the job's creation time in microseconds. It is 0 in history that format 1 wrote.
	Created int64
}

// Origin says who is making changes, and through which job. It travels in the context, so that the store
// records it with every change, whichever service makes the change.
type Origin struct {
	Actor string
	// Reason is in the actor's words, and may be empty.
	Reason string
	Job    JobRef
}

type originKey struct{}

// WithOrigin returns a context whose changes are recorded under origin. The server sets it for each call,
// and the queue for each job.
func WithOrigin(ctx context.Context, origin Origin) context.Context {
	return context.WithValue(ctx, originKey{}, origin)
}

// WithReason returns a context whose origin has that reason.
func WithReason(ctx context.Context, reason string) context.Context {
	origin := OriginOf(ctx)
	origin.Reason = reason
	return WithOrigin(ctx, origin)
}

// OriginOf returns a context's origin. Work that no call or job started is recorded as "system".
func OriginOf(ctx context.Context) Origin {
	if origin, ok := ctx.Value(originKey{}).(Origin); ok {
		return origin
	}
	return Origin{Actor: "system"}
}
