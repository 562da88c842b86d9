// Package jitter is the chance that keeps rivals from acting in step.
//
// It draws on crypto/rand, as ids do. That is the one source which a test can seed, so a simulation replays exactly.
package jitter

import (
	cryptorand "crypto/rand"
	"encoding/binary"
	"math/rand/v2"
	"time"
)

type source struct{}

func (source) Uint64() uint64 {
	var drawn [8]byte
	_, _ = cryptorand.Read(drawn[:]) // it never fails
	return binary.LittleEndian.Uint64(drawn[:])
}

// UpTo returns a time from zero to the longest.
func UpTo(longest time.Duration) time.Duration {
	return time.Duration(rand.New(source{}).Int64N(int64(longest) + 1))
}

// Perm returns the numbers below n in any order.
func Perm(n int) []int { return rand.New(source{}).Perm(n) }
