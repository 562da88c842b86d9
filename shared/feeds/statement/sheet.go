package statement

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"lunas/shared/feeds/statement/xlsx"
	"lunas/shared/platform/reject"
)

const (
	maxRows = 100_000
	// maxTextBytes bounds all the cells together, since a small workbook can name one long string in every cell.
	maxTextBytes = xlsx.MaxTextBytes
	maxCellBytes = 512
	// titleRows is how far down the header is looked for.
	titleRows = 50
)

// record is the text of a row below a header.
type record struct {
	line   int
	header *header
	cells  [columnCount]string
	label  string        // the first cell that is not empty
	damage *reject.Error // why its cells cannot be trusted to be in their columns
}

// sheet collects the records of a CSV file or a worksheet.
type sheet struct {
	header   *header // the latest, since people paste reports below one another
	records  []record
	from1904 bool // its serial dates count from 1904
}

func (s *sheet) add(line int, cells []string, damage *reject.Error) error {
	first := slices.IndexFunc(cells, filled)
	if first < 0 {
		return nil
	}
	if s.header == nil {
		s.header = headerOf(cells)
		return nil
	}
	if !strings.ContainsAny(cellAt(cells, s.header.places[createdAt]), digits) {
		if another := headerOf(cells); another != nil {
			s.header = another
			return nil
		}
	}
	if len(s.records) == maxRows {
		return errTooManyRows
	}
	// The cells are copied, so that a few rows do not keep all of a workbook's text in memory.
	r := record{line: line, header: s.header, label: strings.Clone(clean(cells[first])), damage: damage}
	for c, place := range s.header.places {
		r.cells[c] = strings.Clone(clean(cellAt(cells, place)))
	}
	s.records = append(s.records, r)
	return r.checkColumns(cells)
}

// fileSize counts all that is read of a file, titles and other sheets included.
type fileSize struct{ rows, textBytes int }

func (size *fileSize) count(cells []string) error {
	for _, cell := range cells {
		size.textBytes += len(cell) + 1
	}
	if slices.ContainsFunc(cells, filled) {
		size.rows++
	}
	switch {
	case size.rows > 2*maxRows:
		return errTooManyRows
	case size.textBytes > maxTextBytes:
		return errTooMuchText
	}
	return nil
}

var (
	errTooManyRows = tooLarge("too_many_rows", "the file has over {limit} rows", maxRows)
	errTooMuchText = tooLarge("too_much_text", "the file's cells hold over {limit} MB", maxTextBytes>>20)
)

func tooLarge(reason, message string, limit int) error {
	return reject.TooLarge.Because(reason, message+"; export a shorter period", limit).In("body")
}

func rejectFile(reason, message string, values ...any) error {
	return reject.Field("body", reason, message, values...)
}

// shown returns as much of a cell as a message quotes.
func shown(cell string) string { return strings.ToValidUTF8(cell[:min(len(cell), 48)], "") }

func cellAt(cells []string, place int) string {
	if place < 0 || place >= len(cells) {
		return ""
	}
	return cells[place]
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

// clean returns a cell as it looks: letters and digits of the usual width, and single spaces between words.
func clean(cell string) string {
	cell = cell[:min(len(cell), maxCellBytes)]
	if !strings.ContainsFunc(cell, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return cell
	}
	words := strings.FieldsFunc(width.Fold.String(cell), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return strings.Join(words, " ")
}
