package wallet

import (
	"context"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/table"
)

var expiryJob = jobs.Kind{Name: "expire-hold", Queue: jobQueue}

// CaptureRequest says how much of a hold to take.
type CaptureRequest struct {
	Amount *int64 `json:"amount,omitempty" minimum:"1" maximum:"1000000000000" doc:"The whole hold by default."`
}

// overdue reports whether a hold for goods has expired, but has not been released yet.
func (h *Hold) overdue(now time.Time) bool { return h.Status == Held && !now.Before(h.ExpiresAt) }

// settlement is what a caller does with a hold that is still open.
type settlement func(*Account, *Hold, time.Time) ([]table.Write, error)

// settleHold returns the hold once it is settled, by this call or an earlier one.
// An overdue hold is released whatever was asked, so expiry never depends on its job being prompt.
func (s *Service) settleHold(ctx context.Context, id string, asked settlement) (hold Hold, accountID string, err error) {
	err = s.Change(ctx, goodsHold(id).AccountKey, func() error {
		var account Account
		if account, hold, err = s.loadHold(ctx, id); err != nil {
			return err
		}
		if accountID = account.ID; hold.Status != Held {
			return nil
		}
		now, settle := s.Now(), asked
		if hold.overdue(now) {
			settle = (*Account).Release
		}
		writes, err := settle(&account, &hold, now)
		if err != nil {
			return err
		}
		return s.Table.Commit(ctx, append(writes, expiryJob.Cancel(id))...)
	})
	return hold, accountID, err
}

func (s *Service) loadHold(ctx context.Context, id string) (Account, Hold, error) {
	hold := goodsHold(id)
	account := AccountAt(hold.AccountKey)
	err := s.Table.Load(ctx, &account, &hold)
	if err == nil && !hold.Exists() {
		err = httpapi.NotFound("hold", id)
	}
	return account, hold, err
}

func (s *Service) captureHold(ctx context.Context, in *struct {
	httpapi.ByID
	Body *CaptureRequest
}) (*httpapi.Reply[HoldView], error) {
	amountOf := func(h *Hold) int64 {
		if in.Body == nil || in.Body.Amount == nil {
			return h.Amount
		}
		return *in.Body.Amount
	}
	hold, accountID, err := s.settleHold(ctx, in.ID, func(a *Account, h *Hold, now time.Time) ([]table.Write, error) {
		return a.Capture(h, amountOf(h), now)
	})
	if err == nil && hold.Captured != amountOf(&hold) {
		err = hold.alreadySettled()
	}
	return httpapi.OK(hold.view(accountID)), err
}

func (s *Service) releaseHold(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[HoldView], error) {
	hold, accountID, err := s.settleHold(ctx, in.ID, (*Account).Release)
	if err == nil && hold.Status != Released {
		err = hold.alreadySettled()
	}
	return httpapi.OK(hold.view(accountID)), err
}

func (s *Service) getHold(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[HoldView], error) {
	account, hold, err := s.loadHold(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	view, err := s.currentHold(ctx, hold, account.ID)
	return httpapi.OK(view), err
}

// currentHold shows a hold, after releasing it if it is overdue: what is shown must agree with the balance.
func (s *Service) currentHold(ctx context.Context, hold Hold, accountID string) (_ HoldView, err error) {
	if hold.overdue(s.Now()) {
		hold, _, err = s.settleHold(ctx, hold.ID, (*Account).Release)
	}
	return hold.view(accountID), err
}

func (s *Service) expire(ctx context.Context, job jobs.Job) (time.Time, error) {
	_, _, err := s.settleHold(ctx, job.Subject, (*Account).Release)
	return jobs.Done, err
}
