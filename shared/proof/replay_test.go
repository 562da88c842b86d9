package proof

import (
	"fmt"
	"strings"
	"testing"
)

func TestASeedReplaysExactly(t *testing.T) {
	seed, stories := setting(t, "LUNAS_SOAK_SEED", 1), int(setting(t, "LUNAS_REPLAY_STORIES", 100))
	first, second := simulate(t, seed, stories).history.transcript(), simulate(t, seed, stories).history.transcript()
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
