package matching

import (
	"context"
	"fmt"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// AcquirerSource is the only source of an acquirer's store.
const AcquirerSource = "acquirer"

// RecordFor stores money that an acquirer says came for a payment, or what has since gone back of it. The store and the payment are as
// they were read. It changes nothing if the row tells nothing new.
func (s *Service) RecordFor(ctx context.Context, st *scopes.Store, p payments.Payment, row Row) error {
	deliveries, err := s.lookUp(ctx, s.observe(st.Scope, AcquirerSource, []Row{row}))
	if err != nil {
		return err
	}
	o, stored := deliveries[0].Observation, deliveries[0].stored
	if !stored.learnsFrom(o) {
		return nil
	}
	if !stored.Exists() && p.TransactionID == stored.ID {
		return table.ErrTorn
	}
	return s.commit(ctx, st, []decision{decideByReference(evidence{counters: st.Counters, named: stored, holder: p}, o, s.Now())})
}

// decideByReference is decide for money whose payment is known, so that neither its time nor any total matters (A1).
func decideByReference(e evidence, o Observation, now time.Time) decision {
	if e.named.Exists() {
		return decide(e, o, now)
	}
	d, p := merge(e, o), e.holder
	d.about = p
	switch t := &d.after; {
	case t.Amount != p.Amount || t.Doubtful:
		t.file(Unmatched, p)
		t.Text = fmt.Sprintf("The acquirer reports it for %s, which asked for Rp%d.", p.ID, p.Amount)
	case p.Status == payments.Pending || p.Status == payments.Expired:
		d.settle(p, now)
	case p.Status == payments.Paid:
		t.file(Duplicate, p)
	default:
		t.file(Late, p)
	}
	return d
}
