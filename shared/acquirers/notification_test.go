package acquirers_test

import (
	"strings"
	"testing"

	"lunas/shared/sandbox/acquirersim"
)

func TestAForgedNotificationIsRejectedAndAsksNothing(t *testing.T) {
	s := open(t)
	other := openIn(s.Lunas)
	p := s.Charge(25000)
	honest, queries := s.claim(p, acquirersim.Pending, 25000), s.acquirer.Calls("query")
	paid := s.claim(p, acquirersim.Paid, 25000)
	for _, forge := range []func(*acquirersim.Notification){
		func(n *acquirersim.Notification) { n.Signature = "" },
		func(n *acquirersim.Notification) { n.Signature = "not Base64" },
		func(n *acquirersim.Notification) { n.Signature = honest.Signature },
		func(n *acquirersim.Notification) { n.Timestamp = "2026-03-13T11:00:00+07:00" },
		func(n *acquirersim.Notification) { n.Body = strings.Replace(n.Body, "25000", "25001", 1) },
		func(n *acquirersim.Notification) { n.Body = "<html>" },
		func(n *acquirersim.Notification) { n.Path = strings.Replace(n.Path, s.ID, other.ID, 1) },
	} {
		forged := paid
		forge(&forged)
		s.notify(forged, 401)
	}
	for _, id := range []string{"scp_demo", "scp_none", strings.Repeat("x", 3000)} {
		astray := paid
		astray.Path = strings.Replace(paid.Path, s.ID, id, 1)
		s.notify(astray, 404)
	}
	p.Is("PENDING")
	s.wantCalls("query", queries)
}

func TestASignedNotificationPaysNothingByItself(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	for _, status := range []string{acquirersim.Paid, acquirersim.Refunded, acquirersim.Cancelled, acquirersim.Expired, "42"} {
		s.notify(s.claim(p, status, 25000), 200)
		s.notify(s.claim(p, status, 1), 200)
		p.Is("PENDING")
	}
	s.Rows("").Has(J{"items.#": 0})
}

func TestTheAmountIsTheAnswersAndNotTheNotifications(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	s.payQuietly(p)
	s.notify(s.claim(p, acquirersim.Paid, 900000), 200)
	p.Is("PAID").Has(J{"paidAmount": 25000})
}

func TestReplayedAndOutOfOrderNotificationsChangeNothing(t *testing.T) {
	s := open(t)
	p, next := s.Charge(25000), s.Charge(25000)
	earlier := s.claim(p, acquirersim.Pending, 25000)
	paid := s.payQuietly(p)
	for _, n := range []acquirersim.Notification{paid, earlier, paid, s.claim(p, acquirersim.Expired, 25000), paid} {
		s.notify(n, 200)
		p.Is("PAID")
	}
	s.refund(p, 25000)
	s.notify(paid, 200)

	next.Is("PENDING")
	s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "refunded"})
	s.WantEvents("payment.paid", 1)
}

func TestANotificationNeedsOnlyWhatTheStandardRequires(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	s.payQuietly(p)
	for _, reference := range []string{"A1-SOLD-WITHOUT-LUNAS", s.code(p).Reference} {
		p.Is("PENDING")
		n, err := s.acquirer.Sign(t.Context(), s.MerchantID, acquirersim.Reply{Originals: acquirersim.Originals{Reference: reference}, Status: acquirersim.Paid})
		s.must(err)
		n.Body = strings.ReplaceAll(n.Body, ",", ",\n  ") // it is signed minified
		s.notify(n, 200)
	}
	p.Is("PAID")
}
