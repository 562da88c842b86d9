package figures

import (
	"time"

	"lunas/shared/platform/clock"
)

func (m *merchant) tourBooks() {
	payout := m.call("create-payout", "", J{"scopeId": polled, "amount": 10_000, "reference": m.unique()})
	m.call("reverse-payout", payout.ID, nil)
	m.call("update-books", "", J{"codes": J{"sales": "4-1000"}})
	m.call("close-books", "", J{"through": clock.Date(m.App.Now().Add(-24 * time.Hour))})
	for _, route := range []string{"get-books", "get-balances", "audit-books", "list-entries", "list-payouts"} {
		m.list(route, "")
	}
}
