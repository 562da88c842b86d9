package points_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/points/cp"
	"lunas/shared/points/deductions"
)

func TestTheLedgerIsListedAndExportedAlike(t *testing.T) {
	s := open(t)
	s.setMember("SH-7", 50)
	jakarta := s
	jakarta.till = s.KeyFor(J{"name": "till 2", "role": "pos", "outlet": "JKT"})
	s.deduct("=SUM(A1)", 0.1).Want(200)
	s.deduct("voided", 7).Want(200)
	s.deduct("refused", 500).Want(409)
	jakarta.deductFrom("SH-7", "elsewhere", 3).Want(200)
	s.Advance(untilMidnight - time.Millisecond)
	s.deduct("last", 0.2).Want(200)
	s.Advance(time.Millisecond)
	s.deduct("first", 5).Want(200)
	s.void("voided").Want(200)

	s.Get("/api/as400/ledger").Has(J{"items.#": 6, "items.0.ref": "first", "items.1.ref": "last"})
	s.Get("/api/as400/ledger?memberId=sh-7").Has(J{"items.#": 1, "items.0.outlet": "JKT"})
	s.Get("/api/as400/ledger?outlet=SUB&status=deducted&to=" + friday).Has(J{"items.#": 2})

	export := s.Get("/api/as400/ledger?format=csv&from=" + friday + "&to=" + friday).Want(200).Body
	rows, err := csv.NewReader(bytes.NewReader(export)).ReadAll()
	if err != nil || len(rows) != 6 || !strings.Contains(string(export), "'=SUM(A1)") {
		t.Fatalf("got %s, %v", export, err)
	}
	var exported cp.Amount
	for _, row := range rows[1:] {
		net, _ := cp.Parse(row[slices.Index(rows[0], "netCp")])
		exported += net
	}

	if exported != 3_30 {
		t.Errorf("the export's netCp adds up to %s", exported)
	}
}

func TestAVoidOrAReturnCountsOnItsOwnDay(t *testing.T) {
	s := open(t)
	s.deduct("kept", 10).Want(200)
	s.deduct("voided", 7).Want(200)
	fridays := func() string { return s.report(friday).Text("items.0.points") }
	before := fridays()
	s.Advance(24 * time.Hour)
	s.deduct("new", 1).Want(200)
	s.till.Post("/api/as400/return-cp", J{"memberId": lia, "ref": "kept", "returnRef": "back", "cp": 2.5, "reason": "torn", "cashier": "Sari"}).Want(200)
	s.Advance(time.Second)
	s.Post("/api/as400/void-cp", J{"memberId": lia, "ref": "voided", "reason": "=rung twice"}).Want(200)

	s.report(friday).Has(J{"items.0.points.0.cp": 17, "items.0.points.0.count": 2})
	if after := fridays(); after != before {
		t.Errorf("Friday was %s, and is now %s", before, after)
	}
	s.report(saturday).Has(J{"items.0.points.#": 1, "items.0.points.0.outlet": "SUB", "items.0.points.0.cp": -8.5})
	s.Get("/api/as400/reversals?to=" + friday).Has(J{"items.#": 0})
	s.Get("/api/as400/reversals?from=" + saturday).Has(J{
		"items.#": 2, "items.0.kind": "void", "items.0.cp": 7, "items.0.outlet": "SUB", "items.0.reason": "=rung twice",
		"items.1.kind": "return", "items.1.returnRef": "back", "items.1.cp": 2.5, "items.1.by": "till 1", "items.1.cashier": "Sari", "items.1.reason": "torn",
	})
	if export := s.Get("/api/as400/reversals?format=csv").Want(200).Body; !strings.Contains(string(export), "'=rung twice") {
		t.Errorf("got %s", export)
	}
	if row := s.row("voided").Has(J{"deductedCp": 7, "netCp": 0, "voidReason": "=rung twice"}); row.Text("voidedBy") == "" || row.Text("voidedBy") == "till 1" {
		t.Errorf("the admin's void reads as %s", row.Body)
	}
}

func (s store) report(date string) Response {
	s.Tick()
	return s.Get("/api/reports/daily?from=" + date + "&to=" + date).Want(200)
}

func TestADeductionKeepsItsKeyAndItsFirstCashier(t *testing.T) {
	s := open(t)
	for _, cashier := range []string{"Sari", "Dewi"} {
		s.till.Post("/api/as400/deduct-cp", J{"memberId": lia, "cp": 1, "ref": "receipt", "invoiceNo": "1", "cashier": cashier}).Want(200)
	}
	keyID := s.Get("/api/as400/calls?operation=deduct").Text("items.0.keyId")
	s.row("receipt").Has(J{"by": "till 1", "keyId": keyID, "outlet": "SUB", "cashier": "Sari"})
}

// olderDeduction is a finished deduction as 0.1.0 stored it, with any more fields.
func olderDeduction(t testing.TB, ref, memberID string, points cp.Amount, at time.Time, more string) *deductions.Deduction {
	var d deductions.Deduction
	stored := fmt.Sprintf(`{"id": %q, "ref": %q, "memberId": %q, "cp": %s, "invoiceNo": "SUB/2609/0042", "outlet": "SUB", "at": %[5]q,
		"deduct": {"id": "a", "startedAt": %[5]q, "state": "done", "balance": 113.5, "responseMs": 40}%s}`,
		deductions.HostRef(ref)[1:], ref, memberID, points, at.Format(time.RFC3339Nano), more)
	if err := json.Unmarshal([]byte(stored), &d); err != nil {
		t.Fatal(err)
	}
	return &d
}

func TestVoidsFromBeforeTheBooksAreListedOnceOnTheirOwnDay(t *testing.T) {
	s := open(t)
	const voided, older = `, "voidedAt": "2026-03-14T03:00:00Z", "reverse": {"id": "b", "startedAt": "2026-03-14T03:00:00Z", "state": "done"}`, 60
	for i := range older {
		if err := s.App.Table.Commit(t.Context(), table.Put(olderDeduction(t, fmt.Sprint(i), lia, 1_00, s.Now(), voided))); err != nil {
			t.Fatal(err)
		}
	}
	var commits []int
	for pass := range 2 {
		commits = append(commits, 0)
		s.tamper.OnCommit(func(_ []table.Change, apply func() error) error { commits[pass]++; return apply() })
		for cursor, more := "", true; more; more = cursor != "" {
			var err error
			cursor, err = deductions.Subledger.Backfill(t.Context(), s.App.Table, cursor, s.Now())
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	s.tamper.OnCommit(nil)
	if !slices.Equal(commits, []int{3, 0}) {
		t.Errorf("the two passes made %v commits", commits)
	}
	s.Get("/api/as400/reversals?limit=200&from=" + saturday).Has(J{"items.#": older, "items.0.cp": 1})
}

func TestEveryScanAndDeductionIsARowOfTheCallLog(t *testing.T) {
	s := open(t)
	stale := s.token(lia)
	s.deduct("paid", 1).Want(200)
	s.void("paid").Want(200)
	s.deduct("kept", 1).Want(200)
	s.Advance(31 * time.Second)
	finish := s.stall("deduct", before, func() Response { return s.deduct("running", 1) })
	defer finish()
	scan := func(token string) Response {
		return s.till.Get("/api/as400/member-info?token=" + url.QueryEscape(token))
	}

	tests := []struct {
		name       string
		request    func() Response
		tableCalls int64
		want       J
		detail     string
	}{
		{"an expired scan", func() Response { return scan(stale) }, 1, J{"operation": "member", "outcome": "rejected", "memberId": lia}, "TOKEN_EXPIRED"},
		{"a forged scan", func() Response { return scan("SH|SH-1|1|AAAAAA") }, 1, J{"operation": "member", "outcome": "rejected", "memberId": nil}, "TOKEN_INVALID"},
		{"a second cashier", func() Response { return s.deduct("second", 1) }, 2, J{"operation": "deduct", "outcome": "rejected", "ref": "second"}, "LOCKED"},
		{"a repeat", func() Response { return s.deduct("kept", 1) }, 2, J{"operation": "deduct", "outcome": "repeat", "ref": "kept"}, ""},
		{"a void's repeat", func() Response { return s.void("paid") }, 2, J{"operation": "reverse", "outcome": "repeat", "ref": "paid"}, ""},
		{"a locked return", func() Response { return s.giveBack("kept", "back", 1) }, 3, J{"operation": "reverse", "outcome": "rejected", "returnRef": "back"}, "LOCKED"},
	}
	s.row("kept") // so that the key has been read
	for _, tt := range tests {
		s.Advance(time.Millisecond)
		s.wantCalls(tt.tableCalls, 0, func() { tt.request() })
		want := J{"items.0.who": "till 1", "items.0.outlet": "SUB"}
		for field, value := range tt.want {
			want["items.0."+field] = value
		}
		if got := s.Get("/api/as400/calls?limit=1").Has(want); !strings.Contains(string(got.Body), tt.detail) {
			t.Errorf("%s: got %s", tt.name, got.Body)
		}
	}
}

func TestTheCallLogKeepsThirtyDays(t *testing.T) {
	s := open(t)
	s.Advance(30 * 24 * time.Hour)
	s.deduct("receipt", 500).Want(409)
	s.Get("/api/as400/calls").Has(J{"items.#": 2, "items.0.outcome": "refused", "items.1.operation": "member", "items.1.outlet": "SUB"}).Int("items.0.ms")
	s.Advance(time.Second)
	s.Get("/api/as400/calls").Has(J{"items.#": 1})
}

func TestTheHostsOwnMovementsReachTheLocalCopy(t *testing.T) {
	s := open(t, direct)
	s.Get("/api/as400/members/" + lia).Want(404)
	s.deduct("receipt", 15).Want(200)
	s.Tick()
	s.Post("/sandbox/journal", J{"memberId": lia, "cp": 10.25}).Want(200)
	s.Tick() // with the clock where it was
	s.wantHostCalls(0, func() {
		s.Get("/api/as400/members/" + lia).Has(J{
			"name": "Lianawati Tanuwijaya", "cpBalance": 123.75, "movements.#": 3,
			"movements.0.type": "earn", "movements.0.cp": 10.25, "movements.1.type": "deduct", "movements.1.cp": -15,
		})
	})

	s.setMember(lia, 123.75)
	s.Fault("as400", "down")
	s.passMinutes(1)
	s.Get("/api/as400/members/" + lia).Has(J{"tier": "DIAMOND", "asOf": "2026-03-13T03:00:00Z"})
	s.Fault("as400", "none")
	s.passMinutes(1)
	s.Get("/api/as400/members/" + lia).Has(J{"tier": "GOLD", "asOf": "2026-03-13T03:02:00Z"})
}

func TestASyncThatStopsHalfWayCopiesEachEntryOnce(t *testing.T) {
	s := open(t, direct)
	var members []string
	for i := range 120 { // more than one commit holds
		members = append(members, fmt.Sprint("SH-", i))
		s.setMember(members[i], 1)
	}
	s.tamper.OnCommit(func(changes []table.Change, apply func() error) error {
		if changes[len(changes)-1].Item.PK == "points#sync" {
			return errors.New("the function died")
		}
		return apply()
	})
	s.Tick()
	s.tamper.OnCommit(nil)
	s.Tick()
	for _, id := range members {
		s.Get("/api/as400/members/" + id).Has(J{"cpBalance": 1, "movements.#": 1})
	}
}
