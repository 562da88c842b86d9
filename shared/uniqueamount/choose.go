package uniqueamount

import (
	"iter"
	"time"

	"lunas/shared/qris"
	"lunas/shared/scopes"
)

// MaxSuffix is the furthest that a total is from its price.
const MaxSuffix = 999

// standing orders totals by how safe they are to issue (Q1 to Q3).
type standing int

const (
	free standing = iota
	resting
	roundFree
	roundResting
	taken
)

func (s *Slot) standing(settings scopes.Settings, now time.Time) standing {
	standing := free
	switch {
	case s.PaymentID == "":
	case s.LeftAt.IsZero() || now.Before(s.quarantineEnds()):
		return taken
	case settings.ReuseAfterSeconds == 0:
	case !s.Paid && now.Before(s.ExpiresAt.Add(s.Skew)):
		return taken
	case now.Before(s.restFrom().Add(settings.Rest(s.Paid))):
		standing = resting
	}
	if settings.AvoidRoundTotals && s.Total%100 == 0 {
		standing += roundFree
	}
	return standing
}

// totalsFor is the run of totals that a price may get.
func totalsFor(amount int64) (first, last int64) {
	return amount + 1, min(amount+MaxSuffix, qris.MaxAmount)
}

// chooseSlot picks the safest total for a price. It is given the stored slots of
// that price's totals, in order, and reads no more of them than it must.
func chooseSlot(scopeID string, amount int64, stored iter.Seq2[Slot, error], settings scopes.Settings, now time.Time) (best Slot, found bool, err error) {
	next, stop := iter.Pull2(stored)
	defer stop()
	var (
		ahead        Slot // the next stored slot
		more         = true
		bestStanding = taken
		first, last  = totalsFor(amount)
	)
	for total := first; total <= last && bestStanding != free; total++ {
		if more && ahead.Total < total {
			ahead, err, more = next()
			if err != nil {
				return Slot{}, false, err
			}
		}
		candidate := Slot{ScopeID: scopeID, Total: total}
		if ahead.Total == total {
			candidate = ahead
		}
		standing := candidate.standing(settings, now)
		restedLonger := (standing == resting || standing == roundResting) && candidate.LeftAt.Before(best.LeftAt)
		if standing < bestStanding || (standing == bestStanding && restedLonger) {
			best, bestStanding = candidate, standing
		}
	}
	return best, bestStanding != taken, nil
}
