package statement

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"lunas/shared/feeds/internal/listing"
)

var (
	// A date in three parts, a time of day, and perhaps a zone.
	writtenTime = regexp.MustCompile(`^(?:[a-z']+, )?(\d{1,4}|[a-z]+)[-/. ]+(\d{1,2}|[a-z]+)[-/., ]+(\d{1,4})(?:t|[-, ]+(?:pukul |at )?)` +
		`(\d{1,2})[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)? ?(am|pm)? ?(wib|wita|wit|z|utc|gmt)? ?(?:([-+])(\d\d?):?(\d\d)?)?$`)
	// Days since 1900, from the year 1995 to 2091.
	serialTime = regexp.MustCompile(`^[3-6]\d{4}([.,]\d+)?$`)

	zoneHours = map[string]int{"": 7, "wib": 7, "wita": 8, "wit": 9}
	months    = map[string]int{
		"jan": 1, "feb": 2, "peb": 2, "mar": 3, "apr": 4, "may": 5, "mei": 5, "jun": 6, "jul": 7, "aug": 8, "agu": 8, "agt": 8, "ags": 8,
		"sep": 9, "oct": 10, "okt": 10, "nov": 11, "nop": 11, "dec": 12, "des": 12,
	}
)

// spelling is a written time, taken apart.
type spelling struct {
	year, month, day int
	// unordered is set for 03/04/2026, which is held as if its day came first.
	unordered bool
	clock     string // the rest, as RFC 3339 has it
}

func spell(cell string) (s spelling, ok bool) {
	parts := writtenTime.FindStringSubmatch(strings.ToLower(strings.TrimPrefix(cell, "'")))
	if parts == nil {
		return s, false
	}
	switch a, b, c := parts[1], parts[2], parts[3]; {
	case monthOf(a) > 0:
		s = spelling{year: whole(c), month: monthOf(a), day: whole(b)}
	case len(a) == 4:
		s = spelling{year: whole(a), month: cmp.Or(monthOf(b), whole(b)), day: whole(c)}
	default:
		s = spelling{year: whole(c), month: cmp.Or(monthOf(b), whole(b)), day: whole(a), unordered: monthOf(b) == 0}
	}
	if s.year < 100 {
		s.year += 2000
	}

	hour := whole(parts[4])
	if half := parts[8]; half == "am" && hour == 12 {
		hour = 0
	} else if half == "pm" && hour < 12 {
		hour += 12
	}
	offset := fmt.Sprintf("+%02d:00", zoneHours[parts[9]])
	if parts[10] != "" {
		offset = fmt.Sprintf("%s%02d:%02d", parts[10], whole(parts[11]), whole(parts[12]))
	}
	s.clock = fmt.Sprintf("%02d:%s:%02d.%s0%s", hour, parts[5], whole(parts[6]), parts[7], offset)
	return s, true
}

// in returns the zero time if there is no such date.
func (s spelling) in(order DateOrder) time.Time {
	if s.unordered && order == MonthFirst {
		s.day, s.month = s.month, s.day
	}
	return listing.ReadTime(fmt.Sprintf("%04d-%02d-%02dT%s", s.year, s.month, s.day, s.clock))
}

func monthOf(word string) int { return months[word[:min(len(word), 3)]] }

func whole(digits string) int {
	n, _ := strconv.Atoi(digits) // an absent part is zero
	return n
}
