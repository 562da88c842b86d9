package points

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
	"lunas/shared/points/cp"
)

// VoidRequest cancels a deduction, whether or not it has arrived.
type VoidRequest struct {
	MemberID string `json:"memberId" maxLength:"64" example:"SH-100238"`
	Ref      string `json:"ref" minLength:"1" maxLength:"128"`
}

// Voided is the balance that a void left.
type Voided struct {
	Balance *cp.Amount `json:"balance" nullable:"true" doc:"null if nothing had been deducted, and with 202."`
}

func (s *Service) voidCP(ctx context.Context, in *struct{ Body VoidRequest }) (*httpapi.Reply[Voided], error) {
	httpapi.About(ctx, in.Body.Ref)
	memberID, err := MemberID(in.Body.MemberID)
	if err != nil {
		return nil, err
	}
	ctx, cancel := seeThrough(ctx)
	defer cancel()
	d, repeat, err := s.void(ctx, callerOf(ctx), receipt{Ref: in.Body.Ref, MemberID: memberID})
	if err != nil {
		return nil, err
	}
	var body Voided
	if d.Reverse.State == done {
		body.Balance = &d.Reverse.Balance
	}
	switch {
	case d.open():
		return httpapi.Answer(http.StatusAccepted, body), nil
	case repeat:
		return httpapi.Replayed(body), nil
	default:
		return httpapi.OK(body), nil
	}
}

// void stores the void and takes it as far as it can. Once stored it wins, whatever becomes of the deduction (P5).
func (s *Service) void(ctx context.Context, by requester, named receipt) (d deduction, repeat bool, err error) {
	var unanswered error // a commit of this request that may yet land
	for range maxRounds {
		now := s.Now()
		fresh := deduction{ID: idOf(named.Ref), receipt: named, Outlet: by.outlet, At: now}
		d = fresh
		if err := s.Table.Load(ctx, &d); err != nil {
			return d, false, err
		}
		if d.MemberID != named.MemberID {
			if !d.takes(named) {
				return d, false, httpapi.ReferenceReused(named.Ref)
			}
			fresh.Stored = d.Stored // another member's receipt left the reference free
			d = fresh
		}
		if d.voided() {
			return d, true, s.advance(ctx, by, &d)
		}
		if d.VoidedAt = now; d.owesReversal() {
			err = s.send(ctx, by, &d, opReverse) // which stores the void only with the lock, so LOCKED changes nothing
		} else if err = s.Table.Commit(ctx, append(followUp(by, &d, now), table.Put(&d))...); err == nil {
			err = s.advance(ctx, by, &d)
		}
		switch {
		case table.Lost(err):
		case errors.Is(err, errOvertaken):
			unanswered = err
		case errors.Is(err, errLocked):
			return d, false, cmp.Or(unanswered, err)
		default:
			return d, false, err
		}
	}
	return d, false, err
}
