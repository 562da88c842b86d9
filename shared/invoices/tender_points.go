package invoices

import (
	"context"
	"errors"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/points/cp"
	"lunas/shared/points/deductions"
	"lunas/shared/points/link"
)

// tenderPoints takes three steps: the invoice keeps a place for the points, they are deducted, and the invoice learns
// the outcome. If the request dies between any two, the invoice's job does what is left, but never deducts.
func (s *Service) tenderPoints(ctx context.Context, by actor.Actor, id string, request TenderRequest) (result Tendered, err error) {
	if by.Role == actor.Customer {
		return result, reject.Forbidden.Because("customer_tenders_points", "a customer's token cannot spend points").In("type")
	}
	asked, err := pointsAskedIn(request)
	if err != nil {
		return result, err
	}
	var (
		c      *change
		tender Tender
	)
	err = table.Retry(ctx, func() (err error) {
		var terms settings
		c, err = s.beginAs(ctx, by, id, &terms)
		if err != nil {
			return err
		}
		tender, result.Repeat, err = c.keepPlace(asked, terms.Terms, s.Now())
		if err != nil {
			return err
		}
		if err := s.points.Host.Configured(); err != nil {
			return err
		}
		return s.commit(ctx, c)
	})
	if err != nil {
		return result, err
	}

	var answer error
	if tender.Status == pending && c.requireOpen(s.Now()) == nil {
		by.Outlet = c.Outlet // the points count where the sale was made
		_, answer = s.points.Deductions.Deduct(ctx, by, deductions.Deduct{
			MemberID: tender.MemberID, CP: tender.CP, Ref: c.idOf(tender), InvoiceNo: c.Reference, Cashier: c.Cashier, Owner: c.owner(),
		})
		c, err = s.catchUp(context.WithoutCancel(ctx), id, learner{answered: tender.Number})
		if err != nil {
			return result, err
		}
	}
	after := c.tender(tender.Number)
	if after == nil || after.Status == failed {
		return result, notTaken(answer)
	}
	result.Invoice, result.Pending = s.view(ctx, c.snapshot), after.Status == pending
	return result, nil
}

func pointsAskedIn(request TenderRequest) (asked Tender, err error) {
	asked = Tender{Type: Points, Reference: request.Reference, Status: pending}
	asked.CP, err = cp.Parse(string(request.CP))
	if err != nil {
		return asked, reject.Field("cp", "points_malformed", "{cause}", err)
	}
	if asked.CP <= 0 {
		return asked, reject.Field("cp", "not_above_zero", "must be above zero")
	}
	asked.MemberID, err = link.MemberID(request.MemberID)
	return asked, err
}

// keepPlace adds a pending tender, or returns the one that its reference made before.
func (c *change) keepPlace(asked Tender, terms Terms, now time.Time) (_ Tender, repeat bool, err error) {
	if earlier := c.tenderUnder(asked.Reference); earlier != nil {
		if earlier.MemberID != asked.MemberID || earlier.CP != asked.CP {
			return asked, false, reject.Reused(asked.Reference)
		}
		if earlier.Status == pending && c.requireOpen(now) == nil {
			earlier.At = now // so that the job leaves this request its time
		}
		return *earlier, true, nil
	}
	if err := c.requireRoom(now); err != nil {
		return asked, false, err
	}
	asked.At = now
	asked.Amount, err = terms.valueOf(asked.CP, c.Due())
	if err != nil {
		return asked, false, err
	}
	return c.add(asked), false, nil
}

// valueOf returns the rupiah that the points pay of what is due. Nothing is rounded, for or against the buyer.
func (t Terms) valueOf(points cp.Amount, due int64) (int64, error) {
	if t.RupiahPerCP == nil {
		return 0, ErrNoPointRate.Because("no_points_rate", "points are no tender until an admin sets rupiahPerCp in /api/settings")
	}
	rate, hundredths := *t.RupiahPerCP, int64(points)
	switch {
	case hundredths > due*100/rate:
		return 0, overpaid("cp", due)
	case hundredths*rate%100 != 0:
		return 0, reject.Field("cp", "points_not_whole_rupiah", "at Rp{rate} a point, {cp} points are not a whole number of rupiah", rate, points)
	default:
		return hundredths * rate / 100, nil
	}
}

// owner keeps anyone else from giving a tender's points back, and wakes the invoice's job when an outcome is learned.
func (inv *Invoice) owner() deductions.Owner { return deductions.Owner{ID: inv.ID, Job: followUpJob} }

// notTaken is the answer for points that the invoice has given up. The deduction's own rejection passes through if it says the same.
func notTaken(answer error) error {
	if reject.Is(answer) && !errors.Is(answer, deductions.ErrOutcomeUnknown) && !errors.Is(answer, deductions.ErrVoided) && !errors.Is(answer, reject.ReferenceReused) {
		return answer
	}
	return reject.Unavailable.Because("points_not_taken", "the points were not taken; send the request again")
}
