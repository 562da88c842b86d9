package matching_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func takings(s shoptest.Shop) sandboxtest.Response {
	return s.Get("/api/reports/daily?from=2026-03-13&to=2026-03-13").Want(200)
}

func TestASettledRowThatIsThenCalledFailedIsReversed(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(t *testing.T, s shoptest.Shop) {
		p := s.Charge(9000, J{"reference": "order-a", "metadata": J{"cart": 7}})
		for _, status := range []string{"success", "failed", "failed"} {
			s.Feed(p.Total, J{"id": "7", "status": status})
			s.After(time.Minute)
		}
		p.Is("PAID")
		s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "reversed", "items.0.paymentId": p.ID})
		takings(s).Has(J{"items.0.qris.takings.amount": 0})
		s.WantEvents("transaction.reversed", 1)
		for _, want := range []string{`"reference":"order-a"`, `"metadata":{"cart":7}`, `"accountId":null`} {
			if data := string(s.Events("transaction.reversed")[0].Data); !strings.Contains(data, want) {
				t.Errorf("the event %s lacks %s", data, want)
			}
		}

		// If the feed changes its mind again, a person decides.
		s.Feed(p.Total, J{"id": "7"})
		s.After(time.Minute)
		row := s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "unmatched"}).Text("items.0.id")
		s.Post("/api/transactions/"+row+"/resolve", J{"paymentId": p.ID}).WantError(409, "ALREADY_PAID")
	})
}

func TestAPushThatIsSentAgainNeitherReversesNorRestores(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	for want, statuses := range map[string][]string{
		"settled":  {"failed", "success", "failed", "pending"},
		"reversed": {"success", "failed", "success", "pending"},
	} {
		s := shoptest.Open(l, "push")
		p := s.Charge(9000)
		for _, status := range statuses {
			s.Push(J{"id": "7", "amount": p.Total, "status": status})
			s.Advance(time.Second)
		}
		s.Rows("").Has(J{"items.#": 1, "items.0.outcome": want})
	}
}

func TestAFailureUnderAKnownIdWithAnotherAmountReversesNothing(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	p := s.Charge(9000)
	s.Push(J{"id": "7", "amount": p.Total})
	s.Push(J{"id": "7", "amount": 500, "status": "failed"})
	s.Rows("outcome=settled").Has(J{"items.#": 1})
}

func TestAStatementReversesWhatThePhoneSettled(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	p := s.Charge(9000)
	announceSale(s, p.Total)
	for _, status := range []string{"SETTLEMENT", "FAILURE", "SETTLEMENT"} {
		s.Import(line{ID: "tx-1", Amount: p.Total, Time: s.Now(), Status: status})
	}
	s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "reversed"})
}

func TestPendingRowsAreListedUntilTheyAreFinal(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	s.Push(J{"id": "1", "amount": 100, "status": "pending"}, J{"id": "2", "amount": 200, "status": "pending"}, J{"id": "3", "amount": 300, "status": "pending"})
	s.Push(J{"id": "1", "amount": 100}, J{"id": "2", "amount": 200, "status": "failed"})
	pending, err := s.App.Matching.PendingRows(t.Context(), s.ID, s.Now(), s.Now())
	if err != nil || len(pending) != 1 || pending[0].Amount != 300 {
		t.Errorf("got %+v, %v; want the row of Rp300", pending, err)
	}
}

func TestARowThatWasStoredWhileTheClockRanAheadCanStillBeReversed(t *testing.T) {
	t.Parallel()
	var ahead atomic.Int64
	l := sandboxtest.Start(t, sandboxtest.Options{Clock: func() time.Time { return sandboxtest.Friday.Add(time.Duration(ahead.Load())) }})
	s := shoptest.Open(l, "push")
	row := J{"id": "7", "amount": s.Charge(9000).Total, "time": s.Now()}
	ahead.Store(int64(30 * 24 * time.Hour))
	s.Push(row)
	ahead.Store(0)
	s.Push(shoptest.With(row, J{"status": "failed"}))
	s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "reversed"})
}
