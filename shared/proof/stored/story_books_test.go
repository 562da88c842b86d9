package stored_test

import (
	"fmt"
	"slices"

	"lunas/shared/platform/jobs"
	"lunas/shared/sandbox/sandboxtest"
)

var booksStory = story{
	trade: tradeBooks, leaveOpen: leaveBooksOpen, repeat: repeatPayouts, resume: resumeBooks, finish: finishBooks,
	paths: []string{"/api/books", "/api/books/balances", "/api/books/balances?date=2026-03-12", "/api/books/entries?limit=200", "/api/payouts"},
}

// importLine sends a statement with one line, of the day that gets closed.
func (l merchant) importLine(id, kind string, amount int) sandboxtest.Response {
	file := fmt.Sprintf("Transaction ID,Amount,Transaction time,Transaction Type\n%s,%d,2026-03-12 09:00,%s\n", id, amount, kind)
	return l.Post("/api/scopes/"+l.names["paid out"]+"/statements", file).Want(200)
}

func (l merchant) payout(reference string, amount int) J {
	return J{"scopeId": l.names["paid out"], "amount": amount, "deductions": 70.5, "reference": reference, "at": "2026-03-12T22:00:00+07:00"}
}

func tradeBooks(l merchant) {
	l.openStore("paid out", "2")
	l.importLine("sale", "Payment", 90_000)
	l.create("paired payout", "/api/payouts", l.payout("paired", 40_000))
	l.importLine("first withdrawal", "Withdrawal", 40_000)
	l.Drain()
	l.Patch("/api/books", J{"codes": J{"sales": "4-1000"}}).Want(200)
	l.Post("/api/books/close", J{"through": "2026-03-12"}).Want(200)
}

func leaveBooksOpen(l merchant) {
	l.create("unpaired payout", "/api/payouts", l.payout("unpaired", 30_000))
	l.openAccount("dewi", 1)
	for round := 0; !l.owesPosting(); round++ {
		if round == 50 {
			l.T.Fatal("entries pile up, and no job is to post them")
		}
		for i := range 20 {
			l.Post("/api/accounts/dewi/adjustments", J{"amount": 1, "reference": fmt.Sprint(round, "-", i), "reason": "Rounding"}).Want(201)
		}
		l.withMessagesLost(l.RunSchedule)
	}
}

func (l merchant) owesPosting() bool {
	owed, err := l.App.Jobs.Owed(l.T.Context(), jobs.CommonQueue)
	must(l.T, err)
	return slices.ContainsFunc(owed, func(job jobs.Job) bool { return job.Kind == "post-entries" })
}

func repeatPayouts(l merchant) {
	l.again("paired payout", "/api/payouts", l.payout("paired", 40_000))
	l.importLine("first withdrawal", "Withdrawal", 40_000)
	l.importLine("sale", "Payment", 90_000).Has(J{"added": 0})
}

func resumeBooks(l merchant) {
	l.importLine("second withdrawal", "Withdrawal", 30_000)
	l.importLine("late sale", "Payment", 8000).Has(J{"added": 1})
}

func finishBooks(l merchant) {
	l.Get("/api/payouts").Has(J{"items.#": 2})
	balances := "/api/books/balances?scopeId=" + l.names["paid out"]
	clearing := "clearing:" + l.names["paid out"]
	l.Get(balances + "&date=2026-03-12").Has(J{"items.0.account": clearing, "items.0.balance": 90_000 - 40_070.5}) // as it was closed
	l.Get(balances).Has(J{"items.0.account": clearing, "items.0.balance": 98_000 - 40_070.5 - 30_070.5})
}
