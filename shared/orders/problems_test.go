package orders_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/problems"
)

// wantProblems compares the kinds of problem that orders have raised.
func (s *shop) wantProblems(want ...string) []problems.Problem {
	s.T.Helper()
	all, err := s.App.Problems.All(s.T.Context())
	s.must(err)
	all = slices.DeleteFunc(all, func(p problems.Problem) bool { return !strings.HasPrefix(p.Page, "orders") })
	var got []string
	for _, p := range all {
		got = append(got, p.Kind)
	}
	if !slices.Equal(got, want) {
		s.T.Fatalf("the problems are %q, want %q", got, want)
	}
	return all
}

func TestAnEmptyAccountIsAProblemUntilItIsFundedThoughNobodyOrders(t *testing.T) {
	inBothDialects(t, func(t *testing.T, s *shop) {
		s.must(s.Sandbox.Numbers.SetFunds(t.Context(), 2499))
		s.order()
		s.pass(72 * time.Hour)
		s.wantProblems("provider_refuses")

		s.must(s.Sandbox.Numbers.SetFunds(t.Context(), 2500))
		s.pass(time.Minute)
		s.wantProblems()
		s.pass(time.Minute)
		s.wantCalls("getBalance", 2)
	})
}

func TestABanIsAProblemUntilItEnds(t *testing.T) {
	s := start(t)
	s.Post("/sandbox/numbers", JSON{"bannedForSeconds": 1800}).Want(200)
	s.order()
	s.pass(29 * time.Minute)
	s.wantProblems("provider_refuses")
	s.pass(time.Minute)
	s.wantProblems()
}

func TestAKeyThatIsRefusedAtTheCatalogIsAProblem(t *testing.T) {
	s := start(t)
	s.Fault("numbers", "unauthorized")
	s.Get("/api/catalog").Want(503)
	s.pass(time.Hour)
	s.wantProblems("provider_refuses")
	s.Fault("numbers", "none")
	s.pass(time.Minute)
	s.wantProblems()
}

func TestAProviderThatStaysSilentIsAProblemAndABriefSilenceIsNot(t *testing.T) {
	s := start(t)
	s.orderDuring("down")
	s.pass(3 * time.Minute)
	s.wantProblems()

	s.Fault("numbers", "garbage")
	s.pass(time.Minute)
	s.pass(time.Minute)
	s.wantProblems()
	s.pass(time.Minute)
	s.wantProblems("provider_down")
	s.Fault("numbers", "none")
	s.pass(time.Minute)
	s.wantProblems()
}

func TestAnOldUnknownOrderIsAProblemUntilItIsResolved(t *testing.T) {
	s := start(t)
	o := s.stuck()
	s.pass(30 * 24 * time.Hour)
	if p := s.wantProblems("order_unknown")[0]; p.Subject != o.Text("id") || !strings.Contains(p.English, "Rp5.525") {
		t.Errorf("got %+v", p)
	}
	s.Post(path(o)+"/settle", JSON{"outcome": "release", "reason": "refunded"}).Want(200)
	s.wantProblems()
}
