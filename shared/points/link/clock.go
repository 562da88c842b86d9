package link

import (
	"context"
	"fmt"
	"sync"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

const (
	// ClockMargin is how far the host's clock may be from Lunas's, and still agree with it.
	ClockMargin = 30 * time.Second
	// readingLife is how long a stored reading vouches for the host's clock.
	readingLife = time.Hour
	// saveEvery keeps a busy function from storing a reading with every deduction.
	saveEvery = 5 * time.Minute
)

// ClockVerdict is how the host's clock compares with Lunas's.
type ClockVerdict string

// The verdicts.
const (
	ClockUnseen  ClockVerdict = ""
	ClockAgrees  ClockVerdict = "agrees"
	ClockDiffers ClockVerdict = "differs"
)

// clockReading is how the host's clock compared with Lunas's. The latest one from a
// deduction's reply is stored, for a host whose journal service does not tell the time.
type clockReading struct {
	table.Stored
	Zone       string       `json:"zone"` // the setting under which it was read
	At         time.Time    `json:"at"`
	Verdict    ClockVerdict `json:"verdict"`
	Difference string       `json:"difference,omitempty"` // for a person
}

func (r *clockReading) Place() table.Place {
	return table.Place{Key: table.Key{PK: "points#clock", SK: "zone#" + r.Zone}}
}

func (l *Link) reading(v ClockVerdict, difference string) *clockReading {
	return &clockReading{Zone: l.client.Zone().String(), At: l.Now(), Verdict: v, Difference: difference}
}

// readClock judges what the host's clock showed at some moment between sent and now.
func (l *Link) readClock(shown, sent time.Time) *clockReading {
	mostAhead, leastAhead := shown.Sub(sent), shown.Sub(l.Now())
	switch {
	case leastAhead > ClockMargin || mostAhead < -ClockMargin:
		return l.reading(ClockDiffers, fmt.Sprintf("%+.0f min", mostAhead.Minutes()))
	case mostAhead <= ClockMargin && leastAhead >= -ClockMargin:
		return l.reading(ClockAgrees, "")
	default:
		return l.reading(ClockUnseen, "") // the call took too long to tell
	}
}

// savedReading is the reading that this process last stored.
type savedReading struct {
	mu      sync.Mutex
	at      time.Time
	verdict ClockVerdict
}

// ifDue returns the reading if it is worth storing, and otherwise nil.
func (s *savedReading) ifDue(r *clockReading) *clockReading {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Verdict == ClockUnseen || (r.Verdict == s.verdict && clock.IsRecent(s.at, r.At, saveEvery)) {
		return nil
	}
	s.at, s.verdict = r.At, r.Verdict
	return r
}

// latestReading is the call's own, or else the stored one.
func (l *Link) latestReading(ctx context.Context, call *Call) (*clockReading, error) {
	if call.clock != nil {
		return call.clock, nil
	}
	stored := &clockReading{Zone: l.client.Zone().String()}
	if err := l.Table.Load(ctx, stored); err != nil {
		return nil, err
	}
	// An old disagreement stands until the clocks are seen to agree. An old agreement proves nothing.
	if clock.IsFuture(stored.At, l.Now()) || (stored.Verdict == ClockAgrees && !clock.IsRecent(stored.At, l.Now(), readingLife)) {
		stored.Verdict = ClockUnseen
	}
	return stored, nil
}

// Clock says how the host's clock compares with Lunas's, as of a call to the journal.
// Unless it agrees, nobody knows when the host will take a deadline to have passed (P4).
func (l *Link) Clock(ctx context.Context, call *Call) (ClockVerdict, error) {
	reading, err := l.latestReading(ctx, call)
	if err != nil {
		return ClockUnseen, err
	}
	return reading.Verdict, nil
}

// ZoneOffset is the seconds east of UTC in which a time is spelled for the host.
func (l *Link) ZoneOffset(at time.Time) int {
	_, offset := at.In(l.client.Zone()).Zone()
	return offset
}
