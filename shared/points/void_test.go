package points_test

import (
	"testing"
	"time"
)

func TestAVoidGivesBackOnceAndIsFinal(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.till.Post("/api/as400/void-cp", J{"memberId": "SH-7", "ref": "receipt"}).WantError(422, "REFERENCE_REUSED")
	s.void("receipt").Want(200).Has(J{"balance": 128.5})
	s.deduct("other", 1).Want(200)
	s.wantCalls(2, 0, func() { s.void("receipt").Want(200).Has(J{"balance": 128.5}) })
	s.deduct("receipt", 15).WantError(409, "VOIDED")
	s.row("receipt").Has(J{"status": "voided", "cp": 15, "netCp": 0})
	s.wantOnHost("127.5")
	s.wantEvents("points.voided", 1)
}

func TestAVoidOfNothingStillClosesTheReference(t *testing.T) {
	s := open(t)
	s.deduct("too much", 500).Want(409)
	for _, ref := range []string{"too much", "still on its way"} {
		if reply := s.void(ref).Want(200); string(reply.Body) != `{"balance":null}`+"\n" {
			t.Errorf("got %s", reply.Body)
		}
		s.deduct(ref, 500).WantError(409, "VOIDED")
		s.row(ref).Has(J{"status": "voided"})
	}
	s.wantEvents("points.voided", 0)
}

func TestAVoidWhoseReplyIsLostGivesBackOnce(t *testing.T) {
	s := open(t, direct)
	s.deduct("receipt", 15).Want(200)
	s.Fault("as400", "drop-reply")
	for range 3 {
		s.void("receipt").Want(202)
		s.Advance(time.Minute)
		s.Tick()
	}
	s.deduct("receipt", 15).WantError(409, "VOIDED")
	s.row("receipt").Has(J{"status": "unknown"})
	s.Fault("as400", "none")
	s.void("receipt").Want(200).Has(J{"balance": 128.5})
	s.Advance(time.Hour)
	s.Tick()
	s.wantOnHost("128.5")
}

func TestTheResolverSendsALostReversalAgain(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.line.once("reverse", loseCall)
	s.void("receipt").Want(202)
	for range 2 {
		s.Advance(89 * time.Second)
		s.Tick()
		s.wantOnHost("113.5")
		s.line.once("reverse", loseCall)
		s.Advance(time.Second)
		s.Tick()
	}
	s.Advance(90 * time.Second)
	s.Tick()
	s.row("receipt").Has(J{"status": "voided"})
	s.wantOnHost("128.5")
	s.compare("").Has(J{"matched": 1, "discrepancies.#": 0})
}

func TestAVoidWinsOverADeductionThatIsNotYetKnown(t *testing.T) {
	for name, start := range map[string]func(store){
		"running": func(s store) {
			finish := s.stall("deduct", before, func() Response { return s.deduct("receipt", 15) })
			s.void("receipt").Want(202)
			finish().WantError(409, "VOIDED")
		},
		"reply lost": func(s store) {
			s.line.once("deduct", loseReply)
			s.deduct("receipt", 15).Want(504)
			s.void("receipt").Want(200).Has(J{"balance": 128.5})
		},
		"call lost": func(s store) {
			s.line.once("deduct", loseCall)
			s.deduct("receipt", 15).Want(504)
			s.void("receipt").Want(202)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			start(s)
			s.Advance(90 * time.Second)
			s.RunSchedule()
			s.row("receipt").Has(J{"status": "voided"})
			s.deduct("receipt", 15).WantError(409, "VOIDED")
			s.wantOnHost("128.5")
			s.compare("").Has(J{"discrepancies.#": 0})
		})
	}
}

func TestAVoidThatMeetsTheLockChangesNothing(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	finish := s.stall("deduct", before, func() Response { return s.deduct("other", 1) })
	s.void("receipt").WantError(423, "LOCKED")
	finish().Want(200)
	s.row("receipt").Has(J{"status": "deducted", "voidedAt": nil})
	s.void("receipt").Want(200).Has(J{"balance": 127.5})
}

func TestVoidingWhatTheHostLostMakesNoPoints(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.Delete("/sandbox/journal/receipt").Want(204)
	s.compare("").Has(J{"discrepancies.#": 1})
	s.void("receipt").Want(200).Has(J{"balance": nil})
	s.wantOnHost("128.5")
	s.compare("").Has(J{"discrepancies.#": 0, "total": 0})
}

func TestAVoidMayTakeAReferenceThatAnotherMembersReceiptLeftFree(t *testing.T) {
	s := open(t, direct)
	s.Fault("as400", "unauthorized")
	s.deductFrom("SH-7", "receipt", 15).WantError(503, "UNAVAILABLE")
	s.Fault("as400", "none")
	s.void("receipt").Want(200).Has(J{"balance": nil})
	s.deduct("receipt", 20).WantError(409, "VOIDED")
	s.row("receipt").Has(J{"memberId": lia, "status": "voided"})
}

func TestAVoidThatItsDeductionOvertakesGivesThePointsBack(t *testing.T) {
	s := open(t)
	s.atWrite(1, func(apply func() error) error {
		s.deduct("receipt", 15)
		return apply()
	})
	s.void("receipt").Want(200).Has(J{"balance": 128.5})
	s.wantOnHost("128.5")
}
