package bolt

import (
	"container/heap"
	"slices"
	"time"

	"lunas/shared/platform/queue"
)

const batchMessages = 10

// sequence holds messages that leave in order: a FIFO group, or one message of another queue.
// It is ready, or waiting for its first message to fall due, or has messages in flight.
type sequence struct {
	messages []*message
	inFlight int
}

// flight is a message in a consumer's hands.
type flight struct {
	*message
	takenAt, reallyTakenAt time.Time
}

// abandoned requires real time to have passed too, since a test or the sandbox may move the clock while a consumer works.
func (f flight) abandoned(now time.Time) bool {
	return now.Sub(f.takenAt) >= queue.Visibility && time.Since(f.reallyTakenAt) >= queue.Visibility
}

// schedule decides which of one queue's messages leave next.
type schedule struct {
	groups  map[string]*sequence
	ready   []*sequence
	waiting byDue
	flights map[string]flight // by receipt
	changed chan struct{}     // closed, and replaced, when there may be more to take
}

func newSchedule() *schedule {
	return &schedule{groups: map[string]*sequence{}, flights: map[string]flight{}, changed: make(chan struct{})}
}

func (s *schedule) add(m *message) {
	m.sequence = s.groups[m.Group]
	if m.sequence != nil {
		m.sequence.messages = append(m.sequence.messages, m)
		return
	}
	m.sequence = &sequence{messages: []*message{m}}
	if m.Group != "" {
		s.groups[m.Group] = m.sequence
	}
	s.lineUp(m.sequence)
}

func (s *schedule) lineUp(l *sequence) {
	if l.messages[0].Due.IsZero() {
		s.ready = append(s.ready, l)
	} else {
		heap.Push(&s.waiting, l)
	}
	close(s.changed)
	s.changed = make(chan struct{})
}

// take puts the next batch in flight.
func (s *schedule) take(now time.Time) (batch []*message) {
	for _, f := range s.flights {
		if f.abandoned(now) {
			s.giveBack(f.message)
		}
	}
	for s.waiting.due(now) {
		s.ready = append(s.ready, heap.Pop(&s.waiting).(*sequence))
	}
	for len(s.ready) > 0 && len(batch) < batchMessages {
		l := s.ready[0]
		s.ready[0], s.ready = nil, s.ready[1:]
		for i, m := range l.messages {
			if len(batch) == batchMessages || (i > 0 && m.Due.After(now)) {
				break
			}
			m.Receives++
			l.inFlight++
			s.flights[m.receipt()] = flight{m, now, time.Now()}
			batch = append(batch, m)
		}
	}
	return batch
}

// held returns, once each, the messages in flight under the receipts.
func (s *schedule) held(receipts ...string) (messages []*message) {
	for _, receipt := range receipts {
		if f, current := s.flights[receipt]; current && !slices.Contains(messages, f.message) {
			messages = append(messages, f.message)
		}
	}
	return messages
}

// giveBack ends a message's flight, and frees its sequence if that was the last.
func (s *schedule) giveBack(m *message) {
	delete(s.flights, m.receipt())
	m.sequence.inFlight--
	if len(m.sequence.messages) == 0 {
		delete(s.groups, m.Group)
	} else if m.sequence.inFlight == 0 {
		s.lineUp(m.sequence)
	}
}

// remove forgets a message in flight. It is near the front of its sequence, so the front is what shifts.
func (s *schedule) remove(m *message) {
	messages := m.sequence.messages
	copy(messages[1:], messages[:slices.Index(messages, m)])
	messages[0], m.sequence.messages = nil, messages[1:]
	s.giveBack(m)
}

func (s *schedule) idle(now time.Time) bool {
	return len(s.ready) == 0 && len(s.flights) == 0 && !s.waiting.due(now)
}

// timed reports whether time alone can make a message ready.
func (s *schedule) timed() bool { return len(s.waiting) > 0 || len(s.flights) > 0 }

// byDue is a heap of sequences, with the one that falls due first on top.
type byDue []*sequence

func (h byDue) due(now time.Time) bool { return len(h) > 0 && !h[0].messages[0].Due.After(now) }

func (h byDue) Len() int           { return len(h) }
func (h byDue) Less(i, j int) bool { return h[i].messages[0].Due.Before(h[j].messages[0].Due) }
func (h byDue) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byDue) Push(l any)        { *h = append(*h, l.(*sequence)) }

func (h *byDue) Pop() any {
	last := len(*h) - 1
	l := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return l
}
