package proof

import (
	"context"
	"hash/fnv"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// dice are seeded chance, and the way to wait.
//
// A world replays exactly because its goroutines take turns. Each waits for an instant
// of its own, and a bubble's time moves on to the next only when all are waiting again.
type dice struct {
	*rand.Rand
	turns *turns // the world's
}

// turns are the instants that goroutines are waiting for.
type turns struct {
	mu    sync.Mutex
	taken map[int64]bool
	// entropy is Lunas's source of ids and jitter. It starts afresh with each turn, so
	// nothing that a crashed function draws as it runs on can change another's.
	entropy splitMix
}

// Read stands in for crypto/rand.
func (t *turns) Read(p []byte) (int, error) {
	jostle()
	for i := range p {
		p[i] = byte(t.entropy.Uint64())
	}
	return len(p), nil
}

type splitMix struct{ state atomic.Uint64 }

func (s *splitMix) Uint64() uint64 {
	z := s.state.Add(0x9e3779b97f4a7c15)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func newDice(seed uint64) dice { return dice{turns: &turns{taken: map[int64]bool{}}}.seeded(seed) }

func (d dice) seeded(seed uint64) dice {
	source := new(splitMix)
	source.state.Store(seed)
	return dice{rand.New(source), d.turns}
}

func (d dice) fork() dice            { return d.seeded(d.Uint64()) }
func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) between(least, most time.Duration) time.Duration {
	return least + time.Duration(d.Int64N(int64(most-least)+1))
}

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func hashOf(parts ...string) uint64 {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(part)) // it never fails
	}
	return hash.Sum64()
}

// sleep waits for that many ticks and at least one, unless ctx ends. It wakes a random way into the tick, which orders all that happens there.
func (d dice) sleep(ctx context.Context, span time.Duration) bool {
	ticks := max(1, (span+tick-1)/tick)
	return d.turns.await(ctx, now().Add(ticks*tick+d.between(0, tick/4)))
}

// awaitTurn is how a new goroutine begins, so that it never runs beside the one that started it.
func (d dice) awaitTurn(ctx context.Context) bool {
	return d.turns.await(ctx, time.Now().Add(d.between(1, 100*time.Microsecond)))
}

// await waits for the first instant, from the one given, that is nobody else's.
func (t *turns) await(ctx context.Context, from time.Time) bool {
	at := from.UnixNano()
	t.mu.Lock()
	for t.taken[at] {
		at++
	}
	t.taken[at] = true
	t.mu.Unlock()
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.taken, at)
	}()

	timer := time.NewTimer(time.Until(time.Unix(0, at)))
	defer timer.Stop()
	select {
	case <-timer.C:
		t.entropy.state.Store(uint64(at))
		return true
	case <-ctx.Done():
		// One end may wake many, in no set order.
		t.await(context.WithoutCancel(ctx), time.Now().Add(1+time.Duration(at)%time.Millisecond))
		return false
	}
}
