package refunds

import (
	"context"
	"slices"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/refunds/refund"
)

// maxPaired is how many reported refunds fit in the commit of one record.
const maxPaired = 50

// Reported lists refunds of which only the provider has told, each with as much of its amount as a person's record is of.
type Reported []transaction.RefundBrief

// ReportedAs returns the refunds that a person is recording, if the provider has told of them first (R2).
// The two need not divide the money alike: a running total shows several refunds as one, and a person may record their sum. If the record
// was of a further refund after all, the provider's next figure adds it, whereas counting it twice would stay wrong for good.
func (m Money) ReportedAs(request RefundRequest) (meant Reported) {
	if request.Method != refund.Provider || m.store.Scope.Method != "" { // a request to an acquirer asks for a refund
		return nil
	}
	unpaired := slices.DeleteFunc(slices.Clone(m.Transaction.Refunds), func(r transaction.RefundBrief) bool { return !r.Unpaired })
	if request.Amount == nil {
		if m.Transaction.Refundable() > 0 {
			return nil
		}
		return unpaired
	}
	left := *request.Amount
	if at := slices.IndexFunc(unpaired, func(r transaction.RefundBrief) bool { return r.Amount == left }); at >= 0 {
		return unpaired[at : at+1]
	}
	for _, r := range unpaired {
		r.Amount = min(r.Amount, left)
		meant, left = append(meant, r), left-r.Amount
		if left == 0 {
			return meant
		}
	}
	return nil
}

// Pair gives reported refunds their author, and returns them as one. No money moves, and all of it has been announced.
func (s *Service) Pair(ctx context.Context, by actor.Actor, m Money, meant Reported, request RefundRequest, reference *Reference) (refund.Refund, error) {
	if len(meant) > maxPaired {
		return refund.Refund{}, reject.LimitReached.Because("too_many_reported", "one record can be of at most {limit} refunds that the provider has reported", maxPaired)
	}
	reported, records := make([]*refund.Refund, len(meant)), make([]table.Record, len(meant))
	for i, brief := range meant {
		reported[i] = &refund.Refund{ID: brief.ID}
		records[i] = reported[i]
	}
	if err := s.Table.Load(ctx, records...); err != nil {
		return refund.Refund{}, err
	}

	changed, own := reported, slices.Clone(reported)
	for i, r := range reported {
		if r.Amount < meant[i].Amount {
			return refund.Refund{}, table.ErrTorn
		}
		if r.Amount > meant[i].Amount {
			own[i] = r.SplitOff(meant[i].Amount, s.Now())
			changed = append(changed, own[i])
		}
		own[i].Author, own[i].Reported = request.author(by), true
	}
	var writes []table.Write
	made := own[0]
	if len(own) > 1 {
		made = refund.Join(own, s.Now())
		made.Parent, made.AccountID, made.At = own[0].Parent, own[0].AccountID, own[len(own)-1].At
		made.Method, made.Reported = refund.Provider, true
		writes = append(writes, table.Put(made))
	}
	for _, r := range changed {
		writes = append(writes, table.Put(r))
	}
	writes = append(append(writes, reference.Made(request, made)), Act(by, made, s.Now())...)
	err := s.matching.CommitRefunds(ctx, m.store, m.Transaction, changed, writes...)
	return *made, err
}
