package proof

import (
	"fmt"
	"time"

	"lunas/shared/matching/transaction"
)

// telling is what one source said of some money.
type telling struct {
	source, status string
	// shownAt is the time that it gives: the sale's or, from a phone, when the notification was shown.
	shownAt time.Time
	// Lunas cannot have known of it before from, and did by until.
	from, until time.Time
	// astray is set if it was imported at another shop.
	astray bool
}

func (r *telling) byID() bool { return r.source != transaction.PhoneSource }

// sure reports whether Lunas is to take it for money. A feed is believed whatever it calls a row (Q6).
func (r *telling) sure() bool {
	return r.status == success || (r.status == mislabeled && r.source == transaction.FeedSource)
}

// longestDelay stays within the day that Lunas allows a source.
const longestDelay = 23 * time.Hour

func (t *town) delay(d dice) time.Duration {
	if d.chance(t.habits.trouble) {
		return d.between(time.Minute, pick(d, 15*time.Minute, 3*time.Hour, longestDelay))
	}
	return d.between(time.Second, pick(d, 3*time.Second, 3*time.Second, 10*time.Second, 100*time.Second))
}

func (t *town) sometimes(d dice) bool { return d.chance(t.habits.trouble / 2) }

func (t *town) label(d dice, status string) string {
	if t.sometimes(d) {
		return mislabeled
	}
	return status
}

func (t *town) tell(d dice, m *money, r telling) {
	r.from = t.now()
	m.reports = append(m.reports, &r)
	t.report(d, m, &r)
	r.until = t.now()
	if r.source == transaction.FeedSource {
		r.until = m.at.Add(day + time.Hour) // when the poller has looked for the last time
	}
}

// list has the feed show the money late or never, and from then on as it stands.
func (t *town) list(d dice, m *money) {
	if t.sometimes(d) {
		return
	}
	shown := m.at.Add(t.delay(d))
	moments := []time.Time{shown}
	for _, c := range m.course {
		if c.at.After(shown.Add(time.Second)) {
			moments = append(moments, c.at)
		}
	}
	for _, moment := range moments {
		t.after(d, moment.Sub(t.now()), func(d dice) {
			t.tell(d, m, telling{source: transaction.FeedSource, status: t.label(d, m.statusAt(moment)), shownAt: m.at})
		})
	}
}

// push has the merchant's program send each change on its own way, so they come in any order, twice or not at all.
func (t *town) push(d dice, m *money) {
	for _, c := range m.course {
		t.send(d, m, c.at, telling{source: transaction.PushSource, status: t.label(d, c.status), shownAt: m.at})
	}
}

// notify has the phone show the money's coming, some time after. It shows a failed attempt too, in words that Lunas does not know.
func (t *town) notify(d dice, m *money) {
	for i, c := range m.course {
		shown := c.at.Add(t.delay(d)).Truncate(time.Second)
		if (c.status == success || (c.status == failed && i == 0)) && shown.Before(m.at.Add(longestDelay)) {
			t.send(d, m, shown, telling{source: transaction.PhoneSource, status: t.label(d, c.status), shownAt: shown})
		}
	}
}

func (t *town) send(d dice, m *money, at time.Time, r telling) {
	copies := 1
	if t.sometimes(d) {
		copies = 0
	} else if t.sometimes(d) {
		copies = 2
	}
	for range copies {
		t.after(d, at.Sub(t.now())+t.delay(d), func(d dice) { t.tell(d, m, r) })
	}
}

// notification is the words of the merchant's app.
func (m *money) notification(status string) (title, text string) {
	amount := fmt.Sprint(m.amount % 1000)
	for rest, width := m.amount/1000, 3; rest > 0; rest, width = rest/1000, width+4 {
		amount = fmt.Sprintf("%d.%0*s", rest%1000, width, amount)
	}
	switch status {
	case success:
		return "Pembayaran Masuk", fmt.Sprintf("Rp%s dari %s berhasil diterima DANA Bisnis.", amount, m.payer)
	case failed:
		return "Pembayaran gagal", fmt.Sprintf("Pembayaran Rp%s dari %s gagal.", amount, m.payer)
	default:
		return "Dana masuk", fmt.Sprintf("Hore, ada Rp%s dari %s untukmu.", amount, m.payer)
	}
}

type statementLine struct {
	*money
	status string
}

// statement is the shop's money since a moment, as it stands at the provider now.
func (t *town) statement(d dice, s *shop, since time.Time) (lines []statementLine) {
	for _, m := range s.monies {
		if status := m.statusAt(t.now()); !m.at.Before(since) && !t.sometimes(d) {
			lines = append(lines, statementLine{m, t.label(d, status)})
		}
	}
	return lines
}

func (t *town) importAt(d dice, at *shop, lines []statementLine, named bool) {
	var reports []*telling
	for _, line := range lines {
		r := &telling{source: transaction.StatementSource, status: line.status, shownAt: line.at, from: t.now(), astray: line.shop != at}
		line.reports, reports = append(line.reports, r), append(reports, r)
	}
	if lines != nil {
		t.importStatement(d, at, lines, named)
	}
	for _, r := range reports {
		r.until = t.now()
	}
}
