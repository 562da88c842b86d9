package orders

import (
	"context"
	"log/slog"
	"time"

	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
)

const checkEvery = time.Minute

// checkJob asks the provider for the balance while something is wrong, so that a problem ends even if nobody orders.
var checkJob = jobs.Kind{Name: "check-provider", Queue: jobQueue}

// ProviderFailing is the data of the event provider.failing.
type ProviderFailing struct {
	Reason  string `json:"reason"` // the provider's own word
	Message string `json:"message"`
}

// noteFailure records what a call's outcome says of the provider: it asks for a pause, gives no answer, or refuses the account.
func (s *Service) noteFailure(ctx context.Context, outcome error) {
	now := s.Now()
	switch {
	case pauseAfter(outcome) > 0:
		s.updateHealth(ctx, func(h *health) {
			if !h.paused(now) {
				h.PausedUntil = now.Add(pauseAfter(outcome))
			}
		})
	case smsactivate.Unanswered(outcome):
		s.updateHealth(ctx, func(h *health) { h.silent(now) })
	case accountRefusal(outcome) != nil:
		s.noteRefusal(ctx, accountRefusal(outcome), 0)
	}
}

// noteRefusal records a refusal of the account. The price is that of the purchase, or zero for any other call.
func (s *Service) noteRefusal(ctx context.Context, refusal *smsactivate.Refusal, price smsactivate.Cost) {
	s.updateHealthWith(ctx, func(h *health) []table.Write {
		now := s.Now()
		h.answered()
		if refusal.Cause == smsactivate.NoFunds {
			h.Needs = max(h.Needs, price)
		}
		if !h.refuse(refusal, now) {
			return nil
		}
		return outbox.Announce("provider.failing", "", now, ProviderFailing{refusal.Token, advice(refusal)})
	})
}

// checkProvider is the handler of checkJob.
func (s *Service) checkProvider(ctx context.Context, _ jobs.Job) (time.Time, error) {
	var (
		known health
		all   = stop{Covers: allOffers}
	)
	if err := s.Table.Load(ctx, &known, &all); err != nil || !known.needsChecking() {
		return jobs.Done, err
	}
	began := s.Now()
	if known.paused(began) || all.inForce(began) {
		return began.Add(checkEvery), nil
	}
	balance, outcome := s.provider.Balance(ctx)
	s.noteFailure(ctx, outcome)
	now := s.Now()
	s.updateHealth(ctx, func(h *health) {
		switch {
		case smsactivate.Unanswered(outcome):
			h.silent(now)
			h.Down = h.Down || now.Sub(h.SilentSince) >= downAfter
		case outcome == nil && balance.Covers(h.Needs):
			h.answered()
			h.accountWorks()
		default:
			h.answered()
		}
		h.compareClock(balance.AnsweredAt, began, now)
		if h.Zone != s.provider.Zone().String() {
			h.Zone, h.ZoneOff = "", 0 // the setting has been changed, and the next purchase will test it
		}
	})
	return now.Add(checkEvery), nil
}

func (s *Service) updateHealth(ctx context.Context, update func(*health)) {
	s.updateHealthWith(ctx, func(h *health) []table.Write {
		update(h)
		return nil
	})
}

// updateHealthWith commits a change with its problems and the writes that update returns.
// It makes one attempt: if that fails, the next call to the provider brings another.
func (s *Service) updateHealthWith(ctx context.Context, update func(*health) []table.Write) {
	var was health
	if err := s.Table.Load(ctx, &was); err != nil {
		slog.WarnContext(ctx, "the provider's health could not be read", "error", err)
		return
	}
	h, now := was, s.Now()
	writes := update(&h)
	if h == was {
		return
	}
	writes = append(writes, table.Put(&h))
	if h.needsChecking() && !was.needsChecking() {
		writes = append(writes, checkJob.Backstop(theProvider, now.Add(checkEvery), nil))
	}
	_ = s.tryCommit(ctx, append(writes, providerProblemWrites(&was, &h, s.provider.Zone(), now)...)...)
}

// providerProblemWrites keeps the list of problems in step with the provider's health.
func providerProblemWrites(was, h *health, zone smsactivate.Zone, now time.Time) (writes []table.Write) {
	follow := func(kind problems.Kind, changed, wrong bool, since time.Time, values problems.Values) {
		switch {
		case changed && wrong:
			writes = append(writes, kind.Raise(theProvider, since, values))
		case changed:
			writes = append(writes, kind.Clear(theProvider))
		}
	}
	follow(providerRefuses, h.Reason != was.Reason || !h.RefusedSince.Equal(was.RefusedSince), h.Reason != "", h.RefusedSince, problems.Values{"reason": h.Reason})
	follow(providerDown, h.Down != was.Down, h.Down, h.SilentSince, nil)
	follow(providerClock, (h.ClockOff == 0) != (was.ClockOff == 0), h.ClockOff != 0, now, problems.Values{"difference": h.ClockOff.Abs().String()})
	follow(providerZone, h.ZoneOff != was.ZoneOff, h.ZoneOff != 0, now, problems.Values{"zone": h.Zone, "seen": zone.Plus(h.ZoneOff).String()})
	return writes
}
