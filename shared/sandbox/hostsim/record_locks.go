package hostsim

import "sync"

// RecordLock is another job's hold on a member's record. A movement for that member waits for it without a
// limit, long after its caller has hung up, as a program does whose lock timeout has gone to the operator.
type RecordLock struct {
	released chan struct{}
	release  sync.Once
}

// Release lets the movements that are waiting go on.
func (l *RecordLock) Release() { l.release.Do(func() { close(l.released) }) }

// recordLocks holds each member's latest lock.
type recordLocks struct{ byMember sync.Map }

// LockRecord takes a member's record. It releases an earlier lock on it.
func (h *Host) LockRecord(memberID string) *RecordLock {
	lock := &RecordLock{released: make(chan struct{})}
	earlier, replaced := h.recordLocks.byMember.Swap(memberID, lock)
	if replaced {
		earlier.(*RecordLock).Release()
	}
	return lock
}

// ReleaseRecords ends every record lock.
func (h *Host) ReleaseRecords() {
	for _, lock := range h.recordLocks.byMember.Range {
		lock.(*RecordLock).Release()
	}
}

func (r *recordLocks) wait(memberID string) {
	if lock, locked := r.byMember.Load(memberID); locked {
		<-lock.(*RecordLock).released
	}
}
