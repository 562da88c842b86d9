package as400

import (
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/upstream"
	"lunas/shared/points/cp"
)

// nativeTime is how RPG spells a timestamp in a char(26).
const nativeTime = "2006-01-02-15.04.05.000000"

// timeLayouts read a fraction of any length, or none.
var timeLayouts = []string{"2006-01-02-15.04.05", "2006-01-02T15:04:05", time.RFC3339}

// field is a value of any RPG type. It may be padded with blanks, and a number may come as a string.
type field struct{ upstream.Text }

func (f field) text() string { return strings.TrimSpace(string(f.Text)) }

func (f field) points(name string) (cp.Amount, error) {
	amount, err := cp.Parse(f.text())
	if err != nil {
		return 0, breach("is wrong: %s %w", name, err)
	}
	return amount, nil
}

func (f field) whole(name string) (int64, error) {
	n, err := strconv.ParseInt(f.text(), 10, 64)
	if err != nil || n < 0 {
		return 0, breach("has no whole number in %s", name)
	}
	return n, nil
}

func (f field) indicator(name string) (bool, error) {
	switch f.text() {
	case "1", "Y":
		return true, nil
	case "0", "N":
		return false, nil
	}
	return false, breach("has neither 1 nor 0 in %s", name)
}

func (f field) parseTime(zone *time.Location) (time.Time, bool) {
	for _, layout := range timeLayouts {
		// Year 1 is RPG's timestamp that was never set.
		if at, err := time.ParseInLocation(layout, f.text(), zone); err == nil && at.Year() > 1 {
			return at, true
		}
	}
	return time.Time{}, false
}

func (f field) time(name string, zone *time.Location) (time.Time, error) {
	at, isTime := f.parseTime(zone)
	if !isTime {
		return time.Time{}, breach("has no timestamp in %s", name)
	}
	return at.UTC().Truncate(time.Millisecond), nil
}

// clockFace reads the date and the time of day as the zone's, or returns zero if the field has none.
// It ignores an offset, because NOTAFTER has none: the host compares that with the face of its clock.
func (f field) clockFace(zone *time.Location) time.Time {
	at, isTime := f.parseTime(zone)
	if !isTime {
		return time.Time{}
	}
	return time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), zone).UTC()
}

// remark fits text that is only for people into a char field, in characters that every EBCDIC code page has.
func remark(text string, width int) string {
	text = strings.Map(func(r rune) rune {
		if r < ' ' || r > 'z' || strings.ContainsRune("!#$@[\\]^`", r) {
			return '?'
		}
		return r
	}, text)
	return text[:min(len(text), width)]
}

// response holds the output parameters of all four services.
type response struct {
	Code field `json:"RC"`
	memberFields
	Entry   entryFields   `json:"ENTRY"`
	Entries []entryFields `json:"ENTRIES"`
	Length  *field        `json:"ENTRIES_LENGTH"` // absent if the server has cut the array to it
	More    field         `json:"MORE"`
	Now     field         `json:"NOW"`
}

type memberFields struct {
	ID      field `json:"MEMBER"`
	Name    field `json:"NAME"`
	Tier    field `json:"TIER"`
	Balance field `json:"BALANCE"`
}

func (f memberFields) member() (Member, error) {
	if f.ID.text() == "" {
		return Member{}, breach("names no MEMBER")
	}
	balance, err := f.Balance.points("BALANCE")
	return Member{ID: f.ID.text(), Name: f.Name.text(), Tier: f.Tier.text(), Balance: balance}, err
}

type entryFields struct {
	Seq    field `json:"SEQ"`
	At     field `json:"STAMP"`
	Type   field `json:"TYPE"`
	Ref    field `json:"REF"`
	Points field `json:"POINTS"`
	memberFields
}

func (f entryFields) entry(zone *time.Location) (e Entry, err error) {
	e = Entry{Type: f.Type.text(), Ref: f.Ref.text()}
	e.Seq, err = f.Seq.whole("SEQ")
	if err != nil {
		return e, err
	}
	e.At, err = f.At.time("STAMP", zone)
	if err != nil {
		return e, err
	}
	e.Points, err = f.Points.points("POINTS")
	if err != nil {
		return e, err
	}
	e.Member, err = f.member()
	return e, err
}

// entries leaves out the array's unused slots, which are blank or, past its length, left over from an earlier call.
func (r response) entries(zone *time.Location) ([]Entry, error) {
	slots := r.Entries
	if r.Length != nil {
		used, err := r.Length.whole("ENTRIES_LENGTH")
		if err != nil || used > int64(len(slots)) {
			return nil, breach("has an ENTRIES_LENGTH that does not fit its ENTRIES")
		}
		slots = slots[:used]
	} else if slots == nil {
		return nil, breach("has no ENTRIES")
	}
	entries := make([]Entry, 0, len(slots))
	for _, slot := range slots {
		if slot.ID.text() == "" && slot.Ref.text() == "" {
			continue
		}
		entry, err := slot.entry(zone)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
