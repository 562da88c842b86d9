// Package hostsim simulates the AS/400 of docs/as400.md. It shares no types with
// the client that it tests, and like the real host it accepts a reference twice.
package hostsim

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sim"
)

// Refusal is a return code other than OK.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals.
const (
	NoMember     Refusal = "NOMEMBER"
	Insufficient Refusal = "INSUFF"
	NoOriginal   Refusal = "NOORIG"
	Late         Refusal = "LATE"
	Invalid      Refusal = "INVALID"
)

// maxHundredths is what a packed(13,2) holds.
const maxHundredths = 9_999_999_999_999

// Host is the machine: a file of members and a journal.
type Host struct {
	books       *table.Table
	now         clock.Clock
	faults      *sim.Faults
	mu          sync.Mutex // held to change anything
	clock       atomic.Pointer[Clock]
	recordLocks recordLocks
}

// New returns the host whose files the table holds.
func New(books *table.Table, now clock.Clock, faults *sim.Faults) *Host {
	return &Host{books: books, now: now, faults: faults}
}

// Member is a record of the member file.
type Member struct {
	table.Stored
	ID, Name, Tier string
	Hundredths     int64
}

// Place implements table.Record.
func (m *Member) Place() table.Place {
	return table.Place{Key: table.Key{PK: "hostsim#members", SK: m.ID}}
}

// Movement changes a balance.
type Movement struct {
	Type, Ref, MemberID string
	Hundredths          int64 // negative to take points
}

const (
	journalPartition = "hostsim#journal"
	refPartition     = "hostsim#ref#"
)

type entry struct {
	table.Stored
	Movement
	Seq   int64
	At    time.Time
	After Member
}

func (e *entry) Place() table.Place {
	seq := table.NumberKey(e.Seq)
	place := table.Place{
		Key:    table.Key{PK: journalPartition, SK: seq},
		IndexA: table.Key{PK: journalPartition, SK: table.TimeKey(e.At) + seq},
	}
	if e.Ref != "" {
		place.IndexB = table.Key{PK: refPartition + e.Ref, SK: seq}
	}
	return place
}

// head is where the journal ends. A lost entry's number is not used again.
type head struct {
	table.Stored
	Seq int64
	At  time.Time
	// WentBack is set once an entry has an earlier time than the one before it.
	WentBack bool `json:",omitzero"`
}

func (*head) Place() table.Place { return table.Place{Key: table.Key{PK: "hostsim#head", SK: "head"}} }

// Member reads a member, or returns NoMember.
func (h *Host) Member(ctx context.Context, id string) (Member, error) {
	member := Member{ID: id}
	err := h.books.Load(ctx, &member)
	if err == nil && !member.Exists() {
		err = NoMember
	}
	return member, err
}

// SetMember adds a member or changes one, and journals that.
func (h *Host) SetMember(ctx context.Context, to Member) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	member, err := h.Member(ctx, to.ID)
	if err != nil && !errors.Is(err, NoMember) {
		return err
	}
	member.Name, member.Tier = to.Name, to.Tier
	_, err = h.post(ctx, map[string]*Member{to.ID: &member}, Movement{Type: "PROFILE", MemberID: to.ID, Hundredths: to.Hundredths - member.Hundredths})
	return err
}

// Record makes movements on the host itself, all or none. With their members they must fit in one commit.
func (h *Host) Record(ctx context.Context, movements ...Movement) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, err := h.post(ctx, map[string]*Member{}, movements...)
	return err
}

// post applies the movements, reading the members that it is not given, and returns the last entry.
func (h *Host) post(ctx context.Context, members map[string]*Member, movements ...Movement) (last entry, err error) {
	var end head
	if err := h.books.Load(ctx, &end); err != nil {
		return last, err
	}
	now := h.hostNow()
	end.At, end.WentBack = now, end.WentBack || now.Before(end.At)
	writes := []table.Write{table.Put(&end)}
	for _, movement := range movements {
		if members[movement.MemberID] == nil {
			member, err := h.Member(ctx, movement.MemberID)
			if err != nil {
				return last, err
			}
			members[member.ID] = &member
		}
		member := members[movement.MemberID]
		member.Hundredths += movement.Hundredths
		switch {
		case member.Hundredths < 0:
			return last, Insufficient
		case member.Hundredths > maxHundredths:
			return last, Invalid
		}
		end.Seq++
		last = entry{Movement: movement, Seq: end.Seq, At: end.At, After: *member}
		writes = append(writes, table.Put(new(last)))
	}
	for _, member := range members {
		writes = append(writes, table.Put(member))
	}
	return last, h.books.Commit(ctx, writes...)
}

// Lose makes the host forget the last entry with the reference, and its effect on the balance,
// as a restore from a backup would. It returns NoOriginal if there is none.
func (h *Host) Lose(ctx context.Context, ref string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	entries, err := h.withRef(ctx, ref)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return NoOriginal
	}
	lost := entries[len(entries)-1]
	member, err := h.Member(ctx, lost.MemberID)
	if err != nil {
		return err
	}
	member.Hundredths -= lost.Hundredths
	return h.books.Commit(ctx, table.Delete(&lost), table.Put(&member))
}

func (h *Host) withRef(ctx context.Context, ref string) ([]entry, error) {
	return table.Query[entry](ctx, h.books, table.Range{Index: table.IndexB, PK: refPartition + ref, Limit: pageEntries})
}
