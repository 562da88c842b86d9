package problems

import (
	"sync"
	"time"

	"lunas/shared/platform/clock"
)

// CannotStore is the one problem that cannot be kept in the table.
var CannotStore = Kind{
	Name: "cannot_store", Severity: Outage,
	English:    "Lunas cannot store anything, so it takes no payment and spends no point: {reason}. On one server, free some disk space.",
	Indonesian: "Lunas tidak dapat menyimpan apa pun, sehingga tidak menerima pembayaran dan tidak memotong poin. Di server sendiri, kosongkan ruang disk.",
}

// storageWatch remembers since when a check has failed.
type storageWatch struct {
	check func() error
	now   clock.Clock

	mu    sync.Mutex
	since time.Time
}

// WatchStorage lists CannotStore for as long as check fails. One process calls it while wiring, for its disk.
func (l *List) WatchStorage(check func() error, now clock.Clock) {
	l.storage = &storageWatch{check: check, now: now}
}

// OfStorage returns CannotStore if that is a problem now, and otherwise nothing.
func (l *List) OfStorage() []Problem {
	w := l.storage
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.check()
	if err == nil {
		w.since = time.Time{}
		return nil
	}
	if w.since.IsZero() {
		w.since = w.now()
	}
	return []Problem{CannotStore.About("table", w.since, Values{"reason": err.Error()})}
}
