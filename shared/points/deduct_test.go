package points_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
)

func TestADeductionTakesTwoTableCallsAndSoDoesARepeat(t *testing.T) {
	s := open(t)
	s.RunSchedule()
	s.wantCalls(2, 1, func() {
		if got := s.deduct("REF-SUB-7K2M91", 15).Want(200); string(got.Body) != `{"balance":113.5}`+"\n" || got.Header.Get("Idempotent-Replayed") != "" {
			t.Fatalf("got %s, %v", got.Body, got.Header)
		}
	})
	s.Advance(time.Millisecond)
	s.wantCalls(2, 0, func() {
		if got := s.deduct("REF-SUB-7K2M91", 15).Want(200).Has(J{"balance": 113.5}); got.Header.Get("Idempotent-Replayed") != "true" {
			t.Fatalf("got %v", got.Header)
		}
	})
	s.wantOnHost("113.5")
	s.row("REF-SUB-7K2M91").Has(J{"memberId": lia, "cp": 15, "invoiceNo": "SUB/2609/0042", "outlet": "SUB", "status": "deducted", "balance": 113.5}).Int("responseMs")
	s.Get("/api/as400/calls?operation=deduct").Has(J{"items.#": 2, "items.1.who": "till 1", "items.1.ref": "REF-SUB-7K2M91", "items.1.outcome": "done", "items.0.outcome": "repeat"})
	s.Get("/api/as400/locks").Has(J{"items.#": 0})
	s.wantEvents("points.deducted", 1)
}

func TestAReferenceKeepsItsResultForGood(t *testing.T) {
	s := open(t)
	s.deduct("paid", 15).Want(200)
	s.deduct("too much", 500).WantError(409, "INSUFFICIENT")
	s.deductFrom("SH-404", "stranger", 1).WantError(404, "NOT_FOUND")
	s.setMember(lia, 1000)
	s.setMember("SH-404", 1000)
	s.Advance(40 * 24 * time.Hour)
	s.Tick()

	calls := s.CallsDuring(func() {
		s.deduct("paid", json.Number("15.00")).Want(200).Has(J{"balance": 113.5})
		s.deductFrom("sh-100238", "paid", 15).Want(200).Has(J{"balance": 113.5})
		s.deduct("too much", 500).WantError(409, "INSUFFICIENT")
		s.deductFrom("SH-404", "stranger", 1).WantError(404, "NOT_FOUND")

		s.deduct("paid", 16).WantError(422, "REFERENCE_REUSED")
		s.deduct("too much", 5).WantError(422, "REFERENCE_REUSED")
		s.deductFrom("SH-404", "paid", 15).WantError(422, "REFERENCE_REUSED")
		s.till.Post("/api/as400/deduct-cp", J{"memberId": lia, "cp": 15, "ref": "paid", "invoiceNo": "another"}).WantError(422, "REFERENCE_REUSED")
	})
	if calls.AS400 != 0 {
		t.Errorf("the repeats made %d calls to the host", calls.AS400)
	}
	s.wantOnHost("1000")
	s.row("too much").Has(J{"status": "refused", "reason": "INSUFFICIENT", "balance": nil, "netCp": 0})
}

func TestTheSecondCashierIsToldAtOnceAndSucceedsLater(t *testing.T) {
	s := open(t)
	s.setMember("SH-7", 10)
	finish := s.stall("deduct", before, func() Response { return s.deduct("first", 10) })

	s.wantCalls(2, 0, func() { s.deduct("second", 5).WantError(423, "LOCKED") })
	s.wantCalls(2, 0, func() { s.deduct("first", 10).WantError(423, "LOCKED") })
	s.deductFrom("SH-7", "another member", 1).Want(200)
	s.Get("/api/as400/locks").Has(J{"items.#": 1, "items.0.memberId": lia, "items.0.ref": "first", "items.0.expiresAt": "2026-03-13T03:00:08Z"})
	s.row("first").Has(J{"status": "running"})
	s.till.Get("/api/as400/deduction?ref=second").Want(404)

	finish().Want(200).Has(J{"balance": 118.5})
	s.deduct("second", 5).Want(200).Has(J{"balance": 113.5})
}

func TestCashiersRacingAHostThatAnswersAtOnceEachDeductOnce(t *testing.T) {
	s := open(t, direct)
	const cashiers = 12
	replies := sandboxtest.AtOnce(cashiers, func(i int) Response { return s.deduct(fmt.Sprint("receipt ", i), 1) })
	balances := map[string]bool{}
	for i, reply := range replies {
		if reply.Status != 200 {
			reply.WantError(423, "LOCKED")
			reply = s.deduct(fmt.Sprint("receipt ", i), 1).Want(200)
		}
		balances[reply.Text("balance")] = true
	}
	if len(balances) != cashiers {
		t.Errorf("the cashiers saw the balances %v", balances)
	}
	for _, reply := range sandboxtest.AtOnce(cashiers, func(int) Response { return s.deduct("one receipt", 1) }) {
		if reply.Status != 423 {
			reply.Want(200).Has(J{"balance": 115.5})
		}
	}
	s.wantOnHost("115.5")
}

func TestLongReferencesThatStartAlikeStayApart(t *testing.T) {
	s := open(t)
	start := strings.Repeat("NOTA/é 9", 13)
	s.deduct(start+"A", 1).Want(200).Has(J{"balance": 127.5})
	s.line.once("deduct", loseCall)
	s.deduct(start+"B", 1).WantError(504, "OUTCOME_UNKNOWN")
	s.Advance(90 * time.Second)
	s.deduct(start+"B", 1).Want(200).Has(J{"balance": 126.5}) // the first one's entry did not pass for it
	s.void(start + "A").Want(200)
	s.row(start + "B").Has(J{"status": "deducted"})
}

func TestPointsAreCountedExactly(t *testing.T) {
	s := open(t)
	s.setMember(lia, 0.87)
	for i, left := range []string{"0.58", "0.29", "0"} {
		s.deduct(fmt.Sprint(i), 0.29).Want(200).Has(J{"balance": left})
	}
	s.deduct("one more", 0.01).WantError(409, "INSUFFICIENT")
}

func TestBadInputIsRefusedAndChangesNothing(t *testing.T) {
	s := open(t)
	refused := func(field string, reply Response) {
		t.Helper()
		if reply.WantError(422, "INVALID"); !strings.Contains(reply.Text("message"), field) {
			t.Errorf("%s does not name %s", reply.Body, field)
		}
	}
	s.wantCalls(0, 0, func() {
		for _, points := range []json.Number{"0", "-0", "-1", "1.005", "1e30", "1e-30", "1.0000000000000000001", "100000000000"} {
			refused("cp", s.deduct("ref", points))
		}
		refused("cp", s.deduct("ref", "15"))
		refused("cp", s.deduct("ref", nil))
		refused("ref", s.deduct("", 1))
		refused("ref", s.deduct(strings.Repeat("x", 129), 1))
		for _, memberID := range []string{"", "SH|1", "SH 1", lia + strings.Repeat("0", 24)} {
			refused("memberId", s.deductFrom(memberID, "ref", 1))
		}
	})
}
