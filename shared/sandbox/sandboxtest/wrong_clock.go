package sandboxtest

import (
	"sync/atomic"
	"time"
)

// WrongClock stands at Friday until it is put out. Give its Now as Options.Clock.
type WrongClock struct{ ahead atomic.Int64 }

// Now implements clock.Clock.
func (c *WrongClock) Now() time.Time { return Friday.Add(time.Duration(c.ahead.Load())) }

// SetAhead puts the clock out by that much. Zero corrects it.
func (c *WrongClock) SetAhead(by time.Duration) { c.ahead.Store(int64(by)) }
