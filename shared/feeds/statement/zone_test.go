package statement_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/clock"
)

// writtenAhead is a report without zones, by a clock that is some hours ahead of Jakarta's.
func writtenAhead(hours int, sales ...sale) string {
	var file strings.Builder
	file.WriteString("Transaction ID,Amount,Transaction time\n")
	for _, row := range sales {
		fmt.Fprintf(&file, "%s,%d,%s\n", row.id, row.amount, row.at.In(clock.Jakarta).Add(time.Duration(hours)*time.Hour).Format(time.DateTime))
	}
	return file.String()
}

func (s shop) push(amount int64, at time.Time) {
	s.T.Helper()
	s.Post("/api/scopes/"+s.id+"/transactions", J{"transactions": []J{{"id": fmt.Sprint("mine-", at.Unix()), "amount": amount, "time": at}}}).Want(202)
	s.Drain()
}

func TestAReportFromAnotherZoneAsksForItsZoneAndThenAddsNoKnownSale(t *testing.T) {
	for zone, hours := range map[string]int{"WITA": 1, "WIT": 2, "UTC": -7} {
		t.Run(zone, func(t *testing.T) {
			s := open(t, "push")
			paidAt := s.Now().Add(-5 * time.Hour)
			s.push(25_001, paidAt.Add(20*time.Second))
			file := writtenAhead(hours, sale{"missed", 9000, paidAt.Add(time.Minute)}, sale{"known", 25_001, paidAt})

			s.send(file, "").WantError(422, "INVALID").Has(J{"field": "zone", "reason": "zone_differs", "values.zone": zone, "values.line": "3"})
			s.rows("").Has(J{"items.#": 1})

			s.send(file, "zone="+zone).Want(200).Has(J{"added": 1, "known": 1})
			s.rows("amount=9000").Has(J{"items.0.time": paidAt.Add(time.Minute).Format(time.RFC3339)})
		})
	}
}

func TestSalesKnownByIDShowTheZoneToo(t *testing.T) {
	s := open(t, "gopay")
	known := sale{"a", 10_000, s.Now().Add(-5 * time.Hour)}
	s.imports(s.report(known), 1, 0)
	s.send(writtenAhead(1, known), "").WantError(422, "INVALID").Has(J{"values.zone": "WITA"})
	known.id = "" // as in a copy that has lost its ids
	s.send(writtenAhead(2, known), "").WantError(422, "INVALID").Has(J{"values.zone": "WIT"})
}

func TestATimeThatIsStillToComeAsksForTheZone(t *testing.T) {
	s := open(t, "push")
	id, total := s.charge(25_000)
	file := writtenAhead(1, sale{"a", total, s.Now()})
	s.send(file, "").WantError(422, "INVALID").Has(J{"field": "zone", "reason": "time_ahead", "values.time": "11:00"})
	s.send(file, "zone=WITA").Want(200)
	s.wantPayment(id, "PAID")
}

func TestOnePriceEveryHourIsNoSignOfAnotherZone(t *testing.T) {
	var sales []sale
	s := open(t, "push")
	for hour := range 4 {
		sales = append(sales, sale{fmt.Sprint("tx-", hour), 10_000, s.Now().Add(time.Duration(hour-8) * time.Hour)})
	}
	s.push(10_000, sales[0].at)
	s.imports(writtenAhead(0, sales[:2]...), 1, 1)

	s = open(t, "gopay")
	s.imports(writtenAhead(0, sales[:2]...), 2, 0)
	s.imports(writtenAhead(0, sales[2:]...), 2, 0)
}

func TestAGivenZoneIsBelievedAndMovesOnlyTheTimesThatNameNone(t *testing.T) {
	s := open(t, "push")
	s.push(500, s.Now().Add(-5*time.Hour))
	s.send(writtenAhead(1, sale{"a", 500, s.Now().Add(-5 * time.Hour)}), "zone=WIB").Want(200).Has(J{"added": 1})

	s = open(t, "push")
	s.send("Transaction ID,Amount,Transaction time\n"+
		"a,1,2026-03-12T09:00:00+07:00\nb,2,2026-03-12T02:00:00Z\nc,3,12 Mar 2026 09:00 WIB\nd,4,1773280800\ne,5,2026-03-12 11:00\nf,6,12 Mar 2026 11.00.00\ng,7,46093.4583333\n",
		"zone=WIT").Want(200)
	var want []string
	for i, id := range "abcdefg" {
		want = append(want, fmt.Sprintf("%c %d 2026-03-12 09:00:00 unmatched", id, i+1))
	}
	s.wantRows(want...)
}
