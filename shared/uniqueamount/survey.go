package uniqueamount

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// survey remembers, for a busy price, the best that each block of its totals can offer. Issuing and ending payments
// can only make a total free later, so an old survey is still safe. It only says which block to read.
type survey struct {
	table.Stored
	ScopeID string `json:"scopeId"`
	// Of names the run of totals, and the settings that they were judged under.
	Of     string    `json:"of"`
	At     time.Time `json:"at"`
	Blocks []outlook `json:"blocks"`
}

func (s *survey) Place() table.Place {
	return table.Place{Key: table.Key{PK: surveysPartition(s.ScopeID), SK: s.Of}}
}

func (*survey) Cumulative() {}

func surveysPartition(scopeID string) string { return "surveys#" + scopeID }

// outlook is the best that a block can offer, round totals aside. The zero outlook promises a free total.
type outlook struct {
	FreeFrom int64 `json:"freeFrom,omitzero"` // in Unix seconds
	Resting  rank  `json:"resting,omitzero"`  // until then
}

func (o outlook) atBest(now time.Time) rank {
	if now.Unix() >= o.FreeFrom {
		return rank{Standing: free}
	}
	return o.Resting
}

func outlookOf(slots []Slot, settings scopes.Settings, now time.Time) outlook {
	best := outlook{FreeFrom: math.MaxInt64, Resting: rank{Standing: roundFree}}
	for _, slot := range slots {
		if slot.avoided(settings) {
			continue
		}
		if slot.PaymentID == "" {
			return outlook{}
		}
		if slot.LeftAt.IsZero() {
			slot.LeftAt, slot.Paid = now, true // the best that can become of a live payment
		}
		best.FreeFrom = min(best.FreeFrom, slot.freeFrom(settings).Unix())
		if slot.restingRank().compare(best.Resting) < 0 {
			best.Resting = slot.restingRank()
		}
	}
	return best
}

func (m *Method) surveyOf(ctx context.Context, scope scopes.Scope, firstTotal int64, blocks int, now time.Time) (*survey, error) {
	settings := scope.Settings
	known := &survey{ScopeID: scope.ID, Of: fmt.Sprintf("%d#%s#%d#%t", firstTotal, settings.Suffix, settings.ReuseAfterSeconds, settings.AvoidRoundTotals)}
	if err := m.Table.Load(ctx, known); err != nil {
		return nil, err
	}
	if len(known.Blocks) != blocks || clock.IsFuture(known.At, now) {
		known.Blocks = make([]outlook, blocks)
	}
	known.At = now
	return known, nil
}

// mostHopefulFirst orders the blocks after the first, which is always read.
func (s *survey) mostHopefulFirst(now time.Time) (blocks []int) {
	for block := 1; block < len(s.Blocks); block++ {
		blocks = append(blocks, block)
	}
	slices.SortStableFunc(blocks, func(a, b int) int { return s.Blocks[a].atBest(now).compare(s.Blocks[b].atBest(now)) })
	return blocks
}

// forgetSurveys is for when totals have become free sooner than was known.
func (m *Method) forgetSurveys(ctx context.Context, scopeID string) error {
	for known, err := range table.All[survey](ctx, m.Table, table.Range{PK: surveysPartition(scopeID), Limit: 100}) {
		if err == nil {
			err = m.Table.Commit(ctx, table.Delete(&known).Regardless())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
