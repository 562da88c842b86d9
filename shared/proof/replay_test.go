package proof

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
)

func TestASeedReplaysExactly(t *testing.T) {
	seed, stories := setting(t, "LUNAS_SOAK_SEED", 1), int(setting(t, "LUNAS_REPLAY_STORIES", 100))
	checkReplay(t, func() *world { return simulate(t, seed, stories) })
}

func TestAMessyTownsSeedReplaysExactly(t *testing.T) {
	seed := setting(t, "LUNAS_SOAK_SEED", 4)
	checkReplay(t, func() *world {
		w, _ := simulateTown(t, seed)
		return w
	})
}

// jostler, if set, makes goroutines give way to each other, as a busy machine does at any moment.
var jostler atomic.Pointer[splitMix]

func jostle() {
	if chance := jostler.Load(); chance != nil {
		for range chance.Uint64() % 3 {
			runtime.Gosched()
		}
	}
}

// checkReplay runs a world twice, the second time with its goroutines jostled.
func checkReplay(t *testing.T, run func() *world) {
	first := run().history.transcript()
	jostler.Store(new(splitMix))
	defer jostler.Store(nil)
	second := run().history.transcript()
	for i := range min(len(first), len(second)) {
		if first[i] != second[i] {
			from := func(lines []string, at int) string { return strings.Join(lines[at:min(at+5, len(lines))], "\n") }
			t.Fatalf("after\n%s\none run has\n%s\nand the other\n%s", from(first[:i], max(0, i-5)), from(first, i), from(second, i))
		}
	}
	if len(first) != len(second) {
		t.Fatalf("one run has %d lines, and the other %d", len(first), len(second))
	}
	t.Logf("both runs have the same %d lines, whose hash is %x", len(first), hashOf(first...))
}

// transcript spells every request, answer, fault and stored item, with its time.
func (h *history) transcript() (lines []string) {
	for _, m := range h.all() {
		who := ""
		if m.by != nil {
			who = m.by.function
		}
		for _, line := range m.lines() {
			lines = append(lines, fmt.Sprintf("%s %s %s", m.at.Format("2 15:04:05.0"), who, withoutCallID(line)))
		}
	}
	return lines
}
