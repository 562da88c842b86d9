package deductions

import (
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/points/link"
)

// MemberLock lets one deduction or reversal run for a member (P2).
type MemberLock struct {
	MemberID  string    `json:"memberId" doc:"The member's id on the AS/400."`
	Ref       string    `json:"ref" doc:"Your reference for the deduction."`
	Outlet    string    `json:"outlet,omitempty" doc:"The outlet's code."`
	ExpiresAt time.Time `json:"expiresAt" doc:"When the lock lapses."`
}

// Lock is a member's lock, as it is stored.
type Lock struct {
	table.Stored
	MemberLock
	Holder string `json:"holder"` // an attempt's id
}

const locks table.Sharded = "points#locks"

var errLocked = ErrLocked.Because("member_locked", "another request is moving this member's points; send this one again in a moment")

func lockOn(memberID string) *Lock { return &Lock{MemberLock: MemberLock{MemberID: memberID}} }

// Place implements table.Record.
func (l *Lock) Place() table.Place {
	return table.Place{
		Key:      table.Key{PK: "points#lock#" + l.MemberID, SK: "lock"},
		IndexA:   table.Key{PK: locks.PartitionOf(l.MemberID), SK: table.TimeKey(l.ExpiresAt) + l.MemberID},
		LapsesAt: l.ExpiresAt,
		DeleteAt: l.ExpiresAt.Add(time.Hour),
	}
}

func (l *Lock) heldBy(attemptID string) bool { return l.Exists() && l.Holder == attemptID }

// Locks lists the locks that are held now, and that the actor may see.
func (s *Service) Locks(by actor.Actor) table.Listing[Lock] {
	now := s.Now()
	listing := table.Listing[Lock]{
		Index: table.IndexA, PKs: locks.Partitions(),
		From: table.TimeKey(now.Add(time.Millisecond)), To: table.TimeKeyEnd(now.Add(lockLife + clock.MaxSkew)),
	}
	if _, confined := link.ConfinedTo(by); confined {
		listing.Keep = func(l Lock) bool { return link.MaySee(by, l.Outlet) }
	}
	return listing
}
