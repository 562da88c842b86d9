package notification

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/matching"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/upstream"
)

// maxKeptBytes bounds what is stored of a notification's words.
const maxKeptBytes = 500

// The answers. None quotes the notification.
var (
	otherApp   = NotificationResult{"ignored", "the app is not a merchant app that Lunas knows, so nothing was stored"}
	noAmount   = NotificationResult{"ignored", "the notification holds no amount, so nothing was stored"}
	unfamiliar = NotificationResult{"inbox", "the notification holds an amount but fits no known wording, so it waits for a person"}
	recognised = NotificationResult{"accepted", "the notification reports a payment, which is matched in a moment"}
)

// read returns the row that a notification stands for, if any.
func (n Notification) read(now time.Time) ([]matching.Row, NotificationResult) {
	app, known := merchantApps[strings.TrimSpace(n.App)]
	if !known {
		return nil, otherApp
	}
	title, text, result := oneLine(n.Title), oneLine(n.Text), recognised
	found, fits := app.recognise(title, text)
	if !fits {
		var mentioned bool
		if found.hundredths, mentioned = firstAmount(text + "\n" + title); !mentioned {
			return nil, noAmount
		}
		result = unfamiliar
	}

	row := listing.Entry{
		ID: upstream.Text(found.id), Hundredths: found.hundredths, Issuer: upstream.Text(found.issuer), Time: n.Time.Text,
	}.Row()
	if stated, ok := statedTime(found.time, cmp.Or(row.Time, now)); ok {
		row.Time = stated
	}
	// Beside a time, an id adds nothing, and a repost may have a new one.
	if id := oneLine(string(n.ID.Text)); id != "" && row.Time.IsZero() {
		row.Tag = ids.Derived(id)
	}
	row.Text, row.Doubtful = kept(app.name, title, text), !fits
	return []matching.Row{row}, result
}

// oneLine makes every run of spaces and line breaks one space, and drops what cannot be seen.
func oneLine(text string) string {
	visible := strings.Map(func(r rune) rune {
		if !unicode.IsSpace(r) && unicode.In(r, unicode.Cc, unicode.Cf) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(visible), " ")
}

// kept joins the words. If they must be cut, a digest of them all keeps different notifications apart (Q5).
func kept(words ...string) string {
	whole := strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " | ")
	if len(whole) <= maxKeptBytes {
		return whole
	}
	ending := "… " + ids.Derived(whole)
	return strings.ToValidUTF8(whole[:maxKeptBytes-len(ending)], "") + ending
}
