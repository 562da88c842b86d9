package sandbox

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"lunas/shared/acquirers/charge"
	"lunas/shared/app"
	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/sim"
	"lunas/shared/scopes"
	"lunas/shared/writer"
)

// AcquirerScope is the id of the store that `lunas dev` has at the simulated acquirer.
const AcquirerScope = "scp_acquirer"

func (s *Sandbox) startAcquirer() part {
	s.Acquirer = acquirersim.New(s.books, s.Clock.Now, s.faults["acquirer"])
	address := s.serve(s.Acquirer.Handler())
	return part{
		configure: func(config *app.Config) { config.Acquirers.MidtransURL = address },
		seed: func(_ context.Context, a *app.App) error {
			s.notified = sync.OnceValue(func() http.Handler { return a.Handler() })
			return nil
		},
		routes: func(*app.App) []httpapi.Route {
			return []httpapi.Route{
				httpapi.NewRoute(control("enroll", http.MethodPost, "/acquirer/merchants", "Exchange keys with the simulated acquirer"), s.enroll),
			}
		},
	}
}

func (s *Sandbox) enroll(ctx context.Context, in *struct{ Body acquirersim.Merchant }) (*httpapi.Reply[acquirersim.Issued], error) {
	address, err := url.Parse(in.Body.NotificationURL)
	if err != nil || !strings.HasPrefix(address.Path, "/") {
		return nil, reject.Field("notificationUrl", "not_a_web_address", "expected an address that starts with http:// or https://")
	}
	issued, err := s.Acquirer.Enroll(ctx, in.Body)
	if errors.Is(err, acquirersim.ErrPublicKey) {
		err = reject.Field("publicKey", "unusable_key", "{problem}", err)
	}
	return httpapi.OK(issued), err
}

// SeedAcquirer adds AcquirerScope, unless it is there from an earlier start. It is apart from Seed because making keys is slow.
func (s *Sandbox) SeedAcquirer(ctx context.Context, a *app.App) error {
	const merchantID = "G900000002"
	st, err := a.Scopes.Load(ctx, AcquirerScope)
	if err != nil || st.Scope.Archived || st.Scope.Credentials != nil {
		return err
	}
	view := st.View(a.Now())
	if !st.Scope.Exists() {
		time.Sleep(time.Millisecond) // so that the demo store is the older, which an invoice that names none tries first
		view, err = a.Scopes.Register(ctx, actor.Lunas, AcquirerScope, scopes.ScopeRequest{Name: "TOKO RESMI", Provider: "snap", Acquirer: "midtrans", MerchantID: merchantID})
		if err != nil {
			return err
		}
	}
	issued, err := s.Acquirer.Enroll(ctx, acquirersim.Merchant{MerchantID: merchantID, PublicKey: view.PublicKey, NotificationURL: view.NotificationURL})
	if err != nil {
		return err
	}
	defer a.Queues.Consume(a.Consumers()...)() // so that the trial is answered before anything is served
	_, err = a.Scopes.Update(ctx, actor.Lunas, AcquirerScope, scopes.ScopeChange{Credentials: &scopes.Credentials{
		ClientID: issued.ClientID, ClientSecret: issued.ClientSecret, PartnerID: issued.PartnerID, AcquirerPublicKey: issued.PublicKey,
	}})
	return err
}

// payAtAcquirer scans a payment's code.
func (b buyers) payAtAcquirer(ctx context.Context, p payments.Payment) (*httpapi.Reply[Sold], error) {
	c := charge.Charge{PaymentID: p.ID}
	if err := b.payments.Table.Load(ctx, &c); err != nil {
		return nil, err
	}
	err := b.Acquirer.Pay(ctx, p.Scope.MerchantID, c.AcquirerReference)
	if errors.Is(err, acquirersim.ErrUnpayable) {
		return nil, reject.Field("paymentId", "code_has_ended", "the acquirer refuses it: {problem}", err)
	}
	b.notify(ctx)
	return httpapi.OK(Sold{[]string{c.AcquirerReference}}), err
}

// notify sends the acquirer's notifications. They are lost while it is down, or drops its replies.
func (s *Sandbox) notify(ctx context.Context) {
	faults := s.faults["acquirer"]
	for _, n := range s.Acquirer.TakeNotifications() {
		if !faults.Is(sim.Down) && !faults.Is(sim.DropReply) {
			n.SendTo(ctx, s.notified())
		}
	}
}

// askAcquirerNow is a tick's part: whatever waits for the acquirer asks it at once, and a fault is noticed.
func (s *Sandbox) askAcquirerNow(ctx context.Context, a *app.App) error {
	s.notify(ctx)
	owed, err := a.Jobs.Owed(ctx, writer.JobQueue)
	if err != nil {
		return err
	}
	for _, job := range owed {
		for _, kind := range []jobs.Kind{charge.Job, charge.RefundJob, charge.TrialJob} {
			if job.Kind != kind.Name {
				continue
			}
			if err := a.Table.Commit(ctx, kind.At(job.Subject, a.Now())); err != nil {
				return err
			}
		}
	}
	if s.faults["acquirer"].Is(sim.None) {
		return nil
	}
	return a.Scopes.ForEachStore(ctx, func(st *scopes.Store) error {
		var trial []table.Write
		if st.Scope.Method == charge.MethodName && st.Poll.State == scopes.FeedOK {
			trial = append(trial, charge.TrialJob.At(st.Scope.ID, a.Now()))
		}
		return a.Table.Commit(ctx, trial...)
	})
}
