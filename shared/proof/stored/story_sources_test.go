package stored_test

import (
	"fmt"
	"time"

	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

// sourcesStory has sales that one source has reported, and that another reports after the upgrade.
var sourcesStory = story{
	trade: reportFirst, leaveOpen: func(merchant) {}, repeat: pushAgain, resume: reportSecond, finish: wantEachSaleOnce,
}

const (
	pushedSale, importedSale, polledSale = 6100, 6200, 6300
	vouchedPrice                         = 6400
)

func (l merchant) push(scopeID string, amount int) {
	row := J{"id": fmt.Sprint("pushed-", amount), "amount": amount, "time": sandboxtest.Friday}
	l.Post("/api/scopes/"+scopeID+"/transactions", J{"transactions": []J{row}}).Want(202)
	l.Drain()
}

func (l merchant) importSale(scopeID string, amount int) {
	file := fmt.Sprintf("Transaction ID,Amount,Transaction time\nimported-%d,%[1]d,%s\n", amount, sandboxtest.Friday.Format(time.RFC3339))
	l.Post("/api/scopes/"+scopeID+"/statements", file).Want(200)
	l.Drain()
}

func reportFirst(l merchant) {
	l.openStore("reported", "4")
	l.push(l.names["reported"], pushedSale)
	l.importSale(l.names["reported"], importedSale)
	l.Post("/sandbox/feed", J{"scopeId": sandbox.DemoScope, "amount": polledSale}).Want(200)
	l.Tick()
	l.create("vouched", "/api/payments", J{"scopeId": l.names["reported"], "amount": vouchedPrice, "reference": "vouched"})
	l.Post("/api/payments/"+l.names["vouched"]+"/confirm", J{"note": "seen in the app"}).Want(200)
}

func pushAgain(l merchant) { l.push(l.names["reported"], pushedSale) }

func reportSecond(l merchant) {
	inbox := l.Get("/api/transactions?outcome=unmatched&scopeId=" + l.names["reported"]).Has(J{"items.#": 2})
	l.Get("/api/transactions/" + inbox.Text("items.0.id")).Want(200) // looks for a confirmation that it could replace
	l.importSale(l.names["reported"], pushedSale)
	l.push(l.names["reported"], importedSale)
	l.importSale(sandbox.DemoScope, polledSale)
	notification := J{"app": "id.dana", "title": "Pembayaran Masuk", "text": fmt.Sprintf("Rp%d diterima DANA Bisnis.", vouchedPrice+1)}
	l.Post("/api/scopes/"+l.names["reported"]+"/notifications", notification).Want(202)
	l.Drain()
}

func wantEachSaleOnce(l merchant) {
	var rows struct {
		Items []struct {
			Amount  int
			Sources []string
		}
	}
	l.Get("/api/transactions?limit=200").Want(200).Into(&rows)
	sources := map[int][]int{} // how many each row of an amount has
	for _, row := range rows.Items {
		sources[row.Amount] = append(sources[row.Amount], len(row.Sources))
	}
	for _, amount := range []int{pushedSale, importedSale, polledSale, vouchedPrice + 1} {
		if got := sources[amount]; len(got) != 1 || got[0] != 2 {
			l.T.Errorf("the rows of Rp%d have %v sources, want one row with 2", amount, got)
		}
	}
}
