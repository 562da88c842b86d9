package poller_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"lunas/shared/sandbox/shoptest"
	"lunas/shared/scopes"
)

const day = 24 * time.Hour

// wantProblems checks the kinds of problem that the schedule lists for the shop.
func wantProblems(s shoptest.Shop, want ...string) {
	s.T.Helper()
	s.RunSchedule()
	all, err := s.App.Problems.All(s.T.Context())
	var got []string
	for _, p := range all {
		if p.Subject == s.ID && p.Severity != "chore" {
			got = append(got, p.Kind)
		}
	}
	if err != nil || !slices.Equal(got, want) {
		s.T.Fatalf("got the problems %v, %v; want %v", got, err, want)
	}
}

// wantGap checks that the shop shows one gap: the stretch, and at most two minutes more at either end.
func wantGap(s shoptest.Shop, from, to time.Time) {
	s.T.Helper()
	var view scopes.ScopeView
	s.Get("/api/scopes/" + s.ID).Has(J{"feed.state": "ok", "feed.gaps.#": 1}).Into(&view)
	gap, widest := view.Feed.Gaps[0], scopes.Stretch{From: from.Add(-2 * time.Minute), To: to.Add(2 * time.Minute)}
	if !gap.Contains(scopes.Stretch{From: from, To: to}) || !widest.Contains(gap) {
		s.T.Fatalf("got the gap %v, want %v to %v", gap, from, to)
	}
	wantProblems(s, "feed_gap")
}

func importSales(s shoptest.Shop, times ...time.Time) {
	s.T.Helper()
	file := "Transaction ID,Merchant ID,Amount,Transaction time,Transaction Status\n"
	for _, at := range times {
		file += fmt.Sprintf("tx-%d,%s,700,%s,SETTLEMENT\n", at.Unix(), s.MerchantID, at.Format(time.RFC3339))
	}
	s.Do(http.MethodPost, "/api/scopes/"+s.ID+"/statements", file).Want(200)
	s.Drain()
}

func TestACatchUpGoesBackToTheWatermarkHoweverOld(t *testing.T) {
	t.Parallel()
	for _, outage := range []time.Duration{30 * time.Hour, 90 * day} {
		shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
			s.Fault("feed", "unauthorized")
			s.After(time.Hour)
			s.Feed(111)
			s.After(outage)
			s.Feed(222)
			wantProblems(s, "feed_failing")

			s.Fault("feed", "none")
			s.Tick()
			s.Rows("").Has(J{"items.#": 2})
			s.WantEvents("feed.recovered", 1)
			s.Get("/api/scopes/" + s.ID).Has(J{"feed.gaps.#": 0})
			wantProblems(s)
		})
	}
}

func TestWhatTheProviderNoLongerKeepsIsAGapUntilAStatementCoversIt(t *testing.T) {
	t.Parallel()
	s := alone(t, "gopay")
	began := s.Now()
	s.Advance(2 * time.Hour)
	waiting := s.Charge(25_000)
	s.Fault("feed", "down")
	s.Advance(40 * day)
	forgotten := s.Now().Add(-30 * day)
	s.Sandbox.Feeds.Withhold(time.Time{}, forgotten)
	s.Feed(111, J{"secondsAgo": (30*day - 5*time.Minute).Seconds()})
	s.Tick()
	s.Get("/api/scopes/" + s.ID).Has(J{"feed.state": "failing", "feed.gaps.#": 0})

	s.Fault("feed", "none")
	s.Tick()
	wantGap(s, began, forgotten)
	s.Rows("").Has(J{"items.#": 1})
	abandoned := s.Charge(9000)
	s.After(10 * time.Minute)
	abandoned.Is("EXPIRED")
	waiting.Is("PENDING")

	importSales(s, began.Add(time.Hour), began.Add(4*day))
	waiting.Is("EXPIRED")
	wantGap(s, began.Add(4*day), forgotten)
	importSales(s, began.Add(4*day), forgotten.Add(time.Hour))
	s.After(2 * day)
	s.Get("/api/scopes/" + s.ID).Has(J{"feed.gaps.#": 0})
	wantProblems(s)
}

func TestAStretchThatAlwaysFailsStopsNothingAfterItAndIsReadOnceItIsGiven(t *testing.T) {
	t.Parallel()
	s := alone(t, "shopee")
	s.After(time.Hour)
	paid, broken := s.Charge(25_000), s.Now()
	s.Sandbox.Feeds.Withhold(broken.Add(time.Minute), broken.Add(3*time.Minute))
	s.Advance(2 * time.Minute)
	paid.Pay()
	s.After(10 * time.Minute)
	s.Feed(111)
	s.FeedIs("failing")

	s.After(2 * time.Hour)
	wantGap(s, broken.Add(time.Minute), broken.Add(3*time.Minute))
	s.Rows("").Has(J{"items.#": 1})
	paid.Is("PENDING")

	s.Sandbox.Feeds.Withhold(time.Time{}, time.Time{})
	pass(s, 10*time.Minute, time.Minute)
	paid.Is("PAID")
	wantProblems(s)
}
