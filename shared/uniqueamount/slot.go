package uniqueamount

import (
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// Slot is one total in one scope, with the payment that holds it or held it last.
type Slot struct {
	table.Stored
	ScopeID   string        `json:"scopeId"`
	Total     int64         `json:"total"`
	PaymentID string        `json:"paymentId"` // empty if the total was never issued
	OpensAt   time.Time     `json:"opensAt"`
	ExpiresAt time.Time     `json:"expiresAt"`
	Skew      time.Duration `json:"skew"`
	LeftAt    time.Time     `json:"leftAt,omitzero"` // zero while the holder is live
	Paid      bool          `json:"paid,omitzero"`
}

// Place implements table.Record.
func (s *Slot) Place() table.Place {
	return table.Place{Key: table.Key{PK: slotsPartition(s.ScopeID), SK: table.NumberKey(s.Total)}}
}

func slotsPartition(scopeID string) string { return "slots#" + scopeID }

func (s *Slot) giveTo(p payments.Payment) {
	s.PaymentID, s.OpensAt, s.ExpiresAt, s.Skew = p.ID, p.OpensAt, p.ExpiresAt, p.ClosesAt.Sub(p.ExpiresAt)
	s.LeftAt, s.Paid = time.Time{}, false
}

// Release implements payments.Reservation. The total starts its quarantine, and the payment's window leaves the list.
func (s *Slot) Release(st *scopes.Store, ended payments.Payment) ([]table.Write, error) {
	if s.PaymentID != ended.ID {
		return nil, table.ErrTorn // read while another commit was half visible
	}
	s.LeftAt, s.Paid = ended.EndedAt, ended.Status == payments.Paid
	s.noteRest(&st.Counters)
	return []table.Write{table.Put(s), table.Delete(windowOf(ended, st.Scope)).Regardless()}, nil
}

// noteRest tells the counters until when the total is not free, so that the store is not archived before.
func (s *Slot) noteRest(counters *scopes.Counters) {
	counters.QuarantineEnds = clock.Later(counters.QuarantineEnds, s.quarantineEnds())
	if s.Paid {
		counters.PaidRestFrom = clock.Later(counters.PaidRestFrom, s.restFrom())
	} else {
		counters.UnpaidRestFrom = clock.Later(counters.UnpaidRestFrom, s.restFrom())
	}
}

// quarantineEnds is never within the second in which the window closed, because rows are timed to the second.
func (s *Slot) quarantineEnds() time.Time {
	return clock.Later(s.LeftAt.Add(2*s.Skew), s.windowClosed().Truncate(time.Second).Add(time.Second))
}

// heldUntil is when a total whose payment has ended may go out as a last resort. An unpaid one waits for its whole window.
func (s *Slot) heldUntil(settings scopes.Settings) time.Time {
	if s.Paid || settings.Rest() == 0 {
		return s.quarantineEnds()
	}
	return clock.Later(s.quarantineEnds(), s.ExpiresAt.Add(s.Skew))
}

// freeFrom is when such a total has had its rest too (Q3).
func (s *Slot) freeFrom(settings scopes.Settings) time.Time {
	if settings.Rest() == 0 {
		return s.heldUntil(settings)
	}
	return clock.Later(s.heldUntil(settings), s.restFrom().Add(settings.Rest()))
}

// windowClosed is the last moment at which a row could be the holder's (Q4).
func (s *Slot) windowClosed() time.Time { return clock.Earlier(s.LeftAt, s.ExpiresAt).Add(s.Skew) }

// restFrom is when the rest starts. An unpaid QR is good until it expires, even if it was cancelled.
func (s *Slot) restFrom() time.Time {
	if s.Paid {
		return s.LeftAt
	}
	return clock.Later(s.LeftAt, s.ExpiresAt)
}
