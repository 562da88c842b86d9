// Package secret derives every key that Lunas needs from one stored secret, which can be rotated.
package secret

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"lunas/shared/platform/clock"
)

// rereadAfter is how old a process's copy of the stored text may get.
const rereadAfter = 5 * time.Minute

// Secret gives out keys. It holds them behind a pointer, so that no log or error can print them.
type Secret struct{ *keyring }

type keyring struct {
	fetch  Fetch
	now    clock.Clock
	latest atomic.Pointer[reading]
}

// reading is the stored text as it was at one time.
type reading struct {
	at          time.Time
	text        string
	generations []generation // oldest first
}

// Fetch returns the stored text.
type Fetch func(context.Context) (string, error)

// New takes a stored text that does not change while the process runs. It must be long and random.
func New(text string) (Secret, error) {
	return Open(context.Background(), func(context.Context) (string, error) { return text, nil }, clock.System)
}

// Placeholder is a secret that anyone knows, for a Lunas that is only asked what functions it has.
func Placeholder() Secret {
	s, _ := New(fmt.Sprintf("%0*d", minLength, 0)) // it is long enough
	return s
}

// Open fetches the stored text. Call Refresh often, so that the process learns of a rotation in time.
func Open(ctx context.Context, fetch Fetch, now clock.Clock) (Secret, error) {
	s := Secret{&keyring{fetch: fetch, now: now}}
	return s, s.read(ctx)
}

// Refresh fetches the stored text again if the copy is five minutes old. After an error the copy stays in use.
func (s Secret) Refresh(ctx context.Context) error {
	if !s.Held() || s.now().Sub(s.latest.Load().at).Abs() < rereadAfter {
		return nil
	}
	return s.read(ctx)
}

func (s Secret) read(ctx context.Context) error {
	text, err := s.fetch(ctx)
	if err != nil {
		return err
	}
	generations, err := parse(text)
	if err != nil {
		return err
	}
	if known := s.latest.Load(); known != nil && !continues(generations, known.generations) {
		return errReplaced
	}
	s.latest.Store(&reading{at: s.now(), text: text, generations: generations})
	return nil
}

// Held is false for the zero Secret, which a function has if it may not read one. Any other use of that panics.
func (s Secret) Held() bool { return s.keyring != nil }

// Text is the stored text, for a backup.
func (s Secret) Text() string { return s.latest.Load().text }

// Generation counts the rotations that have taken effect.
func (s Secret) Generation() int { return current(s.generations(), s.now()) }

func (s Secret) generations() []generation { return s.latest.Load().generations }

// Key is the key to sign with for a purpose.
func (s Secret) Key(purpose string) []byte {
	all := s.generations()
	return all[current(all, s.now())].key(purpose)
}

// Keys are those whose signatures count, newest first. Around a rotation there are two.
func (s Secret) Keys(purpose string) [][]byte {
	all := s.generations()
	var keys [][]byte
	for i := len(all) - 1; i >= current(all, s.now().Add(-Overlap)); i-- {
		keys = append(keys, all[i].key(purpose))
	}
	return keys
}

// StableKey is the same after every rotation. It is for names and fingerprints, never for what grants access.
func (s Secret) StableKey(purpose string) []byte { return s.generations()[0].key(purpose) }
