package statement

import (
	"regexp"
	"time"
)

// Zone is the one in which a file's times are written, where they name none. Without one they are read as Jakarta's.
type Zone string

// Indonesia's zones, and the one that a program may have converted a report to.
const (
	WIB  Zone = "WIB"
	WITA Zone = "WITA"
	WIT  Zone = "WIT"
	UTC  Zone = "UTC"
)

func (z Zone) aheadOfJakarta() time.Duration {
	switch z {
	case WITA:
		return time.Hour
	case WIT:
		return 2 * time.Hour
	case UTC:
		return -7 * time.Hour
	}
	return 0
}

var (
	zoneEnding = regexp.MustCompile(`(?i)(z|wib|wita|wit|utc|gmt|[-+]\d\d?:?(\d\d)?)$`)
	unixTime   = regexp.MustCompile(`^\d{9}`)
)

// namesZone reports whether a readable time means the same moment wherever it was written.
func namesZone(cell string) bool {
	ending := cell[max(0, len(cell)-len("+07:00")):]
	return zoneEnding.MatchString(ending) || unixTime.MatchString(cell)
}
