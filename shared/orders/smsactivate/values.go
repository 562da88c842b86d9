package smsactivate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/upstream"
)

// Cost is money in ten-thousandths of a US dollar, the finest that providers quote.
type Cost int64

// Dollar is one US dollar.
const Dollar Cost = 10_000

func (c Cost) String() string { return fmt.Sprintf("%d.%04d", c/Dollar, c%Dollar) }

// A cost is under $1,000, so no sum or conversion of costs overflows.
var costPattern = regexp.MustCompile(`^(\d{1,3})(?:\.(\d{1,4})(\d*))?$`)

// readCost rounds up, and returns zero for what is not a cost.
func readCost(text upstream.Text) Cost {
	parts := costPattern.FindStringSubmatch(string(text))
	if parts == nil {
		return 0
	}
	cost, _ := strconv.ParseInt(parts[1]+(parts[2] + "0000")[:4], 10, 64)
	if strings.Trim(parts[3], "0") != "" {
		cost++
	}
	return Cost(cost)
}

// readSeconds returns zero for what is not a whole number of them.
func readSeconds(text upstream.Text) time.Duration {
	seconds, _ := strconv.ParseUint(string(text), 10, 31)
	return time.Duration(seconds) * time.Second
}

// Zone is the offset of the times that a provider writes without one. The zero value is HeroSMS's, +03:00.
type Zone struct{ location *time.Location }

var defaultZone = time.FixedZone("", 3*60*60)

// UnmarshalText reads an offset such as +03:00.
func (z *Zone) UnmarshalText(text []byte) error {
	at, err := time.Parse("Z07:00", string(text))
	if err != nil {
		return fmt.Errorf("the provider's zone is an offset such as +03:00, not %q", text)
	}
	_, offset := at.Zone()
	z.location = time.FixedZone("", offset)
	return nil
}

func (z Zone) String() string {
	return time.Time{}.In(cmp.Or(z.location, defaultZone)).Format("-07:00")
}

// Plus returns the zone that lies that much further east.
func (z Zone) Plus(shift time.Duration) Zone {
	_, offset := time.Time{}.In(cmp.Or(z.location, defaultZone)).Zone()
	return Zone{time.FixedZone("", offset+int(shift.Seconds()))}
}

// read returns the zero time for what is not a time.
func (z Zone) read(text upstream.Text) time.Time {
	const banLayout = "2006-01-02 15-04-05"
	for _, layout := range []string{time.RFC3339, time.DateTime, banLayout} {
		if at, err := time.ParseInLocation(layout, string(text), cmp.Or(z.location, defaultZone)); err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}

// keyed is a JSON object. The providers' PHP writes one as a list when it is empty or its keys count from 0.
type keyed[T any] map[string]T

func (k *keyed[T]) UnmarshalJSON(value []byte) error {
	if value[0] != '[' {
		return json.Unmarshal(value, (*map[string]T)(k))
	}
	var list []T
	err := json.Unmarshal(value, &list)
	*k = keyed[T]{}
	for i, item := range list {
		(*k)[strconv.Itoa(i)] = item
	}
	return err
}

// clip bounds a provider's text, which is stored, to that many characters.
func clip(text upstream.Text, characters int) string {
	return fmt.Sprintf("%.*s", characters, strings.TrimSpace(string(text)))
}
