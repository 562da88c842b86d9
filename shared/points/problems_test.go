package points_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/points/deductions"
	"lunas/shared/sandbox/sandboxtest"
)

func TestARejectedPasswordIsAProblemUntilTheHostAcceptsIt(t *testing.T) {
	s := open(t)
	s.passMinutes(1)
	s.wantProblems()
	for range 2 { // the second rejection stops the calls for good
		s.line.rejectOnce.Store(true)
		s.passMinutes(5)
	}
	s.Advance(72 * time.Hour)
	s.passMinutes(2)
	s.wantProblems("as400_password")
	s.Post("/api/as400/sign-in", nil).Want(200)
	s.wantProblems()
}

func TestAHostThatFailsTwiceInARowIsAProblemUntilItAnswers(t *testing.T) {
	for _, fault := range []string{"down", "garbage"} {
		t.Run(fault, func(t *testing.T) {
			s := open(t, direct)
			for range 2 {
				s.Fault("as400", fault)
				s.passMinutes(1)
				s.wantProblems()
				s.Fault("as400", "none")
				s.passMinutes(1)
			}
			s.Fault("as400", fault)
			began := s.Now().Add(time.Minute)
			s.passMinutes(3)
			if got := s.wantProblems("as400_unreachable")[0]; !got.Since.Equal(began) {
				t.Errorf("got %+v, want it to date from %v", got, began)
			}
			s.Fault("as400", "none")
			s.passMinutes(1)
			s.wantProblems()
		})
	}
}

func TestTheProblemsOfAHostEndWhenItIsTakenOutOfTheSettings(t *testing.T) {
	var removed atomic.Bool
	s := open(t, func(o *sandboxtest.Options) {
		o.Config = func(c *app.Config) {
			if removed.Load() {
				c.AS400.URL = ""
			}
		}
	})
	s.Fault("as400", "down")
	s.passMinutes(2)
	s.wantProblems("as400_unreachable")
	removed.Store(true)
	s.Restart()
	s.passMinutes(1)
	s.wantProblems()
}

func TestAnOldUnknownIsAProblemUntilItIsKnownWhoeverFindsOut(t *testing.T) {
	for name, findOut := range map[string]func(store){
		"the resolver": func(s store) { s.passMinutes(5) },
		"the till":     func(s store) { s.deduct("in doubt", 1).Want(200); s.passMinutes(1) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, direct)
			s.Fault("as400", "drop-reply")
			s.deduct("in doubt", 1).Want(504)
			s.passMinutes(2)
			s.wantProblems("as400_unreachable")
			s.Advance(15 * time.Minute)
			s.RunSchedule()
			if got := s.wantProblems("as400_unreachable", "points_unknown")[1]; !strings.Contains(got.English, "in doubt") {
				t.Errorf("got %+v", got)
			}
			s.Fault("as400", "none")
			findOut(s)
			s.wantProblems()
		})
	}
}

func TestADifferenceIsAProblemUntilItIsMended(t *testing.T) {
	s := open(t)
	s.deduct("lost", 1).Want(200)
	s.line.once("deduct", loseCall)
	s.deduct("fresh unknown", 1).Want(504)
	s.compare("").Has(J{"total": 1})
	s.wantProblems()

	s.Delete("/sandbox/journal/lost").Want(204)
	for range 5 {
		s.Advance(24 * time.Hour)
		s.RunSchedule()
		s.wantProblems("points_difference")
	}
	s.onHost(deducted(deductions.HostRef("lost"), 1_00))
	s.Advance(24 * time.Hour)
	s.RunSchedule()
	s.wantProblems()
}

func TestADifferenceIsAcceptedWithANoteUntilItChanges(t *testing.T) {
	s := open(t)
	for _, ref := range []string{"first", "second"} {
		s.deduct(ref, 2).Want(200)
		s.Delete("/sandbox/journal/" + ref).Want(204)
	}
	s.compare("")
	accept := func(ref, note string) Response {
		return s.Post("/api/as400/reconciliation/accept", J{"date": friday, "hostRef": deductions.HostRef(ref), "note": note})
	}
	accept("first", "  ").WantError(422, "INVALID")
	accept("no such", "why").WantError(404, "NOT_FOUND")
	accept("first", "written off").Want(200).Has(J{"ref": "first", "accepted.note": "written off", "accepted.at": "2026-03-13T03:00:00Z"})
	accept("first", "again").Want(200).Has(J{"accepted.note": "written off"})
	if got := s.wantProblems("points_difference")[0]; got.Values["count"] != "1" {
		t.Errorf("got %+v", got)
	}
	accept("second", "written off").Want(200)
	s.wantProblems()

	s.compare("").Has(J{"total": 2, "accepted": 2, "discrepancies.0.accepted.note": "written off"})
	s.wantProblems()
	s.wantEvents("points.discrepancy", 2)
	s.wantOnHost("128.5")

	s.onHost(deducted(deductions.HostRef("first"), 20_00))
	s.compare("").Has(J{"total": 2, "accepted": 1})
	s.wantProblems("points_difference")
}

func TestAComparisonUnderWayDoesNotUndoAnAcceptance(t *testing.T) {
	s := open(t)
	s.deduct("lost", 2).Want(200)
	s.Delete("/sandbox/journal/lost").Want(204)
	s.compare("")
	finish := s.stall("journal", after, func() Response { return s.compare("") })
	s.Post("/api/as400/reconciliation/accept", J{"date": friday, "hostRef": deductions.HostRef("lost"), "note": "written off"}).Want(200)
	finish().Has(J{"total": 1, "accepted": 1})
	s.wantProblems()
}
