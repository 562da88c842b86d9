package points

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/points/cp"
)

const (
	// requestTime is within the function's timeout, and holds two calls to the host.
	requestTime = 22 * time.Second
	// maxRounds bounds how often a request decides again after being overtaken.
	maxRounds = 6
)

// seeThrough lets a request finish after its terminal has hung up, so that the repeat finds a result.
func seeThrough(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), requestTime)
}

// DeductRequest takes points off a receipt.
type DeductRequest struct {
	MemberID  string     `json:"memberId" maxLength:"64" example:"SH-100238"`
	CP        cp.Literal `json:"cp" doc:"Above zero, with at most two decimals."`
	Ref       string     `json:"ref" minLength:"1" maxLength:"128" doc:"Unique across members and outlets. A repeat returns the first result."`
	InvoiceNo string     `json:"invoiceNo" maxLength:"128"`
}

func (r DeductRequest) receipt() (receipt, error) {
	memberID, err := MemberID(r.MemberID)
	if err != nil {
		return receipt{}, err
	}
	points, err := cp.Parse(string(r.CP))
	if err == nil && points <= 0 {
		err = errors.New("must be above zero")
	}
	if err != nil {
		return receipt{}, httpapi.Invalid("cp: %s", err)
	}
	return receipt{Ref: r.Ref, MemberID: memberID, CP: points, InvoiceNo: r.InvoiceNo}, nil
}

// Deducted is the balance that a deduction left.
type Deducted struct {
	Balance cp.Amount `json:"balance"`
}

func (s *Service) deductCP(ctx context.Context, in *struct{ Body DeductRequest }) (*httpapi.Reply[Deducted], error) {
	httpapi.About(ctx, in.Body.Ref)
	wanted, err := in.Body.receipt()
	if err != nil {
		return nil, err
	}
	ctx, cancel := seeThrough(ctx)
	defer cancel()
	d, sent, err := s.deduct(ctx, callerOf(ctx), wanted)
	if err == nil {
		err = d.refusal(s.Now())
	}
	switch {
	case err != nil:
		return nil, err
	case sent:
		return httpapi.OK(Deducted{d.Deduct.Balance}), nil
	default:
		return httpapi.Replayed(Deducted{d.Deduct.Balance}), nil
	}
}

// deduct starts as if the reference were new, which spares a read: if it is not, the refused commit says what it holds.
func (s *Service) deduct(ctx context.Context, by requester, wanted receipt) (d deduction, sent bool, err error) {
	d.ID = idOf(wanted.Ref)
	for range maxRounds {
		if d.takes(wanted) && !d.voided() && d.inDoubt(s.Now()) {
			if err := s.lookUp(ctx, by, &d); err != nil {
				return d, false, err
			}
		}
		if !d.takes(wanted) {
			return d, false, httpapi.ReferenceReused(wanted.Ref)
		}
		if d.voided() || !d.Deduct.sendable() {
			return d, false, nil
		}
		d.receipt, d.Outlet = wanted, by.outlet
		if err = s.send(ctx, by, &d, opDeduct); !errors.Is(err, errOvertaken) {
			return d, true, err
		}
	}
	if d.Deduct.sendable() && !d.voided() {
		slog.ErrorContext(ctx, "a deduction could not be stored", "ref", wanted.Ref, "error", err)
		err = httpapi.Unavailable("nothing was deducted: Lunas could not store the request")
	}
	return d, false, err
}

// refusal is what a terminal is told, unless the points have been deducted.
func (d *deduction) refusal(now time.Time) error {
	switch state := d.Deduct.stateAt(now); {
	case d.voided():
		return httpapi.Conflict("VOIDED", "ref: %q has been voided; a new deduction takes a new ref", d.Ref)
	case state == done:
		return nil
	case state == running:
		return errLocked
	case state == unknown:
		return outcomeUnknown(d.Deduct.Reason)
	case state == notSent:
		return httpapi.Unavailable("nothing was deducted: %s", d.Deduct.Reason)
	case d.Deduct.Refusal == noMember:
		return httpapi.NotFound("member", d.MemberID)
	default:
		return httpapi.Conflict(insufficient, "cp: member %s has fewer than %s points", d.MemberID, d.CP)
	}
}

func outcomeUnknown(reason string) *httpapi.Error {
	return httpapi.Refuse(http.StatusGatewayTimeout, "OUTCOME_UNKNOWN", "the points may have been deducted (%s); repeat the request with the same ref, or void it", reason)
}
