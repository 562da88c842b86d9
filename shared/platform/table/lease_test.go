package table_test

import (
	"encoding/json"
	"testing"
	"time"

	"lunas/shared/platform/table"
)

type leased struct {
	table.Stored
	Lease table.Lease `json:"until,omitzero"`
}

func (l *leased) Place() table.Place {
	return table.Place{Key: table.Key{PK: "leased", SK: "leased"}, LapsesAt: l.Lease.Time}
}

func TestALeaseIsFreeByTheSameRuleWhetherOrNotItIsRead(t *testing.T) {
	const term = 30 * time.Second
	now := time.Date(2026, 3, 13, 3, 0, 0, 0, time.UTC)
	onEachEngine(t, func(t *testing.T, items *table.Table) {
		for _, tt := range []struct {
			name  string
			taken time.Duration
			free  bool
		}{
			{"running", -term + time.Millisecond, false},
			{"ended", -term, true},
			{"taken by a clock a little ahead", time.Minute, false},
			{"taken by a clock a month ahead", 30 * 24 * time.Hour, true},
		} {
			var holder, reader, blind leased
			holder.Lease.Take(now.Add(tt.taken), term)
			must(t, items.Commit(t.Context(), table.Put(&holder).Regardless()))
			must(t, items.Load(t.Context(), &reader))
			blind.Lease.Take(now, term)
			err := items.Commit(t.Context(), table.Put(&blind).IfLapsed(now))
			if took := reader.Lease.Take(now, term); took != tt.free || (err == nil) != tt.free || table.Lost(err) == tt.free {
				t.Errorf("%s: taken after a read: %t; without one: %v", tt.name, took, err)
			}
		}
	})
}

func TestALeaseIsStoredAsATime(t *testing.T) {
	const stored = `{"until":"2026-03-13T03:00:00Z"}`
	var l leased
	must(t, json.Unmarshal([]byte(stored), &l))
	held, _ := json.Marshal(l)
	l.Lease.Release()
	released, _ := json.Marshal(l)
	if string(held) != stored || string(released) != "{}" {
		t.Errorf("got %s, then %s", held, released)
	}
}
