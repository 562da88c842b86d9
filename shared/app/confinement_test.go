package app_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

// branch is a store and an outlet that have done a little of everything.
type branch struct {
	shoptest.Shop
	name  string // of its outlet, and in its references
	price int64
	// ids holds one of each of its things, by the part of a path that comes before such an id.
	ids map[string]string
}

func openBranch(l *sandboxtest.Lunas, name string, price int64) branch {
	b := branch{shoptest.Open(l, "push", J{"name": name}), name, price, map[string]string{}}
	l.Advance(time.Second) // so that its events are the newest
	b.ids["scopes"] = b.ID
	b.ids["webhooks"] = l.Post("/api/webhooks", J{"url": receiver(l).URL + "/" + name, "scopeId": b.ID, "events": []string{"feed.recovered"}}).Want(201).Text("id")
	counter := l.KeyFor(J{"name": name, "role": "server", "outlet": name})
	paid := counter.Post("/api/payments", J{"scopeId": b.ID, "amount": price, "reference": name}).Want(201)
	b.Push(J{"amount": paid.Int("totalAmount")})
	b.ids["payments"] = paid.Text("id")
	b.ids["events"] = l.Get("/api/events?type=payment.paid").Text("items.0.id")
	b.ids["transactions"] = strings.TrimPrefix(b.Stray(price+5000), "/api/transactions/")
	b.ids["refunds"] = l.Post("/api/refunds", J{"paymentId": paid.Text("id"), "amount": 1, "method": "cash", "reference": name}).Want(201).Text("id")
	b.ids["payouts"] = l.Post("/api/payouts", J{"scopeId": b.ID, "amount": price, "reference": name}).Want(201).Text("id")
	b.ids["invoices"] = counter.Post("/api/invoices", b.acts()["create-invoice"]).Want(201).Text("id")
	b.ids["members"] = "SH-" + name
	l.Do("PUT", "/sandbox/members/"+b.ids["members"], J{"name": name, "tier": "GOLD", "cpBalance": 100}).Want(200)
	l.KeyFor(J{"name": name, "role": "pos", "outlet": name}).Post("/api/as400/deduct-cp", b.receipt(J{"cp": 5, "invoiceNo": "1"})).Want(200)
	l.Post("/api/as400/return-cp", b.receipt(J{"cp": 1, "returnRef": name})).Want(200)
	l.Post("/api/scopes/"+b.ID+"/heartbeat", nil).Want(200) // and then it falls silent, which is a problem
	return b
}

func (b branch) receipt(more J) J {
	return shoptest.With(J{"memberId": b.ids["members"], "ref": b.name}, more)
}

// shownIn returns something of the branch that a reply shows, or "". It overlooks what is only an echo.
func (b branch) shownIn(reply sandboxtest.Response, echoed string) string {
	marks := []string{b.name, fmt.Sprint(b.price)}
	for _, id := range b.ids {
		marks = append(marks, id)
	}
	for _, mark := range marks {
		if strings.Contains(string(reply.Body), mark) && !strings.Contains(echoed, mark) {
			return mark
		}
	}
	return ""
}

// path aims a route at the branch's own thing.
func (b branch) path(route httpapi.Route) string {
	parts := strings.Split(route.Path, "/")
	for i, part := range parts {
		if pathParameter.MatchString(part) {
			parts[i] = cmp.Or(b.ids[parts[i-1]], "none")
		}
	}
	return strings.Join(parts, "/")
}

// acts gives each route that changes something, and is open to a confined key, a valid body that is aimed at the branch.
func (b branch) acts() map[string]any {
	return map[string]any{
		"create-payment":          J{"scopeId": b.ID, "amount": b.price, "reference": b.name},
		"create-invoice":          J{"scopeIds": []string{b.ID}, "amount": b.price, "reference": b.name},
		"create-tender":           J{"type": "qris"},
		"withdraw-invoice-qr":     nil,
		"cancel-invoice":          nil,
		"cancel-payment":          nil,
		"resolve-transaction":     J{"dismiss": true},
		"resolve-transactions":    J{"ids": []string{b.ids["transactions"]}, "dismiss": true},
		"reopen-transaction":      nil,
		"push-transactions":       J{"transactions": []J{{"amount": 1}}},
		"push-notification":       J{"app": "dana", "text": "Rp1.000 diterima"},
		"push-plain-notification": "Rp1.000 diterima",
		"import-statement":        statementOf("new", 1, b.Now(), "SETTLEMENT"),
		"send-heartbeat":          nil,
		"create-payout":           J{"scopeId": b.ID, "amount": b.price, "reference": b.name},
		"create-refund":           J{"paymentId": b.ids["payments"], "amount": 1, "method": "cash", "reference": b.name},
		"deduct-cp":               b.receipt(J{"cp": 5, "invoiceNo": "1"}),
		"return-cp":               b.receipt(J{"cp": 1, "returnRef": "again"}),
		"void-cp":                 b.receipt(nil),
	}
}

// queries are the ways in which a list might be talked into showing the branch. A route rejects those that it does not know.
func (b branch) queries() []string {
	return []string{
		"", "format=csv", "format=hledger", "by=paid", "by=store", "by=outlet", "delivery=retrying", "type=payment.paid", "type=points.deducted",
		"scopeId=" + b.ID, "outlet=" + b.name, "reference=" + b.name, "ref=" + b.name, "memberId=" + b.ids["members"],
		"paymentId=" + b.ids["payments"], fmt.Sprint("amount=", b.price+5000), "date=" + clock.Date(b.Now()),
	}
}

func twoBranches(t *testing.T) (l *sandboxtest.Lunas, own, other branch) {
	l = shoptest.Patient(t)
	own, other = openBranch(l, "MALANG", 1_357_000), openBranch(l, "KEDIRI", 8_642_000)
	l.Advance(10 * time.Minute)
	l.Tick()
	return l, own, other
}

func TestAConfinedKeyReachesNothingOfAnotherBranchOnAnyRoute(t *testing.T) {
	l, own, other := twoBranches(t)
	state := func() (all string) {
		l.Drain()
		for _, list := range []string{"payments", "transactions", "invoices", "refunds", "payouts", "scopes", "as400/ledger", "books/entries"} {
			all += string(l.Get("/api/" + list).Want(200).Body)
		}
		return all
	}
	before := state()
	for _, terms := range []J{
		{"role": actor.Server, "scopeId": own.ID},
		{"role": actor.Feed, "scopeId": own.ID},
		{"role": actor.Viewer, "scopeId": own.ID},
		{"role": actor.Viewer, "outlet": own.name},
		{"role": actor.Viewer, "scopeId": own.ID, "outlet": own.name},
		{"role": actor.POS, "scopeId": own.ID, "outlet": own.name}, // last, since what it tries goes in its outlet's call log
	} {
		key := l.KeyFor(shoptest.With(terms, J{"name": "confined"}))
		for _, route := range l.App.Routes(l.Sandbox.Routes(l.App)...) {
			tryOn(t, other, route, key, terms)
		}
	}
	if after := state(); after != before {
		t.Errorf("confined keys changed\n%s\ninto\n%s", before, after)
	}
}

func tryOn(t *testing.T, other branch, route httpapi.Route, key sandboxtest.Client, terms J) {
	path := other.path(route)
	switch {
	case slices.Contains(route.Allow, actor.Anyone):
	case route.Confines == 0 || !slices.Contains(route.Allow, terms["role"].(actor.Role)):
		key.Do(route.Method, path, nil).WantError(403, "FORBIDDEN")
	case strings.Contains(path, "/none"):
		t.Errorf("%s is open to confined keys, and a branch has nothing to aim it at", route.Name)
	case route.Method == "GET":
		for _, query := range other.queries() {
			reply := key.Get(path + "?" + query)
			var echoed string
			if reply.Status >= 400 || route.Name == "get-daily-report" { // which names its filter, even over zeros
				echoed = path + query
			}
			if shown := other.shownIn(reply, echoed); shown != "" || reply.Status >= 500 {
				t.Errorf("%s?%s shows %v %s: %d %.500s", route.Name, query, terms, shown, reply.Status, reply.Body)
			}
		}
	default:
		body, known := other.acts()[route.Name]
		if !known {
			t.Errorf("%s is open to confined keys, and has no body among the acts", route.Name)
			return
		}
		if route.Name == "push-plain-notification" {
			path += "?app=dana"
		}
		reply := key.Do(route.Method, path, body)
		refused := reply.Status == 403 || reply.Status == 404 || reply.Text("code") == "REFERENCE_REUSED" || reply.Text("rejected.0.code") == "NOT_FOUND"
		if !refused {
			t.Errorf("%s lets %v act: %d %.500s", route.Name, terms, reply.Status, reply.Body)
		}
	}
}

func TestAConfinedKeySeesItsOwnBranch(t *testing.T) {
	l, own, _ := twoBranches(t)
	ofEither := []string{"invoices", "payments", "payments?format=csv", "payments/" + own.ids["payments"], "events", "events/" + own.ids["events"], "books/entries", "reports/daily", "reports/end-of-day"}
	for _, tt := range []struct {
		terms J
		paths []string
	}{
		{J{"scopeId": own.ID}, []string{"scopes", "transactions", "refunds", "payouts", "webhooks", "status", "books/balances"}},
		{J{"outlet": own.name}, []string{"as400/ledger", "as400/reversals", "as400/calls", "events?type=points.deducted"}},
		{J{"scopeId": own.ID, "outlet": own.name}, []string{"as400/ledger"}},
	} {
		viewer := l.KeyFor(shoptest.With(tt.terms, J{"name": "confined", "role": "viewer"}))
		for _, path := range slices.Concat(ofEither, tt.paths) {
			if reply := viewer.Get("/api/" + path).Want(200); own.shownIn(reply, "") == "" {
				t.Errorf("%s shows %v nothing of its own: %s", path, tt.terms, reply.Body)
			}
		}
	}
	server := l.KeyFor(J{"name": "confined", "role": "server", "scopeId": own.ID})
	server.Post("/api/transactions/"+own.ids["transactions"]+"/resolve", J{"sale": true}).Want(200)
	till := l.KeyFor(J{"name": "confined", "role": "pos", "scopeId": own.ID, "outlet": own.name})
	till.Post("/api/as400/void-cp", own.receipt(nil)).Want(200)
}

func TestAStoresKeyCannotChangeAnothersMoneyByItsProvidersID(t *testing.T) {
	l := shoptest.Patient(t)
	own, other := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	p := other.Charge(50_000)
	other.Import(shoptest.StatementRow{ID: "tx-1", Amount: p.Total, Time: l.Now()})
	phone := l.KeyFor(J{"name": "phone", "role": "feed", "scopeId": own.ID})
	phone.Post("/api/scopes/"+own.ID+"/statements", statementOf("tx-1", p.Total, l.Now(), "REFUND")).Want(200).Has(J{"added": 0})
	l.Drain()
	other.Rows("").Has(J{"items.0.outcome": "settled"})
}

func TestAStoresKeyCannotMoveAWalletsMoney(t *testing.T) {
	l := shoptest.Patient(t)
	polled, own := shoptest.Open(l, "gopay"), shoptest.Open(l, "push")
	l.Post("/api/accounts", J{"id": "eve"}).Want(201)
	total := l.Post("/api/topups", J{"accountId": "eve", "scopeId": polled.ID, "amount": 50_000, "reference": "t"}).Want(201).Int("totalAmount")

	phone, store := l.KeyFor(J{"name": "phone", "role": "feed", "scopeId": polled.ID}), "/api/scopes/"+polled.ID
	phone.Post(store+"/statements", statementOf("invented", total, l.Now(), "SETTLEMENT")).WantError(403, "FORBIDDEN")
	phone.Post(store+"/transactions", J{"transactions": []J{{"amount": total}}}).WantError(422, "INVALID")
	phone.Post(store+"/notifications", J{"app": "gopay", "text": fmt.Sprintf("Rp%d diterima", total)}).WantError(422, "INVALID")

	row := strings.TrimPrefix(own.Stray(9000), "/api/transactions/")
	server := l.KeyFor(J{"name": "branch", "role": "server", "scopeId": own.ID})
	server.Post("/api/refunds", J{"transactionId": row, "method": "wallet", "accountId": "eve", "reference": "r"}).WantError(403, "FORBIDDEN")
	l.Post("/api/accounts/eve/adjustments", J{"amount": 100, "reference": "a", "reason": "a gift"}).Want(201)
	invoice := server.Post("/api/invoices", J{"amount": 100, "reference": "i"}).Want(201).Text("id")
	server.Post("/api/invoices/"+invoice+"/tenders", J{"type": "wallet", "accountId": "eve", "amount": 100, "reference": "w"}).WantError(403, "FORBIDDEN")
	l.Drain()
	l.Get("/api/accounts/eve").Has(J{"balance": 100})
}
