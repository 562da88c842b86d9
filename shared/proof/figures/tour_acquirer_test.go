package figures

import (
	"strings"

	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/shoptest"
	"lunas/shared/scopes"
)

func (m *merchant) tourAcquirer() {
	merchantID := m.unique()
	private, public := shoptest.MerchantKey()
	store := m.send(request{route: "create-scope", variant: "at an acquirer", body: J{
		"provider": "snap", "acquirer": "midtrans", "merchantId": merchantID,
		"credentials": J{"clientId": "none", "clientSecret": "none", "partnerId": "none", "privateKey": private},
	}}).fields().ID
	issued, err := m.Sandbox.Acquirer.Enroll(m.T.Context(), acquirersim.Merchant{MerchantID: merchantID, PublicKey: public, NotificationURL: scopes.NotificationPath(store)})
	must(m.T, err)
	m.send(request{route: "update-scope", variant: "at an acquirer", id: store, body: J{"credentials": issued}})

	sale := m.send(request{route: "create-payment", variant: "at an acquirer", body: J{"scopeId": store, "amount": m.price(), "reference": m.unique()}}).fields()
	codes, err := m.Sandbox.Acquirer.Transactions(m.T.Context(), merchantID)
	must(m.T, err)
	must(m.T, m.Sandbox.Acquirer.Pay(m.T.Context(), merchantID, codes[0].Reference))
	for _, n := range m.Sandbox.Acquirer.TakeNotifications() {
		m.send(request{
			route: "notify-acquirer-payment", id: strings.TrimPrefix(n.Path, scopes.NotificationPath("")), body: n.Body,
			header: map[string]string{"x-timestamp": n.Timestamp, "x-signature": n.Signature},
		})
	}
	m.send(request{route: "create-refund", variant: "at an acquirer", body: J{"paymentId": sale.ID, "amount": 1000, "method": "provider", "reference": m.unique()}})
	m.Sandbox.Acquirer.TakeNotifications()
}
