package points_test

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/app/local"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/table"
	"lunas/shared/points/deductions"
	"lunas/shared/sandbox/hostsim"
	"lunas/shared/sandbox/sandboxtest"
)

const (
	friday, saturday = "2026-03-13", "2026-03-14"
	untilMidnight    = 14 * time.Hour
)

func deducted(hostRef string, hundredths int64) hostsim.Movement {
	return hostsim.Movement{Type: "DEDUCT", Ref: hostRef, MemberID: lia, Hundredths: -hundredths}
}

// wantDifferences compares the discrepancies, each as "kind ref localCp upstreamCp", in order of kind.
func wantDifferences(t *testing.T, result Response, want ...string) {
	t.Helper()
	var got []string
	for i := range result.Int("discrepancies.#") {
		field := func(name string) string { return result.Text(fmt.Sprintf("discrepancies.%d.%s", i, name)) }
		got = append(got, strings.Join([]string{field("kind"), field("ref"), field("localCp"), field("upstreamCp")}, " "))
	}
	if slices.Sort(got); !slices.Equal(got, want) || result.Int("total") != int64(len(want)) || result.Text("checkedAt") == "<nil>" {
		t.Fatalf("got %q, want %q, in %s", got, want, result.Body)
	}
}

func TestEachKindOfDifferenceIsFoundAndAnnouncedOnce(t *testing.T) {
	s := open(t)
	s.Get("/api/as400/reconciliation").Has(J{"date": friday, "checkedAt": nil, "discrepancies.#": 0})
	for _, ref := range []string{"fine", "SUB/lost", "altered", "twice", "voided"} {
		s.deduct(ref, 2).Want(200)
	}
	s.void("voided").Want(200)
	s.deduct("refused", 500).Want(409)
	s.Post("/sandbox/journal", J{"memberId": lia, "cp": 40}).Want(200)
	s.Post("/sandbox/journal", J{"memberId": lia, "cp": -3.25}).Want(200)
	wantDifferences(t, s.compare("").Has(J{"matched": 5}))

	s.Delete("/sandbox/journal/" + url.PathEscape("SUB/lost")).Want(204)
	s.Delete("/sandbox/journal/altered").Want(204)
	s.onHost(deducted(deductions.HostRef("altered"), 20), deducted(deductions.HostRef("twice"), 200), deducted("DSTRANGER", 700), deducted(deductions.HostRef("refused"), 100))
	s.line.once("deduct", loseCall)
	s.deduct("in doubt", 9).Want(504)
	for range 2 {
		wantDifferences(t, s.compare("").Has(J{"matched": 2, "discrepancies.0.memberId": lia}),
			"amount altered 2 0.2", "missing_local DSTRANGER <nil> 7", "missing_local refused <nil> 1",
			"missing_upstream SUB/lost 2 <nil>", "repeated twice 2 4", "unknown in doubt 9 <nil>")
	}
	s.wantEvents("points.discrepancy", 6)
}

func TestALossShowsWithinTheHourAndOnceMoreAfterMidnight(t *testing.T) {
	s := open(t)
	s.deduct("morning", 1).Want(200)
	s.deduct("evening", 2).Want(200)
	s.RunSchedule()
	s.Delete("/sandbox/journal/morning").Want(204)
	s.Advance(59 * time.Minute)
	s.RunSchedule()
	wantDifferences(t, s.Get("/api/as400/reconciliation"))
	s.passMinutes(1)
	wantDifferences(t, s.Get("/api/as400/reconciliation"), "missing_upstream morning 1 <nil>")

	s.Delete("/sandbox/journal/evening").Want(204)
	s.Advance(untilMidnight)
	s.RunSchedule()
	final := s.Get("/api/as400/reconciliation?date=" + friday)
	wantDifferences(t, final, "missing_upstream evening 2 <nil>", "missing_upstream morning 1 <nil>")
	wantDifferences(t, s.Get("/api/as400/reconciliation").Has(J{"date": saturday}))

	s.Advance(2 * time.Hour)
	s.RunSchedule()
	s.Get("/api/as400/reconciliation?date=" + friday).Has(J{"checkedAt": final.Text("checkedAt")})
	s.Post("/api/as400/reconciliation?date=2026-03-15", nil).WantError(422, "INVALID")
}

func TestADeductionInFlightIsNoAlarm(t *testing.T) {
	s := open(t)
	for i, afterActing := range []bool{before, after} {
		finish := s.stall("deduct", afterActing, func() Response { return s.deduct(fmt.Sprint(i), 1) })
		wantDifferences(t, s.compare(""))
		finish().Want(200)
	}
	// These begin and end between the comparison's reading of one side and of the other.
	for i, afterActing := range []bool{before, after} {
		finish := s.stall("journal", afterActing, func() Response { return s.compare("") })
		s.deduct(fmt.Sprint("meanwhile ", i), 1).Want(200)
		s.void(fmt.Sprint(i)).Want(200)
		wantDifferences(t, finish())
	}
	s.wantEvents("points.discrepancy", 0)
}

func TestMidnightIsNoAlarm(t *testing.T) {
	s := open(t)
	s.deduct("voided next day", 3).Want(200)
	s.Advance(untilMidnight - time.Second)
	finish := s.stall("deduct", before, func() Response { return s.deduct("straddles", 1) })
	s.Advance(2 * time.Second)
	finish().Want(200)
	s.Advance(time.Hour)
	s.void("voided next day").Want(200)
	wantDifferences(t, s.compare(friday).Has(J{"matched": 2}))
	wantDifferences(t, s.compare(saturday).Has(J{"matched": 0}))

	// What goes wrong with an earlier day's receipt shows on the day that it happens.
	if err := s.Sandbox.Host.Lose(t.Context(), "R"+deductions.HostRef("voided next day")[1:]); err != nil {
		t.Fatal(err)
	}
	s.onHost(deducted(deductions.HostRef("voided next day"), 300))
	wantDifferences(t, s.compare(saturday), "missing_upstream voided next day -3 <nil>", "repeated voided next day 3 6")
}

// laggingIndex answers queries of the ledger's index with what they first returned.
type laggingIndex struct {
	table.Engine
	answers chan map[table.Range][]table.Item
}

func (e laggingIndex) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	if !strings.HasPrefix(r.PK, "points#ledger") {
		return e.Engine.Query(ctx, r)
	}
	answers := <-e.answers
	defer func() { e.answers <- answers }()
	var err error
	if _, asked := answers[r]; !asked {
		answers[r], err = e.Engine.Query(ctx, r)
	}
	return answers[r], err
}

func TestAnIndexThatLagsIsNoAlarm(t *testing.T) {
	index := laggingIndex{answers: make(chan map[table.Range][]table.Item, 1)}
	index.answers <- map[table.Range][]table.Item{}
	s := open(t, func(o *sandboxtest.Options) {
		o.Storage = func(storage *local.Storage) { index.Engine, storage.Table = storage.Table, &index }
	})
	s.line.once("deduct", loseCall)
	s.deduct("stale", 1).Want(504)
	wantDifferences(t, s.compare(""), "unknown stale 1 <nil>")
	s.Advance(90 * time.Second)
	s.deduct("stale", 1).Want(200)
	s.deduct("unlisted", 2).Want(200)
	wantDifferences(t, s.compare("").Has(J{"matched": 2}))
}

func TestAHostThatFailsLeavesTheLastComparisonAndSaysSo(t *testing.T) {
	s := open(t, direct)
	s.deduct("receipt", 1).Want(200)
	checkedAt := s.compare("").Has(J{"error": nil}).Text("checkedAt")
	s.Advance(time.Minute)
	s.Fault("as400", "garbage")
	if failed := s.compare("").Has(J{"checkedAt": checkedAt, "matched": 1, "total": 0}); !strings.Contains(failed.Text("error"), "journal") {
		t.Errorf("got %s", failed.Body)
	}
	s.Fault("as400", "none")
	s.passMinutes(1)
	s.Get("/api/as400/reconciliation").Has(J{"error": nil, "checkedAt": "2026-03-13T03:02:00Z"})
}

func TestEveryDifferenceOfABadDayIsListed(t *testing.T) {
	s := open(t, direct)
	const strangers = 1200
	var movements []hostsim.Movement
	for i := range strangers {
		movements = append(movements, deducted(fmt.Sprint("D", i), 1))
	}
	for batch := range slices.Chunk(movements, 49) {
		s.onHost(batch...)
	}
	first := s.compare("").Has(J{"total": strangers, "discrepancies.#": 1000})
	s.Get("/api/as400/reconciliation?cursor=" + first.Text("nextCursor")).Has(J{"discrepancies.#": strangers - 1000, "nextCursor": nil})

	s.Tick()
	s.Get("/api/as400/members/" + lia).Has(J{"cpBalance": 116.5, "movements.#": 20})
}

func TestADayOnWhichTheScheduleNeverRanIsStillCompared(t *testing.T) {
	s := open(t)
	s.RunSchedule()
	s.Advance(24 * time.Hour)
	s.deduct("receipt", 1).Want(200)
	s.Delete("/sandbox/journal/receipt").Want(204)
	s.Advance(48 * time.Hour)
	s.RunSchedule()
	wantDifferences(t, s.Get("/api/as400/reconciliation?date="+saturday), "missing_upstream receipt 1 <nil>")
	s.wantHostCalls(1, s.RunSchedule) // the sync alone
}

func TestTheDayToCompareMayComeInTheBody(t *testing.T) {
	s := open(t)
	s.Advance(24 * time.Hour)
	s.Post("/api/as400/reconciliation", J{"date": friday}).Want(202).Has(J{"date": friday})
	s.Post("/api/as400/reconciliation", J{"date": "13/03/2026"}).WantError(422, "INVALID")
	for _, nothing := range []string{"", "{}", "null"} {
		s.Post("/api/as400/reconciliation", nothing).Want(202).Has(J{"date": saturday})
	}
}

func TestAComparisonThatRunsOutOfTimeSaysSo(t *testing.T) {
	s := open(t)
	running, timeUp := context.WithCancel(t.Context())
	s.line.once("journal", func(func()) bool { timeUp(); return false })
	compareDay := s.App.Points.Module().Workers[0].Handlers["compare-day"]
	if _, err := compareDay(running, jobs.Job{Subject: friday}); err == nil {
		t.Fatal("the run would not be tried again")
	}
	if result := s.Get("/api/as400/reconciliation").Has(J{"checkedAt": nil}); !strings.Contains(result.Text("error"), "time") {
		t.Errorf("got %s", result.Body)
	}
}

func TestNoneOfManyReplayedDeductionsPassesAsAgreed(t *testing.T) {
	s := open(t, direct)
	const replayed = 120 // more than one run looks up
	for i := range replayed {
		s.deduct(fmt.Sprint(i), 0.01).Want(200)
	}
	s.Advance(24 * time.Hour)
	for i := range replayed {
		s.onHost(deducted(deductions.HostRef(fmt.Sprint(i)), 1))
	}
	s.compare(saturday).Has(J{"total": replayed})
}
