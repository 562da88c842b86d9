package proof

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// history is all that happened in a world, in order.
type history struct {
	mu      sync.Mutex
	moments []moment
}

// moment is a commit, or a note.
type moment struct {
	at    time.Time
	by    *invocation // nil outside Lunas
	edits []edit

	format string
	args   []any
}

func (h *history) add(m moment) {
	h.mu.Lock()
	defer h.mu.Unlock()
	m.at = now()
	h.moments = append(h.moments, m)
}

func (h *history) commit(by *invocation, edits []edit) { h.add(moment{by: by, edits: edits}) }

func (h *history) note(by *invocation, format string, args ...any) {
	h.add(moment{by: by, format: format, args: args})
}

func (h *history) all() []moment {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clip(h.moments)
}

// lines spells a moment: a note, or each item of a commit.
func (m moment) lines() (lines []string) {
	if m.edits == nil {
		return []string{fmt.Sprintf(m.format, m.args...)}
	}
	for _, e := range m.edits {
		if e.after == nil {
			lines = append(lines, fmt.Sprintf("delete %s %s", e.key.PK, e.key.SK))
		} else {
			lines = append(lines, fmt.Sprintf("put %s %s %s", e.key.PK, e.key.SK, e.after.Data))
		}
	}
	return lines
}

// about tells what mentions any of the names, with the weather, and the faults and upstream calls of
// the invocations concerned. It leaves out the jobs that handle everything, unless they are named.
func (h *history) about(names []string) string {
	const maxLines = 150
	mentions := func(text string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.Contains(text, name) })
	}
	concerned := func(m moment) bool {
		handlesEverything := m.by.routine() || m.by.function == "webhook-jobs"
		return mentions(m.by.subject) || (!handlesEverything && slices.ContainsFunc(m.lines(), mentions))
	}
	numbers := map[*invocation]int{}
	for _, m := range h.all() {
		if m.by != nil && numbers[m.by] == 0 && concerned(m) {
			numbers[m.by] = len(numbers) + 1
		}
	}
	var told []string
	for _, m := range h.all() {
		who := ""
		if m.by != nil && numbers[m.by] == 0 {
			continue
		} else if m.by != nil {
			who = fmt.Sprintf("%s#%d", m.by.function, numbers[m.by])
		}
		for _, line := range m.lines() {
			if mentions(line) || (m.edits == nil && numbers[m.by] > 0) || strings.HasPrefix(line, "WEATHER") {
				told = append(told, fmt.Sprintf("%s %-20s %.900s", m.at.Format("15:04:05.0"), who, line))
			}
		}
	}
	if len(told) > maxLines {
		told = slices.Concat(told[:maxLines/2], []string{"…"}, told[len(told)-maxLines/2:])
	}
	return strings.Join(told, "\n")
}

// failure is a broken guarantee.
type failure struct {
	text  string
	names []string // that the history knows its subject by
}

// finding reports failures about one subject.
type finding func(holds bool, format string, args ...any) bool

// findings are the failures so far.
type findings struct{ failures []failure }

// about returns the way to check something that the history knows by these names.
func (f *findings) about(names ...string) finding {
	return func(holds bool, format string, args ...any) bool {
		if !holds {
			f.failures = append(f.failures, failure{names[0] + ": " + fmt.Sprintf(format, args...), names})
		}
		return holds
	}
}

// verdict tells the failures, with the history of the first. It is empty if there were none.
func (w *world) verdict() string {
	if len(w.failures) == 0 {
		return ""
	}
	var text strings.Builder
	for _, f := range w.failures[:min(len(w.failures), 10)] {
		fmt.Fprintln(&text, f.text)
	}
	fmt.Fprintf(&text, "The history of %s, by the true time:\n%s", w.failures[0].names[0], w.history.about(w.failures[0].names))
	return text.String()
}

var callID = regexp.MustCompile(`^(put )?points#calls#.*?("at".*)?$`)

// withoutCallID hides the id of a row in the AS/400's call log. A comparison's readers
// draw theirs before they first wait for a turn, so which gets which is up to the scheduler.
func withoutCallID(text string) string {
	if !strings.Contains(text, "points#calls#") {
		return text
	}
	return callID.ReplaceAllString(text, "${1}points#calls $2")
}
