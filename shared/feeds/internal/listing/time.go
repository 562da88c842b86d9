package listing

import (
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/poller"
)

// Window widens the query's times to whole seconds outside them. Rows are timed
// to the second, and no provider says whether it includes the window's ends.
func Window(query poller.FeedQuery) (start, end time.Time) {
	return query.From.UTC().Truncate(time.Second).Add(-time.Second), query.To.UTC().Truncate(time.Second).Add(time.Second)
}

// TimeSpellings tells a sender what ReadTime takes.
const TimeSpellings = "RFC 3339, 2026-03-14 10:15:30 in Jakarta, or Unix time"

// ReadTime returns the zero time for whatever is not a time, placeholders such as 0 included.
func ReadTime(text string) time.Time {
	at := parseTime(strings.TrimSpace(text)).UTC()
	if at.Year() < 2000 || at.Year() > 2200 {
		return time.Time{}
	}
	return at.Truncate(time.Millisecond)
}

var layouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05", "2006-01-02T15:04"}

var zoneNames = strings.NewReplacer("WITA", "+08", "WIB", "+07", "WIT", "+09", "UTC", "Z")

func parseTime(text string) time.Time {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && len(text) == len("1772421342000") {
		return time.UnixMilli(number)
	}
	if sinceEpoch, err := time.ParseDuration(text + "s"); err == nil {
		return time.Unix(0, 0).Add(sinceEpoch)
	}
	text = strings.ReplaceAll(strings.Replace(text, " ", "T", 1), " ", "")
	if strings.ContainsAny(text, "WU") {
		text = zoneNames.Replace(text)
	}
	for _, layout := range layouts {
		if at, err := time.ParseInLocation(layout, text, clock.Jakarta); err == nil {
			return at
		}
	}
	return time.Time{}
}
