package scopes

import (
	"slices"
	"time"

	"lunas/shared/platform/clock"
)

// maxGaps bounds the poll state. Beyond it the oldest two gaps become one, which only asks for more to be read.
const maxGaps = 10

// Stretch is the time from one moment to another.
type Stretch struct {
	From time.Time `json:"from" doc:"When it begins."`
	To   time.Time `json:"to" doc:"When it ends."`
}

// Overlaps reports whether the two have a moment in common.
func (s Stretch) Overlaps(other Stretch) bool {
	return !s.To.Before(other.From) && !other.To.Before(s.From)
}

// Contains reports whether all of the other is inside this one.
func (s Stretch) Contains(other Stretch) bool {
	return !other.From.Before(s.From) && !other.To.After(s.To)
}

// Gap is a stretch of the feed that the provider would not give, though it gave the present (Q10).
type Gap struct {
	Stretch
	// Failures counts the later tries that left some of it unread.
	Failures int       `json:"failures,omitzero"`
	RetryAt  time.Time `json:"retryAt,omitzero"`
}

// Gaps are a feed's gaps, oldest first. No two overlap.
type Gaps []Gap

// With adds a stretch, to be tried at once.
func (gaps Gaps) With(unread Stretch) Gaps {
	added, kept := Gap{Stretch: unread}, Gaps{}
	for _, gap := range gaps {
		if gap.Overlaps(unread) {
			added = added.joined(gap)
		} else {
			kept = append(kept, gap)
		}
	}
	kept = append(kept, added)
	slices.SortFunc(kept, func(a, b Gap) int { return a.From.Compare(b.From) })
	return kept.bounded()
}

// Without takes a stretch out, which may split a gap in two.
func (gaps Gaps) Without(seen Stretch) Gaps {
	var kept Gaps
	for _, gap := range gaps {
		before, after := gap, gap
		before.To, after.From = clock.Earlier(gap.To, seen.From), clock.Later(gap.From, seen.To)
		for _, part := range []Gap{before, after} {
			if part.From.Before(part.To) {
				kept = append(kept, part)
			}
		}
	}
	return kept.bounded()
}

// Overlap reports whether any gap has a moment in common with the stretch.
func (gaps Gaps) Overlap(s Stretch) bool {
	return slices.ContainsFunc(gaps, func(gap Gap) bool { return gap.Overlaps(s) })
}

// Shown returns the gaps that a person is told of. One that has not been tried again may be a passing failure.
func (gaps Gaps) Shown() []Stretch {
	shown := []Stretch{}
	for _, gap := range gaps {
		if gap.Failures > 0 {
			shown = append(shown, gap.Stretch)
		}
	}
	return shown
}

func (gaps Gaps) bounded() Gaps {
	if len(gaps) <= maxGaps {
		return gaps
	}
	return append(Gaps{gaps[0].joined(gaps[1])}, gaps[2:]...)
}

func (g Gap) joined(other Gap) Gap {
	return Gap{
		Stretch:  Stretch{From: clock.Earlier(g.From, other.From), To: clock.Later(g.To, other.To)},
		Failures: max(g.Failures, other.Failures),
	}
}
