package webhooks

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// failingAfter is how long a delivery may fail before a person is told.
const failingAfter = time.Hour

var (
	webhookDisabled = problems.Kind{
		Name: "webhook_disabled", Severity: problems.Fault, Page: "webhooks",
		English:    "The webhook at {host} answered 410 Gone, and gets no events. Enable it again, or remove it.",
		Indonesian: "Webhook di {host} menjawab 410 Gone, dan tidak lagi menerima peristiwa. Aktifkan lagi, atau hapus.",
	}
	webhookFailing = problems.Kind{
		Name: "webhook_failing", Severity: problems.Fault, Page: "webhooks",
		English:    "A delivery to the webhook at {host} has failed for over an hour. Mend the receiver, and send it a test.",
		Indonesian: "Kiriman ke webhook di {host} gagal selama lebih dari satu jam. Perbaiki penerimanya, lalu kirim uji coba.",
	}
)

// problem returns what is wrong with the endpoint, which has no Name if nothing is.
func (e endpoint) problem() (_ problems.Kind, since time.Time) {
	switch {
	case !e.DisabledAt.IsZero():
		return webhookDisabled, e.DisabledAt
	case !e.FailingSince.IsZero():
		return webhookFailing, e.FailingSince
	default:
		return problems.Kind{}, time.Time{}
	}
}

// host is all of the URL that a problem shows, since its path may hold a credential.
func (e endpoint) host() string {
	address, err := url.Parse(e.URL)
	if err != nil {
		return e.ID
	}
	return address.Host
}

// report returns the writes that keep the list of problems in step with the endpoints, given those before a change.
func (r *registry) report(before []endpoint) (writes []table.Write) {
	for i, e := range r.Endpoints {
		kind, since := e.problem()
		if kind.Name != "" && kind.Name != e.Reported {
			writes = append(writes, kind.Raise(e.ID, since, problems.Values{"host": e.host()}))
		}
		r.Endpoints[i].Reported = kind.Name
	}
	for _, was := range before {
		at := r.index(was.ID)
		if was.Reported != "" && (at < 0 || r.Endpoints[at].Reported != was.Reported) {
			writes = append(writes, problems.Kind{Name: was.Reported}.Clear(was.ID))
		}
	}
	return writes
}

// noteReply stores what a reply says of its endpoint, if that is new. The delivery was first tried at since.
func (s *Service) noteReply(ctx context.Context, to endpoint, r reply, since time.Time) (err error) {
	now := s.Now()
	switch {
	case r.gone():
		// The job cancels what waits in its queue.
		_, err = s.changeEndpoint(ctx, to.ID, func(e *endpoint) { e.DisabledAt = cmp.Or(e.DisabledAt, now) }, resumeJob.At(to.ID, now))
	case r.delivered() && !to.FailingSince.IsZero():
		_, err = s.changeEndpoint(ctx, to.ID, func(e *endpoint) { e.FailingSince = time.Time{} })
	case !r.delivered() && to.FailingSince.IsZero() && now.Sub(since) >= failingAfter:
		_, err = s.changeEndpoint(ctx, to.ID, func(e *endpoint) { e.FailingSince = since })
	}
	if errors.Is(err, reject.NotFound) {
		return nil // it was deleted meanwhile
	}
	return err
}

// checkEndpoints runs every minute. It mends the date of an endpoint that was
// registered while the clock ran ahead, and lists any problem that is not yet listed.
func (s *Service) checkEndpoints(ctx context.Context) error {
	// This read also spares the requests of a one-process Lunas theirs.
	if exist, err := s.Listeners.Read(ctx); err != nil || !exist {
		return err
	}
	var all registry
	if err := s.Table.Load(ctx, &all); err != nil {
		return err
	}
	now := s.Now()
	needsMending := slices.ContainsFunc(all.Endpoints, func(e endpoint) bool {
		kind, _ := e.problem()
		return kind.Name != e.Reported || clock.IsFuture(e.CreatedAt, now)
	})
	if !needsMending {
		return nil
	}
	return s.changeRegistry(ctx, func(all *registry) error {
		for i, e := range all.Endpoints {
			if clock.IsFuture(e.CreatedAt, now) {
				all.Endpoints[i].CreatedAt, all.Endpoints[i].Misdated = now, true
			}
		}
		return nil
	})
}
