package points_test

import (
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
)

func (s store) ruleOut(ref string) sandboxtest.Response {
	return s.Post("/api/as400/deduction/resolve", J{"ref": ref, "note": "no job waits"})
}

func TestAnAdminEndsACallThatWasLostWhileTheClockWasAMonthAhead(t *testing.T) {
	s, setAhead := jumpy(t)
	setAhead(month)
	s.line.once("deduct", loseCall)
	s.deduct("receipt", 15).Want(504)
	setAhead(0)
	s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")
	s.passMinutes(2)
	s.row("receipt").Has(J{"status": "unknown"})

	s.till.Post("/api/as400/deduction/resolve", J{"ref": "receipt", "note": "mine"}).Want(403)
	s.Fault("as400", "down")
	s.ruleOut("receipt").WantError(504, "OUTCOME_UNKNOWN")
	s.Fault("as400", "none")
	if row := s.ruleOut("receipt").Want(200).Has(J{"status": "not_sent"}); !strings.Contains(row.Text("reason"), "no job waits") {
		t.Errorf("got %s", row.Body)
	}
	s.ruleOut("receipt").WantError(409, "NOT_RESOLVABLE")
	s.Get("/api/audit?action=points.rule_out").Want(200).Has(J{"items.#": 1, "items.0.subject": "receipt"})
	s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
	s.wantOnHost("113.5")
}

func TestRulingOutACallThatWentThroughFindsItInstead(t *testing.T) {
	s := open(t)
	s.setHostClock(J{"zone": "UTC"})
	release := s.waitOnRecordLock("receipt", 15)
	s.ruleOut("receipt").WantError(409, "NOT_RESOLVABLE").Has(J{"reason": "call_too_recent"})
	s.Advance(110 * time.Second)
	release()
	s.ruleOut("receipt").Want(200).Has(J{"status": "deducted"})
	s.deduct("receipt", 15).Want(200)
	s.wantOnHost("113.5")
}

func TestAVoidWhoseLostCallIsRuledOutIsFinishedByLunas(t *testing.T) {
	s := open(t)
	s.setHostClock(J{"zone": "UTC"})
	s.deduct("receipt", 15).Want(200)
	s.line.once("reverse", loseCall)
	s.void("receipt").Want(202)
	s.passMinutes(20)
	s.wantProblems("as400_clock", "points_unknown")
	s.ruleOut("receipt").Want(200)
	s.passMinutes(1)
	s.row("receipt").Has(J{"status": "voided"})
	s.wantOnHost("128.5")
	s.wantProblems("as400_clock")
}
