package table

import (
	"fmt"
	"time"
)

// Record is a pointer to a struct that embeds Stored. Its JSON is what is kept.
type Record interface {
	Place() Place
	stored() *Stored
}

// RecordOf lets generic functions return records by value.
type RecordOf[T any] interface {
	*T
	Record
}

// Stored remembers which version of an item a record was read from.
type Stored struct {
	version string
	newer   string // the item's JSON, if it has fields that a newer release added
}

// Exists reports whether the record was found in the table, or has been committed to it.
func (s Stored) Exists() bool { return s.version != "" }

// Version changes with every write of the item.
func (s Stored) Version() string { return s.version }

// advanceTo notes that the record has been committed as that item.
func (s *Stored) advanceTo(item Item) {
	s.version = item.Version
	if s.newer != "" {
		s.newer = string(item.Data)
	}
}

func (s *Stored) stored() *Stored { return s } //nolint:unused // records in other packages get it by embedding

// TimeKey spells a time so that sort keys order by it.
func TimeKey(t time.Time) string { return t.UTC().Format("20060102T150405.000") }

// TimeKeyEnd sorts after every key that starts with the time's TimeKey, and before those of later times.
func TimeKeyEnd(t time.Time) string { return TimeKey(t) + "~" }

// NumberKey spells a number that is not negative so that sort keys order by it.
func NumberKey(n int64) string { return fmt.Sprintf("%019d", n) }
