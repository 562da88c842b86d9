package hostsim

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
)

const (
	memberWidth = 32
	refWidth    = 20
	// minSlots stands for the unused slots of a fixed array, of which a real host may send all.
	minSlots = 3
)

// char pads or cuts text to a fixed field.
func char(text string, width int) string { return fmt.Sprintf("%-*.*s", width, width, text) }

// cut is what a program sees of input that was moved into a fixed field.
func cut(text string, width int) string { return strings.TrimRight(char(text, width), " ") }

func packed(hundredths int64) json.Number {
	return json.Number(big.NewRat(hundredths, 100).FloatString(2))
}

type output struct {
	Code string `json:"RC"`
	*memberRecord
	Entry *entryRecord `json:"ENTRY,omitempty"`
	*journalRecord
}

type memberRecord struct {
	ID      string      `json:"MEMBER"`
	Name    string      `json:"NAME"`
	Tier    string      `json:"TIER"`
	Balance json.Number `json:"BALANCE"`
}

func recordOf(m Member) memberRecord {
	return memberRecord{char(m.ID, memberWidth), char(m.Name, 60), char(m.Tier, 20), packed(m.Hundredths)}
}

type entryRecord struct {
	Seq    int64       `json:"SEQ"`
	Stamp  string      `json:"STAMP"`
	Type   string      `json:"TYPE"`
	Ref    string      `json:"REF"`
	Points json.Number `json:"POINTS"`
	memberRecord
}

func (e entry) record(c Clock) entryRecord {
	stamp := "0001-01-01-00.00.00.000000"
	if !e.At.IsZero() {
		stamp = c.stamp(e.At)
	}
	return entryRecord{e.Seq, stamp, char(e.Type, 10), char(e.Ref, refWidth), packed(e.Hundredths), recordOf(e.After)}
}

type journalRecord struct {
	Now     string        `json:"NOW,omitempty"`
	More    string        `json:"MORE"`
	Length  int           `json:"ENTRIES_LENGTH"`
	Entries []entryRecord `json:"ENTRIES"`
}

func pageOf(entries []entry, c Clock) *journalRecord {
	page := &journalRecord{More: "0", Length: min(len(entries), pageEntries)}
	if len(entries) > pageEntries {
		page.More = "1"
	}
	slots := make([]entry, max(page.Length, minSlots))
	copy(slots, entries)
	for _, slot := range slots {
		page.Entries = append(page.Entries, slot.record(c))
	}
	return page
}
