package hostsim

import (
	"cmp"
	"time"

	"lunas/shared/platform/clock"
)

const stampLayout = "2006-01-02-15.04.05.000000"

// Clock is how the host tells the time. The zero value is a right clock in Jakarta.
type Clock struct {
	Zone  *time.Location
	Ahead time.Duration // negative if it is behind
	// Hidden makes it a host whose journal service does not send NOW.
	Hidden bool
}

// SetClock changes the host's clock.
func (h *Host) SetClock(c Clock) { h.clock.Store(&c) }

// Clock returns what was last set.
func (h *Host) Clock() Clock {
	if set := h.clock.Load(); set != nil {
		return *set
	}
	return Clock{}
}

func (h *Host) hostNow() time.Time { return h.now().Add(h.Clock().Ahead) }

func (c Clock) zone() *time.Location { return cmp.Or(c.Zone, clock.Jakarta) }

func (c Clock) stamp(t time.Time) string { return t.In(c.zone()).Format(stampLayout) }

func (c Clock) parse(stamp string) (time.Time, error) {
	return time.ParseInLocation(stampLayout, stamp, c.zone())
}
