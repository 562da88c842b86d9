package points_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"lunas/shared/points/deductions"
	"lunas/shared/sandbox/hostsim"
	"lunas/shared/sandbox/sandboxtest"
)

func TestPartOfADeductionComesBackOnceAndAVoidGivesTheRest(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.wantCalls(3, 1, func() { s.giveBack("receipt", "first", 4).Want(200).Has(J{"balance": 117.5}) })
	s.giveBack("receipt", "second", 0.5).Want(200).Has(J{"balance": 118})
	s.wantHostCalls(0, func() {
		if repeat := s.giveBack("receipt", "first", 4).Want(200).Has(J{"balance": 117.5}); repeat.Header.Get("Idempotent-Replayed") != "true" {
			t.Errorf("got %v", repeat.Header)
		}
		s.giveBack("receipt", "too much", 10.51).WantError(409, "OVER_REFUND").Has(J{"values.left": "10.5"})
		s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
	})
	s.row("receipt").Has(J{"status": "deducted", "cp": 15, "returnedCp": 4.5, "netCp": 10.5, "returns.#": 2, "returns.0.status": "done"})

	s.void("receipt").Want(200).Has(J{"balance": 128.5})
	s.giveBack("receipt", "after the void", 1).WantError(409, "OVER_REFUND")
	s.giveBack("receipt", "second", 0.5).Want(200).Has(J{"balance": 118})
	s.wantOnHost("128.5")
	s.wantEvents("points.returned", 2)
	s.wantEvents("points.voided", 1)
	wantDifferences(t, s.compare("").Has(J{"matched": 1}))
}

func TestAVoidAfterEverythingWasReturnedGivesNothing(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.giveBack("receipt", "all", 15).Want(200)
	s.wantHostCalls(0, func() { s.void("receipt").Want(200).Has(J{"balance": nil}) })
	s.row("receipt").Has(J{"status": "voided"})
	s.wantOnHost("128.5")
}

func TestAReturnThatCannotBeMadeChangesNothing(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.deduct("other", 5).Want(200)
	s.deduct("refused", 500).Want(409)
	s.giveBack("receipt", "used", 1).Want(200)
	s.wantHostCalls(0, func() {
		s.giveBack("never sent", "new", 1).WantError(404, "NOT_FOUND")
		s.giveBack("refused", "new", 1).WantError(409, "OVER_REFUND")
		s.giveBack("receipt", "used", 2).WantError(422, "REFERENCE_REUSED")
		s.giveBack("other", "used", 1).WantError(422, "REFERENCE_REUSED")
		s.till.Post("/api/as400/return-cp", J{"memberId": "SH-7", "ref": "receipt", "returnRef": "new", "cp": 1}).WantError(422, "REFERENCE_REUSED")
		s.giveBack("receipt", "", 1).WantError(422, "INVALID")
		for _, points := range []any{0, -1, 0.001, "1", nil} {
			s.giveBack("receipt", "new", points).WantError(422, "INVALID")
		}
	})
	finish := s.stall("deduct", before, func() Response { return s.deduct("running", 1) })
	s.giveBack("receipt", "new", 1).WantError(423, "LOCKED")
	s.giveBack("running", "new", 1).WantError(423, "LOCKED")
	finish().Want(200)
	s.row("receipt").Has(J{"returns.#": 1})
	s.giveBack("other", "new", 2).Want(200).Has(J{"balance": 110.5})
}

func TestAReturnWaitsToKnowItsDeduction(t *testing.T) {
	s := open(t)
	s.line.once("deduct", loseReply)
	s.deduct("made", 15).Want(504)
	s.giveBack("made", "back", 5).Want(200).Has(J{"balance": 118.5})
	s.line.once("deduct", loseCall)
	s.deduct("lost", 15).Want(504)
	s.giveBack("lost", "too early", 5).WantError(504, "OUTCOME_UNKNOWN")
	s.passMinutes(2)
	s.giveBack("lost", "too early", 5).WantError(409, "OVER_REFUND")
	s.wantOnHost("118.5")
}

func TestTwelveRacingReturnsOfThirtyPercentGiveThree(t *testing.T) {
	s := open(t, direct)
	s.deduct("receipt", 100).Want(200)
	send := func(i int) Response { return s.giveBack("receipt", fmt.Sprint("return ", i), 30) }
	replies := sandboxtest.AtOnce(12, send)
	s.passMinutes(1)
	var made int
	for i, first := range replies {
		if last := send(i); last.Status == 200 {
			made++
		} else if last.WantError(409, "OVER_REFUND"); first.Status/100 == 2 {
			t.Errorf("return %d was accepted, and then was not", i)
		}
	}
	if made != 3 {
		t.Errorf("%d returns were made", made)
	}
	s.wantOnHost("118.5")
}

func TestWhatFollowsAnUnknownReturnWaitsForIt(t *testing.T) {
	for name, lose := range map[string]hook{"its call is lost": loseCall, "its reply is lost": loseReply} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.deduct("receipt", 15).Want(200)
			s.line.once("reverse", lose)
			s.giveBack("receipt", "first", 4).Want(202).Has(J{"balance": nil})
			s.line.once("journal", loseCall)
			s.giveBack("receipt", "second", 10).Want(202)
			s.giveBack("receipt", "third", 2).WantError(409, "OVER_REFUND")
			s.line.once("journal", loseCall)
			s.void("receipt").Want(202)

			s.passMinutes(2)
			s.row("receipt").Has(J{"status": "voided", "returnedCp": 14})
			s.giveBack("receipt", "first", 4).Want(200).Has(J{"balance": 117.5})
			s.giveBack("receipt", "second", 10).Want(200).Has(J{"balance": 127.5})
			s.void("receipt").Want(200).Has(J{"balance": 128.5})
			s.wantOnHost("128.5")
			s.Get("/api/as400/reversals").Has(J{"items.#": 3})
		})
	}
}

func TestAnOutcomeThatCouldNotBeStoredIsBookedBeforeTheNextReversalIsSent(t *testing.T) {
	s := open(t, direct)
	s.deduct("receipt", 15).Want(200)
	s.Fault("as400", "unauthorized")
	s.giveBack("receipt", "first", 4).Want(202)
	s.giveBack("receipt", "second", 1).Want(202)
	s.Fault("as400", "none")
	s.atWrite(2, func(func() error) error { return errors.New("the table is out of reach") })
	s.giveBack("receipt", "first", 4).Want(200)
	s.passMinutes(1)
	s.wantOnHost("118.5")
	s.wantEvents("points.returned", 2)
}

func TestReconciliationKnowsReturns(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.giveBack("receipt", "twice", 1).Want(200)
	s.Advance(24 * time.Hour)
	s.giveBack("receipt", "fine", 2).Want(200)
	s.giveBack("receipt", "lost", 3).Want(200)
	wantDifferences(t, s.compare(saturday))

	if err := s.Sandbox.Host.Lose(t.Context(), deductions.ReturnHostRef("lost")); err != nil {
		t.Fatal(err)
	}
	s.onHost(hostsim.Movement{Type: "REVERSE", Ref: deductions.ReturnHostRef("twice"), MemberID: lia, Hundredths: 1_00})
	wantDifferences(t, s.compare(saturday), "missing_upstream receipt -3 <nil>", "repeated receipt -1 -2")
}

func TestAHostThatGivesEverythingBackForAReturnIsSentNothingMore(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.line.once("reverse", loseCall)
	s.giveBack("receipt", "part", 4).Want(202)
	s.onHost(hostsim.Movement{Type: "REVERSE", Ref: deductions.ReturnHostRef("part"), MemberID: lia, Hundredths: 15_00})
	s.void("receipt").Want(202)
	s.passMinutes(3)
	s.wantOnHost("128.5")
	wantDifferences(t, s.compare(""), "amount receipt -4 -15")
}

func TestAReturnOfWhatTheHostLostWaitsForTheDeductionOrItsVoid(t *testing.T) {
	tests := map[string]struct {
		mend            func(store)
		status, balance string
	}{
		"entered again": {func(s store) { s.onHost(deducted(deductions.HostRef("receipt"), 15_00)) }, "done", "117.5"},
		"voided":        {func(s store) { s.void("receipt").Want(200).Has(J{"balance": nil}) }, "refused", "128.5"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.deduct("receipt", 15).Want(200)
			s.Delete("/sandbox/journal/receipt").Want(204)
			s.giveBack("receipt", "part", 4).Want(202)
			tt.mend(s)
			s.passMinutes(1)
			s.row("receipt").Has(J{"returns.0.status": tt.status})
			s.wantOnHost(tt.balance)
			wantDifferences(t, s.compare(""))
		})
	}
}

func TestADeductionTakesFiftyReturnsAndThenAVoid(t *testing.T) {
	s := open(t, direct)
	s.deduct("receipt", 15).Want(200)
	for i := range 50 {
		s.giveBack("receipt", fmt.Sprint(i), 0.01).Want(200)
	}
	s.giveBack("receipt", "one more", 0.01).WantError(429, "LIMIT_REACHED")
	s.void("receipt").Want(200).Has(J{"balance": 128.5})
}
