package figures

import "time"

func (m *merchant) invoice(seconds int) string {
	return m.call("create-invoice", "", J{"amount": 100_000, "reference": m.unique(), "scopeIds": []string{polled}, "expiresInSeconds": seconds}).ID
}

func (m *merchant) tenderWallet(invoice string, amount int64) {
	m.call("create-tender", invoice, J{"type": "wallet", "accountId": account, "amount": amount, "reference": m.unique()})
}

func (m *merchant) tourInvoices() {
	m.call("update-settings", "", J{"rupiahPerCp": 1000})
	paid := m.invoice(3600)
	m.call("create-tender", paid, J{"type": "points", "memberId": member, "cp": 20, "reference": m.unique()})
	m.call("create-bill-qr", paid, nil)
	m.call("get-bill", paid, nil)
	m.call("show-bill", paid, nil)
	m.send(request{route: "submit-bill", id: paid, status: 303, header: map[string]string{"Accept-Language": "id"}})
	m.call("withdraw-invoice-qr", paid, nil)
	m.tenderWallet(paid, 80_000)
	m.call("get-invoice", paid, nil)
	m.list("list-invoices", "")
	m.list("get-end-of-day", "")

	cancelled := m.invoice(3600)
	m.tenderWallet(cancelled, 30_000)
	m.call("cancel-invoice", cancelled, nil)
	m.tenderWallet(m.invoice(30), 30_000) // expires
	m.skip(time.Minute)
}
