package points

import (
	"context"
	"slices"
	"strings"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/table"
	"lunas/shared/points/as400"
	"lunas/shared/points/cp"
)

var syncJob = jobs.Kind{Name: "sync-journal", Queue: jobQueue}

const (
	recentMovements = 20
	// syncTime is when a run stops taking new pages. The next minute's carries on.
	syncTime = 35 * time.Second
)

// syncCursor is how far the journal has been copied.
type syncCursor struct {
	table.Stored
	Seq        int64     `json:"seq"`
	CaughtUpAt time.Time `json:"caughtUpAt,omitzero"` // when the last read that reached the end began
}

func (*syncCursor) Place() table.Place {
	return table.Place{Key: table.Key{PK: "points#sync", SK: "cursor"}}
}

// PointMovement is an entry of the host's journal.
type PointMovement struct {
	Seq     int64     `json:"seq"`
	At      time.Time `json:"at"`
	Type    string    `json:"type" doc:"deduct and reverse are Lunas's; any other is the host's own word."`
	CP      cp.Amount `json:"cp" doc:"Negative if the points left the member."`
	Balance cp.Amount `json:"balance"`
	HostRef string    `json:"hostRef,omitempty"`
}

// SyncedMember is the local copy of a member (P7). No deduction is decided by it.
type SyncedMember struct {
	MemberProfile
	AsOf      time.Time       `json:"asOf" doc:"The copy holds all that the journal held at this time."`
	Movements []PointMovement `json:"movements" doc:"The last 20, newest first."`
}

type memberCopy struct {
	table.Stored
	SyncedMember
}

func copyOf(memberID string) *memberCopy {
	return &memberCopy{SyncedMember: SyncedMember{MemberProfile: MemberProfile{DistributorID: memberID}}}
}

func (m *memberCopy) Place() table.Place {
	return table.Place{Key: table.Key{PK: "points#member#" + m.DistributorID, SK: "copy"}}
}

// apply takes in an entry, unless it has already.
func (m *memberCopy) apply(e as400.Entry) {
	if len(m.Movements) > 0 && e.Seq <= m.Movements[0].Seq {
		return
	}
	latest := PointMovement{e.Seq, e.At, strings.ToLower(e.Type), e.Points, e.Member.Balance, e.Ref}
	m.Movements = slices.Insert(m.Movements[:min(len(m.Movements), recentMovements-1)], 0, latest)
	m.MemberProfile, m.AsOf = profileOf(e.Member), e.At
}

// sync copies the journal from the cursor on. A failure waits for the next minute's run.
func (s *Service) sync(ctx context.Context, _ jobs.Job) (time.Time, error) {
	var cursor syncCursor
	err := s.Table.Load(ctx, &cursor)
	for began, more := time.Now(), true; err == nil && more && time.Since(began) < syncTime; {
		more, err = s.syncPage(ctx, &cursor)
	}
	if table.Lost(err) {
		err = nil // another run is copying the same entries
	}
	return jobs.Done, err
}

func (s *Service) syncPage(ctx context.Context, cursor *syncCursor) (more bool, err error) {
	row := s.newCall(requester{name: "sync"}, opJournal, "", "")
	page, err := read(ctx, s, row, s.host.Journal, as400.Selection{AfterSeq: cursor.Seq})
	if err != nil {
		return false, err
	}
	copies := map[string]*memberCopy{}
	for _, entry := range page.Entries {
		copies[entry.Member.ID] = copyOf(entry.Member.ID)
	}
	var records []table.Record
	for _, member := range copies {
		records = append(records, member)
	}
	if err := s.Table.Load(ctx, records...); err != nil {
		return false, err
	}
	for _, entry := range page.Entries {
		copies[entry.Member.ID].apply(entry)
		cursor.Seq = entry.Seq
	}
	if !page.More {
		cursor.CaughtUpAt = row.At
	}
	// The cursor goes last, so it passes only entries that are stored.
	var writes []table.Write
	for _, record := range append(records, cursor) {
		writes = append(writes, table.Put(record))
	}
	for batch := range slices.Chunk(writes, table.MaxCommitItems) {
		if err := s.Table.Commit(ctx, batch...); err != nil {
			return false, err
		}
	}
	return page.More, nil
}

func (s *Service) getMember(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[SyncedMember], error) {
	var cursor syncCursor
	member := copyOf(strings.ToUpper(in.ID))
	// In this order, so that asOf never claims more than the copy holds.
	for _, record := range []table.Record{&cursor, member} {
		if err := s.Table.Load(ctx, record); err != nil {
			return nil, err
		}
	}
	if !member.Exists() {
		return nil, httpapi.NotFound("synced member", in.ID)
	}
	member.AsOf = clock.Later(member.AsOf, cursor.CaughtUpAt)
	return httpapi.OK(member.SyncedMember), nil
}
