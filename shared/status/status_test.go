package status_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

type J = sandboxtest.JSON

func kind(severity problems.Severity) problems.Kind {
	return problems.Kind{Name: "a_" + string(severity), Severity: severity, English: "{name} needs you.", Indonesian: "{name} perlu Anda.", Page: "stores/{subject}"}
}

func wantReady(l *sandboxtest.Lunas, status int) {
	l.T.Helper()
	l.As("").Do(http.MethodHead, "/ready", nil).Want(status)
	if reply := l.As("").Get("/ready").Want(status); strings.Contains(string(reply.Body), "Kopi") {
		l.T.Errorf("it tells a stranger %s", reply.Body)
	}
}

func TestOnlyAnOutageIsUnreadyAndAChoreIsStillOK(t *testing.T) {
	l := shoptest.Start(t)
	l.Get("/api/status").Has(J{"ok": true, "problems.#": 0})
	for i, tt := range []struct {
		severity problems.Severity
		ok       bool
		ready    int
	}{{problems.Chore, true, 200}, {problems.Fault, false, 200}, {problems.Outage, false, 503}} {
		if err := l.App.Table.Commit(t.Context(), kind(tt.severity).Raise("s", l.Now(), problems.Values{"name": "Kopi"})); err != nil {
			t.Fatal(err)
		}
		l.Get("/api/status").Has(J{"ok": tt.ok, "problems.#": i + 1, "problems.0.severity": string(tt.severity)})
		wantReady(l, tt.ready)
	}
	l.Do(http.MethodHead, "/api/status", nil).Want(200)
	l.KeyFor(J{"name": "monitor", "role": "viewer"}).Get("/api/status?lang=id").Has(J{
		"problems.0.kind": "a_outage", "problems.0.subject": "s", "problems.0.since": "2026-03-13T03:00:00Z",
		"problems.0.message": "Kopi perlu Anda.", "problems.0.values.name": "Kopi", "problems.0.page": "stores/s",
	})
}

func TestOneKindCannotCrowdOutTheOthers(t *testing.T) {
	l := shoptest.Start(t)
	found := []problems.Problem{kind(problems.Chore).About("s", l.Now(), nil)}
	for i := range 300 {
		found = append(found, kind(problems.Fault).About(fmt.Sprint(i), l.Now(), nil))
	}
	if err := l.App.Problems.Replace(t.Context(), nil, found); err != nil {
		t.Fatal(err)
	}
	l.Get("/api/status").Has(J{"problems.#": 51, "problems.50.kind": "a_chore", "omitted": 250})
}

func TestATableThatTakesNoWriteShowsAndIsSeldomTried(t *testing.T) {
	l, tamper := shoptest.Tampered(t)
	tries := 0
	tamper.OnCommit(func([]table.Change, func() error) error {
		tries++
		return errors.New("access denied")
	})
	wantReady(l, 503)
	l.Get("/api/status").Has(J{"ok": false, "problems.0.kind": "cannot_store"})
	l.Get("/health").Want(200)
	if tries != 1 {
		t.Errorf("three requests tried %d writes", tries)
	}
	tamper.OnCommit(nil)
	l.Advance(10 * time.Second)
	wantReady(l, 200)
}

func TestARunWhileTheClockWasAheadHidesNoStoppedSchedule(t *testing.T) {
	var wrong sandboxtest.WrongClock
	l := sandboxtest.Start(t, sandboxtest.Options{Clock: wrong.Now})
	wrong.SetAhead(30 * 24 * time.Hour)
	l.RunSchedule()
	wrong.SetAhead(0)
	l.Advance(10 * time.Minute)
	l.Get("/api/status").Has(J{"problems.0.kind": "schedule_silent"})
}

func TestAScheduleThatHasStoppedShows(t *testing.T) {
	l := shoptest.Start(t)
	l.RunSchedule()
	l.Advance(10 * time.Minute)
	wantReady(l, 503)
	l.Get("/api/status").Has(J{"problems.0.kind": "schedule_silent"})
	l.Tick()
	wantReady(l, 200)
}
