package statement

import (
	"math"
	"strconv"
	"strings"
	"time"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/reject"
)

// DateOrder says how to read 03/04/2026.
type DateOrder string

// The orders.
const (
	DayFirst   DateOrder = "day-first"
	MonthFirst DateOrder = "month-first"
)

// calendar is how one file writes its times.
type calendar struct {
	order DateOrder
	epoch time.Time // of serial dates
	// timedSerials is set if any serial date has a fraction. A whole one is then midnight, and not a day without a time.
	timedSerials bool
}

// dateClues holds the first record of each kind that bears on the order of day and month.
type dateClues struct {
	dayFirst, monthFirst, eitherWay *record
	swappableSerial                 *record
}

// keepFirst sets a clue unless an earlier record has.
func keepFirst(clue **record, r *record) {
	if *clue == nil {
		*clue = r
	}
}

// calendarOf works out from the whole sheet what no single cell can.
func calendarOf(s *sheet, asked DateOrder) (calendar, error) {
	c := calendar{epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, clock.Jakarta)}
	if s.from1904 {
		c.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, clock.Jakarta)
	}
	var first dateClues
	for i := range s.records {
		r := &s.records[i]
		cell := r.cells[createdAt]
		if len(cell) > maxSpellingBytes {
			continue
		}
		if serialTime.MatchString(cell) {
			at := c.serial(cell)
			c.timedSerials = c.timedSerials || at.Hour()+at.Minute()+at.Second() > 0
			if at.Day() <= 12 && at.Day() != int(at.Month()) {
				keepFirst(&first.swappableSerial, r)
			}
		} else if listing.ReadTime(cell).IsZero() {
			first.note(r)
		}
	}
	var err error
	c.order, err = first.order(asked)
	return c, err
}

func (first *dateClues) note(r *record) {
	s, ok := spell(r.cells[createdAt])
	if !ok || !s.unordered {
		return
	}
	switch byDay, byMonth := s.in(DayFirst), s.in(MonthFirst); {
	case byDay.Equal(byMonth):
	case byMonth.IsZero():
		keepFirst(&first.dayFirst, r)
	case byDay.IsZero():
		keepFirst(&first.monthFirst, r)
	default:
		keepFirst(&first.eitherWay, r)
	}
}

func (first *dateClues) order(asked DateOrder) (DateOrder, error) {
	const fix = "import the file as it was downloaded, or write its dates year first, as in 2026-03-14 10:15:30"
	proven, proof := DayFirst, first.dayFirst
	if proof == nil {
		proven, proof = MonthFirst, first.monthFirst
	}
	switch {
	case first.dayFirst != nil && first.monthFirst != nil:
		return "", rejectFile("mixed_date_orders", `line {line} has the day first ("{value}") and line {otherLine} the month ("{otherValue}"); `+fix,
			proof.line, proof.cells[createdAt], first.monthFirst.line, first.monthFirst.cells[createdAt])
	// A spreadsheet that expects the other order converts the dates it can, wrongly, and leaves the rest as text.
	case proof != nil && first.swappableSerial != nil:
		return "", rejectFile("swapped_dates", `a spreadsheet may have swapped day and month on line {line} ("{value}"), since it left "{otherValue}" on line {otherLine} as text; `+fix,
			first.swappableSerial.line, first.swappableSerial.cells[createdAt], proof.cells[createdAt], proof.line)
	case proof != nil && asked != "" && asked != proven:
		return "", reject.Field("dates", "wrong_date_order", `"{value}" on line {line} is not {dates}; leave dates out`, proof.cells[createdAt], proof.line, asked)
	case proof != nil:
		return proven, nil
	case first.eitherWay != nil && asked == "":
		return "", reject.Field("dates", "ambiguous_date",
			`"{value}" on line {line} may have the day or the month first, and no other row tells; set dates to day-first or month-first`,
			first.eitherWay.cells[createdAt], first.eitherWay.line)
	}
	return asked, nil
}

// read returns the zero time unless the cell has both a date and a time of day.
func (c calendar) read(cell string) time.Time {
	if len(cell) > maxSpellingBytes {
		return time.Time{}
	}
	if at := listing.ReadTime(cell); !at.IsZero() {
		return at
	}
	if s, ok := spell(cell); ok {
		return s.in(c.order)
	}
	if c.timedSerials && serialTime.MatchString(cell) {
		return c.serial(cell).UTC()
	}
	return time.Time{}
}

// serial rounds to the second, which a fraction of a day only comes near.
func (c calendar) serial(cell string) time.Time {
	days, _ := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return c.epoch.Add(time.Duration(math.Round(days*24*60*60)) * time.Second)
}
