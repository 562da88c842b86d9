package uniqueamount

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/qris"
	"lunas/shared/scopes"
)

// MaxSuffix is the furthest that a total is from its price.
const MaxSuffix = 999

// standing orders totals by how safe they are to issue (Q1 to Q3).
type standing int

const (
	free standing = iota
	restingPaid
	restingUnpaid
	roundFree
	roundRestingPaid
	roundRestingUnpaid
	taken
)

// rank is a total's place in the order of issue. Of two that rank alike, the smaller suffix goes first.
type rank struct {
	Standing standing `json:"standing"`
	RestFrom int64    `json:"restFrom,omitzero"` // in Unix milliseconds, if it rests
}

func (r rank) compare(other rank) int {
	return cmp.Or(cmp.Compare(r.Standing, other.Standing), cmp.Compare(r.RestFrom, other.RestFrom))
}

func (s *Slot) rank(settings scopes.Settings, now time.Time) rank {
	var r rank
	switch {
	case s.PaymentID == "":
	case s.LeftAt.IsZero() || now.Before(s.heldUntil(settings)):
		return rank{Standing: taken}
	case now.Before(s.freeFrom(settings)):
		r = s.restingRank()
	}
	if s.avoided(settings) {
		r.Standing += roundFree
	}
	return r
}

func (s *Slot) restingRank() rank {
	if s.Paid {
		return rank{restingPaid, s.restFrom().UnixMilli()}
	}
	return rank{restingUnpaid, s.restFrom().UnixMilli()}
}

func (s *Slot) avoided(settings scopes.Settings) bool {
	return settings.AvoidRoundTotals && s.Total%100 == 0
}

// totalsFor returns the totals that a price may get, the smallest suffix first.
func totalsFor(price int64, suffix scopes.Suffix) (totals []int64) {
	step := int64(1)
	if suffix == scopes.SubtractSuffix {
		step = -1
	}
	for total := price + step; len(totals) < MaxSuffix && total >= 1 && total <= qris.MaxAmount; total += step {
		totals = append(totals, total)
	}
	return totals
}

// choice is the safest total for a price. There is none if its rank is taken.
type choice struct {
	slot   Slot
	rank   rank
	writes []table.Write // that save the next choice some reading
}

// blockSize is how many totals are read at a time.
const blockSize = 40

// choose reads a price's totals a block at a time. The first block usually has a free one. If not, the
// price's survey says where to look, so a choice reads about as much among 900 resting totals as among 50.
func (m *Method) choose(ctx context.Context, scope scopes.Scope, totals []int64, now time.Time) (choice, error) {
	blocks := slices.Collect(slices.Chunk(totals, blockSize))
	var best choice
	slots, err := m.slotsOf(ctx, scope.ID, blocks[0])
	if err != nil {
		return best, err
	}
	best.slot, best.rank = safest(slots, scope.Settings, now)
	if best.rank.Standing == free || len(blocks) == 1 {
		return best, nil
	}

	known, err := m.surveyOf(ctx, scope, totals[0], len(blocks), now)
	if err != nil {
		return best, err
	}
	for _, block := range known.mostHopefulFirst(now) {
		if best.rank.compare(known.Blocks[block].atBest(now)) <= 0 {
			break
		}
		slots, err := m.slotsOf(ctx, scope.ID, blocks[block])
		if err != nil {
			return best, err
		}
		slot, rank := safest(slots, scope.Settings, now)
		if rank.compare(best.rank) < 0 {
			best.slot, best.rank = slot, rank
		}
		known.Blocks[block] = outlookOf(slots, scope.Settings, now)
	}
	best.writes = []table.Write{table.Put(known).Regardless()} // an older survey only has more read
	return best, nil
}

// safest returns the first of the slots that rank best.
func safest(slots []Slot, settings scopes.Settings, now time.Time) (Slot, rank) {
	best := slices.MinFunc(slots, func(a, b Slot) int { return a.rank(settings, now).compare(b.rank(settings, now)) })
	return best, best.rank(settings, now)
}

// slotsOf returns a slot, stored or not, for each of a run of totals.
func (m *Method) slotsOf(ctx context.Context, scopeID string, totals []int64) ([]Slot, error) {
	slots := make([]Slot, len(totals))
	for i, total := range totals {
		slots[i] = Slot{ScopeID: scopeID, Total: total}
	}
	run := table.Range{PK: slotsPartition(scopeID), From: table.NumberKey(slices.Min(totals)), To: table.NumberKey(slices.Max(totals)), Limit: len(totals) + 1}
	for stored, err := range table.All[Slot](ctx, m.Table, run) {
		if err != nil {
			return nil, err
		}
		slots[slices.Index(totals, stored.Total)] = stored
	}
	return slots, nil
}
