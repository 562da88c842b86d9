package books_test

import (
	"bytes"
	"strings"
	"testing"

	"lunas/shared/books"
	"lunas/shared/platform/table"
)

func (k keeper) payOut(reference string, amount int64) {
	k.Post("/api/payouts", J{"scopeId": store, "amount": amount, "reference": reference}).Want(201)
}

func TestVerifyNamesWhatDoesNotTieOut(t *testing.T) {
	for name, tt := range map[string]struct{ partition, from, to, want string }{
		"nothing is wrong":    {want: ""},
		"a changed record":    {"payouts", "700", "701", "clearing:scp_demo holds -700, and the records behind it add up to -701"},
		"a changed entry":     {"books-journal", `"bank":700`, `"bank":701`, "entry jrn_1 does not balance; bank holds 700, and its entries add up to 701"},
		"a changed day":       {"books-days", `"bank":700`, `"bank":70`, "bank holds 700, and its days add up to 70"},
		"an entry is missing": {"books", `"entries":1`, `"entries":2`, "the journal holds 1 entries, and 2 were posted"},
	} {
		t.Run(name, func(t *testing.T) {
			k, tamper := tampered(t)
			tamper.OnCommit(func(changes []table.Change, apply func() error) error {
				for i, change := range changes {
					if change.Item.PK == tt.partition {
						changes[i].Item.Data = bytes.Replace(change.Item.Data, []byte(tt.from), []byte(tt.to), 1)
					}
				}
				return apply()
			})
			k.payOut("PO-1", 700)

			found, err := books.Verify(k.auditPage)
			if got := strings.Join(found.Differences, "; "); err != nil || got != tt.want {
				t.Errorf("got %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

func TestVerifyRaisesNoFalseAlarmWhileMoneyMovesAndStillSeesALargerDifference(t *testing.T) {
	k := start(t)
	moves := 0
	whileMoneyMoves := func(cursor string) (books.AuditPage, error) {
		moves++
		k.payOut(strings.Repeat("x", moves), 10)
		if moves%3 == 0 {
			k.balances("")
		}
		return k.auditPage(cursor)
	}
	found, err := books.Verify(whileMoneyMoves)
	if err != nil || len(found.Differences) > 0 || found.Moved.IsZero() {
		t.Fatalf("got %+v, %v; want agreement to within what moved", found, err)
	}

	k.record(sale(5000, friday)) // which no transaction backs
	found, err = books.Verify(whileMoneyMoves)
	if err != nil || len(found.Differences) != 1 {
		t.Errorf("got %+v, %v; want one difference", found, err)
	}
}
