package points_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/sandbox/hostsim"
	"lunas/shared/sandbox/sandboxtest"
)

const month = 30 * 24 * time.Hour

func (s store) setHostClock(c J) { s.Do(http.MethodPut, "/sandbox/as400/clock", c).Want(200) }

// waitOnRecordLock has a deduction's call hang up while the host waits for the member's record.
// The function that it returns releases the record, and waits for the host to finish.
func (s store) waitOnRecordLock(ref string, points any) (release func()) {
	lock, finished := s.Sandbox.Host.LockRecord(lia), make(chan struct{})
	s.line.once("deduct", func(deliver func()) bool {
		go func() {
			deliver()
			close(finished)
		}()
		return false
	})
	s.deduct(ref, points).WantError(504, "OUTCOME_UNKNOWN")
	return func() {
		lock.Release()
		<-finished
	}
}

func TestADeductionThatWaitsOnARecordLockIsMadeOnceWhateverTheHostsClock(t *testing.T) {
	for name, hostClock := range map[string]J{
		"in UTC":                          {"zone": "UTC"},
		"in UTC, and not telling":         {"zone": "UTC", "hidden": true},
		"two minutes behind":              {"aheadSeconds": -120},
		"two minutes behind, not telling": {"aheadSeconds": -120, "hidden": true},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.setHostClock(hostClock)
			s.deduct("earlier", 1).Want(200)
			release := s.waitOnRecordLock("receipt", 15)
			s.Advance(110 * time.Second)
			s.Tick()
			s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")
			s.wantProblems("as400_clock")

			release()
			s.deduct("receipt", 15).Want(200).Has(J{"balance": 112.5})
			s.wantOnHost("112.5")
		})
	}
}

func TestAHostWhoseClockAgreesRefusesTheCallThatWaitedTooLong(t *testing.T) {
	s := open(t)
	s.setHostClock(J{"aheadSeconds": -25})
	release := s.waitOnRecordLock("receipt", 15)
	s.Advance(110 * time.Second)
	s.Tick()
	s.row("receipt").Has(J{"status": "not_sent"})
	s.wantProblems()
	release()
	s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
}

func TestAbsenceProvesNothingUntilADeductionHasShownTheHostsClock(t *testing.T) {
	s := open(t)
	s.setHostClock(J{"hidden": true})
	for _, ref := range []string{"first ever", "after a long pause"} {
		s.line.once("deduct", loseCall)
		s.deduct(ref, 15).Want(504)
		s.passMinutes(3)
		if row := s.row(ref).Has(J{"status": "unknown"}); !strings.Contains(row.Text("reason"), "clock") {
			t.Errorf("got %s", row.Body)
		}
		s.deduct("another, for "+ref, 1).Want(200)
		s.deduct(ref, 15).Want(200)
		s.Advance(2 * time.Hour)
	}
	s.wantOnHost("96.5")
	s.wantProblems()
}

func TestAReversalIsNotSentAgainToAHostWhoseClockDiffers(t *testing.T) {
	s := open(t)
	s.setHostClock(J{"zone": "UTC"})
	s.deduct("receipt", 15).Want(200)
	s.line.once("reverse", loseCall)
	s.void("receipt").Want(202)
	s.passMinutes(5)
	s.Get("/api/as400/calls?operation=reverse").Has(J{"items.#": 1})
	s.row("receipt").Has(J{"status": "unknown"})
}

func TestAHostThatCallsEverythingLateHasAClockProblem(t *testing.T) {
	s := open(t)
	s.setHostClock(J{"zone": "Asia/Makassar", "hidden": true})
	s.deduct("receipt", 1).WantError(503, "UNAVAILABLE")
	s.passMinutes(1)
	s.wantProblems("as400_clock")
	s.setHostClock(J{"hidden": true})
	s.deduct("receipt", 1).Want(200)
	s.passMinutes(1)
	s.wantProblems()
}

func TestCorrectingTheZoneDoesNotShortenADeadlineThatWasAlreadySent(t *testing.T) {
	var zone atomic.Pointer[time.Location]
	s := open(t, func(o *sandboxtest.Options) {
		throughLine := o.Config
		o.Config = func(c *app.Config) {
			throughLine(c)
			c.AS400.Zone = zone.Load()
		}
	})
	s.setHostClock(J{"zone": "UTC"})
	s.line.once("deduct", loseCall)
	s.deduct("receipt", 15).Want(504)
	s.passMinutes(1)
	if got := s.wantProblems("as400_clock")[0]; got.Values["difference"] != "-420 min" {
		t.Errorf("got %+v", got)
	}

	zone.Store(time.UTC)
	s.till.URL = s.Another().URL
	s.Advance(7*time.Hour + 29*time.Second)
	s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")
	s.Advance(time.Second)
	s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
}

func TestWhatAHostInAnotherZonePutOnAnotherDayIsNotCalledMissing(t *testing.T) {
	s := open(t, direct)
	s.setHostClock(J{"zone": "UTC"})
	s.Advance(untilMidnight + time.Hour)
	for i := range 120 { // more than one run looks up
		s.deduct(fmt.Sprint(i), 0.01).Want(200)
	}
	wantDifferences(t, s.compare(saturday))
}

// jumpy is a store whose own clock, but not the host's, can be put ahead and back.
func jumpy(t *testing.T) (s store, setAhead func(time.Duration)) {
	var own sandboxtest.WrongClock
	s = open(t, func(o *sandboxtest.Options) { o.Clock = own.Now })
	return s, func(by time.Duration) {
		own.SetAhead(by)
		s.Sandbox.Host.SetClock(hostsim.Clock{Ahead: -by})
	}
}

func TestReconciliationGoesOnAfterTheClockWasAMonthAhead(t *testing.T) {
	s, setAhead := jumpy(t)
	s.passMinutes(1)
	setAhead(month)
	s.passMinutes(2)
	s.wantProblems("as400_clock")
	setAhead(0)

	for _, ref := range []string{"today's", "tomorrow's"} {
		s.passMinutes(1)
		s.deduct(ref, 1).Want(200)
		s.Delete("/sandbox/journal/" + ref).Want(204)
		s.Advance(time.Hour)
		s.RunSchedule()
		wantDifferences(t, s.Get("/api/as400/reconciliation"), "missing_upstream "+ref+" 1 <nil>")
		s.Advance(23 * time.Hour)
	}
	s.wantProblems("points_difference", "points_difference")
}

func TestAFunctionThatDiedWhileTheClockWasAheadBlocksNobody(t *testing.T) {
	s, setAhead := jumpy(t)
	setAhead(month)
	s.dieAt(2, before)
	s.deduct("receipt", 15).Want(0)
	setAhead(0)

	s.Get("/api/as400/locks").Has(J{"items.#": 0})
	s.deduct("next", 1).Want(200).Has(J{"balance": 112.5})
	s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
}

func TestThePasswordIsStillGuardedAfterASignInWhileTheClockWasAhead(t *testing.T) {
	s, setAhead := jumpy(t)
	setAhead(month)
	s.Post("/api/as400/sign-in", nil).Want(200)
	setAhead(0)
	s.Fault("as400", "unauthorized")
	s.wantHostCalls(1, func() {
		for _, ref := range []string{"1", "2", "3"} {
			s.deduct(ref, 1).WantError(503, "UNAVAILABLE")
		}
	})
}
