package stored_test

import "lunas/shared/sandbox/shoptest"

var acquirerStory = story{
	trade: tradeAtAcquirer, leaveOpen: leaveAcquirerOpen, repeat: repeatAtAcquirer, resume: resumeAtAcquirer, finish: finishAtAcquirer,
	paths: []string{"/api/scopes/{acquirer}", "/api/payments/{pending charge}"},
}

func (l merchant) charge(reference string) J {
	return J{"scopeId": l.names["acquirer"], "amount": 25_000, "reference": reference}
}

func (l merchant) chargeRefund(reference string, amount int) J {
	return J{"paymentId": l.names["paid charge"], "amount": amount, "method": "provider", "reference": reference}
}

func tradeAtAcquirer(l merchant) {
	store, _ := shoptest.OpenAtAcquirer(l.Lunas)
	l.names["acquirer"], l.names["acquirer's merchant"] = store.ID, store.MerchantID
	l.create("paid charge", "/api/payments", l.charge("paid charge"))
	l.pay("paid charge")
	l.create("done refund", "/api/refunds", l.chargeRefund("done refund", 4000))
	l.Tick()
}

func leaveAcquirerOpen(l merchant) {
	l.create("pending charge", "/api/payments", l.charge("pending charge"))
	l.create("abandoned charge", "/api/payments", l.charge("abandoned charge"))
	l.Drain()
	l.Fault("acquirer", "drop-reply")
	l.create("pending refund", "/api/refunds", l.chargeRefund("pending refund", 6000))
	l.Drain()
	l.Fault("acquirer", "none")
	l.withMessagesLost(func() {
		l.names["unissued charge"] = l.Post("/api/payments", l.charge("unissued charge")).Want(202).Text("id")
	})
}

func repeatAtAcquirer(l merchant) {
	l.again("pending charge", "/api/payments", l.charge("pending charge")).Has(J{"status": "PENDING"})
	l.again("done refund", "/api/refunds", l.chargeRefund("done refund", 4000)).Has(J{"status": "done"})
}

func resumeAtAcquirer(l merchant) {
	l.Get("/api/refunds/" + l.names["pending refund"]).Has(J{"status": "pending"})
	l.Post("/sandbox/pay", J{"paymentId": l.names["pending charge"]}).Want(200)
	l.Drain()
	l.Get("/api/payments/" + l.names["pending charge"]).Has(J{"status": "PAID"}) // by its notification alone
}

func finishAtAcquirer(l merchant) {
	for _, name := range []string{"abandoned charge", "unissued charge"} {
		l.Get("/api/payments/" + l.names[name]).Has(J{"status": "EXPIRED"})
	}
	l.Get("/api/refunds/" + l.names["pending refund"]).Has(J{"status": "done"})
	l.Get("/api/payments/" + l.names["paid charge"]).Has(J{"refundedAmount": 10_000})

	codes, err := l.Sandbox.Acquirer.Transactions(l.T.Context(), l.names["acquirer's merchant"])
	var refunded int64
	for _, code := range codes {
		refunded += code.Refunded()
	}
	if err != nil || len(codes) != 4 || refunded != 10_000 {
		l.T.Errorf("the acquirer has %d codes and has refunded %d, want 4 and 10000 (%v)", len(codes), refunded, err)
	}
}
