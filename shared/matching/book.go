package matching

import (
	"context"

	"lunas/shared/books"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/table"
)

// book completes the booking of each transaction that a decision stores, and returns the writes that tell the books,
// and those of any money that has gone back.
func (s *Service) book(ctx context.Context, d *transaction.Decision) (writes, givenBack []table.Write, err error) {
	for _, r := range []*transaction.Revision{&d.Revision, d.Alias} {
		if r == nil {
			continue
		}
		var told []books.Entry
		before, after := r.Before, &r.After
		if before.Booking.Told {
			told = before.Story()
		} else if before.Outcome == transaction.Refunded && after.Outcome == transaction.Refunded {
			continue // the backfill makes sense of 0.1.0's refunds
		} else if err := recallPayment(ctx, s.Table, &before); err != nil {
			return nil, nil, err
		}

		after.Booking = before.Booking
		after.Booking.Told = true
		if d.Repaid != nil && r == d.Alias {
			after.Booking.Credited = 0 // it passes to the row that replaces it
		} else if d.Repaid != nil {
			after.Booking.Credited += d.Alias.Before.Booking.Credited
		}
		if after.WentBack() && !before.WentBack() {
			after.Booking.Stood = before.Outcome
		}
		if after.Outcome == transaction.Settled && (before.Outcome != transaction.Settled || before.PaymentID != after.PaymentID) {
			after.NotePaid(d.About, d.Payment.Moved())
		}
		if r == &d.Revision {
			givenBack, err = s.giveBack(ctx, d, before)
			if err != nil {
				return nil, nil, err
			}
		}
		writes = append(writes, books.Correct(told, after.Story(), s.Now())...)
	}
	return writes, givenBack, nil
}
