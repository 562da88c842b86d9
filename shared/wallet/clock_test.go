package wallet_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/wallet"
)

func startWithWrongClock(t *testing.T) (*sandboxtest.Lunas, *sandboxtest.WrongClock) {
	wrong := new(sandboxtest.WrongClock)
	l := sandboxtest.Start(t, sandboxtest.Options{Clock: wrong.Now})
	l.Post("/api/accounts", sandboxtest.JSON{"id": "ani"}).Want(201)
	return l, wrong
}

func TestEntriesAfterAClockIsSetBackHaveTheirTrueDates(t *testing.T) {
	l, wrong := startWithWrongClock(t)
	add := func(reference string) {
		l.Post("/api/accounts/ani/adjustments", sandboxtest.JSON{"amount": 100, "reference": reference, "reason": "gift"}).Want(201)
	}
	add("before")
	wrong.SetAhead(30 * 24 * time.Hour)
	add("during")
	wrong.SetAhead(0)
	add("after")
	l.Advance(24 * time.Hour)
	add("next day")

	for query, want := range map[string]sandboxtest.JSON{
		"":                              {"items.#": 4, "items.0.seq": 4, "items.0.at": "2026-03-14T03:00:00Z", "items.1.at": "2026-03-13T03:00:00Z", "items.2.seq": 2},
		"from=2026-03-13&to=2026-03-13": {"items.#": 2, "items.0.reference": "after", "items.1.reference": "before"},
		"to=2026-03-14":                 {"items.#": 3},
		"from=2026-03-15":               {"items.#": 1, "items.0.reference": "during"},
	} {
		l.Get("/api/accounts/ani/ledger?" + query).Want(200).Has(want)
	}
	l.Get(wallet.VerificationPath).Want(200).Has(sandboxtest.JSON{"entries": 4, "differences.#": 0})
}

func TestAHoldPlacedWhileTheClockRanAheadExpiresAfterItsOwnLife(t *testing.T) {
	l, wrong := startWithWrongClock(t)
	l.Post("/api/accounts/ani/adjustments", sandboxtest.JSON{"amount": 100, "reference": "gift", "reason": "gift"}).Want(201)
	request := sandboxtest.JSON{"accountId": "ani", "amount": 100, "reference": "cart", "expiresInSeconds": 3600}
	wrong.SetAhead(30 * 24 * time.Hour)
	l.Post("/api/holds", request).Want(201)
	wrong.SetAhead(0)
	l.Post("/api/holds", request).Want(200).Has(sandboxtest.JSON{"status": "held", "expiresAt": "2026-03-13T04:00:00Z"})
	l.Advance(time.Hour)
	l.RunSchedule()
	l.Get("/api/accounts/ani").Has(sandboxtest.JSON{"held": 0})
}
