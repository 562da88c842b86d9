package xlsx

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
)

// maxColumns is the format's own limit: the column XFD.
const maxColumns = 16_384

// Rows calls each for every row that has a value, with the row's number, and stops at its first error.
// The values are as stored, since a cell's format may hide its seconds or round its amount. The slice is reused.
func (b *Book) Rows(sheet Sheet, each func(number int, cells []string) error) error {
	var (
		number, column int
		cells          []string
	)
	flush := func() error {
		row := cells
		cells = cells[:0]
		if len(row) == 0 {
			return nil
		}
		return each(number, row)
	}
	err := b.walk(sheet.path, func(p *part, element xml.StartElement) error {
		if element.Name.Local == "row" {
			err := flush()
			number, column = rowOf(attribute(element, "r"), number), 0
			return err
		}
		column = columnOf(attribute(element, "r"), column)
		if column > maxColumns {
			return fmt.Errorf("row %d has a cell beyond the last column", number)
		}
		value, err := b.value(p, element)
		if value != "" {
			cells = append(cells, make([]string, max(0, column-len(cells)))...)
			cells[column-1] = value
		}
		return err
	}, "row", "c")
	if err != nil {
		return err
	}
	return flush()
}

// rowOf returns a row's number. One that states none follows the previous.
func rowOf(reference string, previous int) int {
	number, err := strconv.Atoi(reference)
	if err != nil || number < 1 {
		return previous + 1
	}
	return number
}

// columnOf returns a cell's column, from 1. It goes by the letters wherever they stand, since GoBiz writes 1A for A1.
func columnOf(reference string, previous int) int {
	column := 0
	for _, letter := range strings.ToUpper(reference) {
		if letter >= 'A' && letter <= 'Z' && column <= maxColumns {
			column = 26*column + int(letter-'A') + 1
		}
	}
	if column == 0 {
		return previous + 1
	}
	return column
}

func (b *Book) value(p *part, cell xml.StartElement) (string, error) {
	text, err := p.text()
	if err != nil || text == "" || attribute(cell, "t") != "s" {
		return text, err
	}
	index, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || index < 0 || index >= len(b.sharedOffsets)-1 {
		return "", fmt.Errorf("a cell names the shared string %.20q, which is not there", text)
	}
	return b.sharedText.String()[b.sharedOffsets[index]:b.sharedOffsets[index+1]], nil
}

// The format's spellings of the control characters that a pasted cell may end in.
var escapes = strings.NewReplacer("_x0009_", "\t", "_x000A_", "\n", "_x000D_", "\r", "_x005F_", "_")

func unescape(text string) string {
	if !strings.Contains(text, "_x0") {
		return text
	}
	return escapes.Replace(text)
}
