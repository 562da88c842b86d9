package stored_test

import (
	"fmt"
	"time"
)

// counterStory has a busy price, and a payment that rests on a person's word.
var counterStory = story{
	trade: tradeAtCounter, leaveOpen: leaveCounterOpen, repeat: repeatConfirmation, resume: resumeBusyPrice, finish: backConfirmation,
	paths: []string{"/api/payments/{confirmed}"},
}

// crowd is more than the totals that are read at once, so that the price gets a survey.
const crowd = 42

func (l merchant) busyPrice(reference string) J {
	return J{"scopeId": l.names["counter"], "amount": 12_000, "reference": reference}
}

func (l merchant) confirm() {
	l.Post("/api/payments/"+l.names["confirmed"]+"/confirm", J{"note": "seen in the app"}).Want(200).Has(J{"status": "PAID"})
}

func tradeAtCounter(l merchant) {
	l.openStore("counter", "3")
	l.create("confirmed", "/api/payments", J{"scopeId": l.names["counter"], "amount": 33_000, "reference": "confirmed"})
	l.names["confirmed at"] = l.Now().Format(time.RFC3339)
	l.confirm()
}

func leaveCounterOpen(l merchant) {
	for i := range crowd {
		l.Post("/api/payments", l.busyPrice(fmt.Sprint("crowd-", i))).Want(201)
	}
}

func repeatConfirmation(l merchant) { l.confirm() }

func resumeBusyPrice(l merchant) {
	l.Post("/api/payments", l.busyPrice("one more")).Want(201).Has(J{"totalAmount": 12_000 + crowd + 1})
}

func backConfirmation(l merchant) {
	l.RunSchedule()
	l.wantProblem("confirmation_unbacked", true)
	confirmed := l.Get("/api/payments/" + l.names["confirmed"])
	row := J{"id": "backing", "amount": confirmed.Int("totalAmount"), "time": l.names["confirmed at"]}
	l.Post("/api/scopes/"+l.names["counter"]+"/transactions", J{"transactions": []J{row}}).Want(202)
	l.Tick()
	l.Get("/api/transactions/" + confirmed.Text("transactionId")).Has(J{"outcome": "settled", "providerId": "backing", "sources.#": 2})
	l.wantProblem("confirmation_unbacked", false)
}
