package wallet

import (
	"context"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

var expiryJob = jobs.Kind{Name: "expire-hold", Queue: JobQueue}

func (h *Hold) life() time.Duration { return h.ExpiresAt.Sub(h.CreatedAt) }

// overdue reports whether a hold for goods has expired, but has not been released yet.
func (h *Hold) overdue(now time.Time) bool { return h.Status == Held && !now.Before(h.ExpiresAt) }

// misdated reports whether an open hold was placed while the clock ran ahead, which has put its expiry off.
func (h *Hold) misdated(now time.Time) bool {
	return h.Status == Held && clock.IsFuture(h.CreatedAt, now)
}

// ending captures or releases a hold that is still open.
type ending func(*Account, *Hold, time.Time) ([]table.Write, error)

// updateHold ends an open hold as asked, which may be nil, and returns the hold as it then stands.
// An overdue hold is released whatever was asked, so expiry never depends on its job being prompt.
func (s *Service) updateHold(ctx context.Context, by actor.Actor, id string, asked ending) (view HoldView, err error) {
	err = s.Change(ctx, goodsHold(id).AccountKey, func() error {
		account, hold, err := s.loadHold(ctx, by, id)
		if err != nil {
			return err
		}
		writes, err := account.updateHold(&hold, asked, s.Now())
		if err != nil {
			return err
		}
		view = hold.view(account.ID)
		return s.Table.Commit(ctx, writes...)
	})
	return view, err
}

func (a *Account) updateHold(h *Hold, asked ending, now time.Time) ([]table.Write, error) {
	if h.overdue(now) {
		asked = (*Account).Release
	}
	switch {
	case h.Status == Held && asked != nil:
		writes, err := asked(a, h, now)
		return append(writes, expiryJob.Cancel(h.ID)), err
	case h.misdated(now):
		h.CreatedAt, h.ExpiresAt = now, now.Add(h.life())
		return []table.Write{table.Put(h), expiryJob.At(h.ID, h.ExpiresAt)}, nil
	default:
		return nil, nil
	}
}

func (s *Service) loadHold(ctx context.Context, by actor.Actor, id string) (Account, Hold, error) {
	hold := goodsHold(id)
	account := AccountAt(hold.AccountKey)
	err := s.Table.Load(ctx, &account, &hold)
	if err == nil && (!hold.Exists() || !MaySee(by, account.ID)) {
		err = reject.Missing("hold", id)
	}
	return account, hold, err
}

// CaptureRequest says how much of a hold to take.
type CaptureRequest struct {
	Amount *int64 `json:"amount,omitempty" minimum:"1" maximum:"1000000000000" doc:"The whole hold by default."`
}

func (r CaptureRequest) of(held int64) int64 {
	if r.Amount == nil {
		return held
	}
	return *r.Amount
}

// CaptureHold takes all or part of a hold for goods, and frees the rest. The same capture again changes nothing.
func (s *Service) CaptureHold(ctx context.Context, by actor.Actor, id string, request CaptureRequest) (HoldView, error) {
	view, err := s.updateHold(ctx, by, id, func(a *Account, h *Hold, now time.Time) ([]table.Write, error) {
		return a.Capture(h, request.of(h.Amount), now)
	})
	if err == nil && view.CapturedAmount != request.of(view.Amount) {
		err = holdEnded(id, view.Status, view.Amount, view.CapturedAmount)
	}
	return view, err
}

// ReleaseHold frees a hold for goods. Releasing it again changes nothing.
func (s *Service) ReleaseHold(ctx context.Context, by actor.Actor, id string) (HoldView, error) {
	view, err := s.updateHold(ctx, by, id, (*Account).Release)
	if err == nil && view.Status != Released {
		err = holdEnded(id, view.Status, view.Amount, view.CapturedAmount)
	}
	return view, err
}

// GetHold returns a hold for goods.
func (s *Service) GetHold(ctx context.Context, by actor.Actor, id string) (HoldView, error) {
	account, hold, err := s.loadHold(ctx, by, id)
	if err != nil {
		return HoldView{}, err
	}
	return s.currentHold(ctx, hold, account.ID)
}

// currentHold shows a hold, after releasing it if it is overdue: what is shown must agree with the balance.
func (s *Service) currentHold(ctx context.Context, hold Hold, accountID string) (HoldView, error) {
	if now := s.Now(); hold.overdue(now) || hold.misdated(now) {
		return s.updateHold(ctx, actor.Lunas, hold.ID, nil)
	}
	return hold.view(accountID), nil
}

// expire may be run early, after the clock has been set back.
func (s *Service) expire(ctx context.Context, job jobs.Job) (time.Time, error) {
	view, err := s.updateHold(ctx, actor.Lunas, job.Subject, nil)
	if view.Status == Held {
		return view.ExpiresAt, err
	}
	return jobs.Done, err
}
