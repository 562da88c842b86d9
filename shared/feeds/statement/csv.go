package statement

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lunas/shared/platform/reject"
)

const (
	separators = ",;\t|"
	// maxRowBytes bounds the cells of one row, each of which takes far more memory than its separator.
	maxRowBytes = 256 << 10
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func readCSV(file []byte) (*sheet, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file)
	if err != nil {
		return nil, errNoHeader
	}
	text := lineEnds.Replace(string(decoded))
	// The separator is the one under which a line is a header.
	number, rest := 0, text
	for line := range strings.Lines(text) {
		number++
		if number > titleRows {
			break
		}
		for _, separator := range separators {
			cells, _ := csvReader(strings.NewReader(line[:min(len(line), maxRowBytes)]), separator).Read()
			if headerOf(unwrapped(cells)) != nil {
				return readLines(rest, separator, number-1)
			}
		}
		rest = rest[len(line):]
	}
	return nil, errNoHeader
}

// readLines reads text that starts with its header.
func readLines(text string, separator rune, linesAbove int) (*sheet, error) {
	var (
		s      = &sheet{}
		size   fileSize
		input  = &io.LimitedReader{R: strings.NewReader(text)}
		reader = csvReader(input, separator)
	)
	for {
		input.N = maxRowBytes
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) && input.N == 0 {
			continue // only empty lines so far
		}
		if errors.Is(err, io.EOF) {
			return s, nil
		}
		if err != nil {
			return nil, rejectFile("unreadable_csv", "the file cannot be read as CSV: {detail}", err)
		}
		line, _ := reader.FieldPos(0)
		line += linesAbove

		if s.header != nil && swallowsRows(cells, separator, s.header.width) {
			return nil, rejectFile("open_quote", "line {line} opens a quotation mark that swallows the rows below it; close or remove it", line)
		}
		if input.N == 0 {
			return nil, reject.TooLarge.Because("row_too_long", "line {line} is over {limit} KB long", line, maxRowBytes>>10).In("body")
		}
		if err := size.count(cells); err != nil {
			return nil, err
		}
		cells = unwrapped(cells)
		unterminated := int(reader.InputOffset()) == len(text) && !strings.HasSuffix(text, "\n")
		if err := s.add(line, cells, damageOf(cells, s.header, unterminated)); err != nil {
			return nil, err
		}
	}
}

func swallowsRows(cells []string, separator rune, width int) bool {
	return slices.ContainsFunc(cells, func(cell string) bool {
		return strings.Contains(cell, "\n") && strings.Count(cell, string(separator)) >= width/2
	})
}

func damageOf(cells []string, h *header, unterminated bool) *reject.Error {
	switch {
	case h == nil:
		return nil
	case len(cells) > h.width && slices.ContainsFunc(cells[h.width:], filled):
		return skip("extra_cells", "more cells than the header has: a value may hold a separator without quotes")
	case len(cells) < h.width && unterminated:
		return skip("cut_off", "the file ends in the middle of this row")
	}
	return nil
}

func csvReader(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // it would trim empty cells away
	return reader
}

// unwrapped splits a row that is all in its first cell, which is how a
// spreadsheet that expects semicolons saves a report that had commas.
func unwrapped(cells []string) []string {
	if len(cells) == 0 || slices.ContainsFunc(cells[1:], filled) || !strings.Contains(cells[0], ",") {
		return cells
	}
	inner, _ := csvReader(strings.NewReader(cells[0]), ',').Read() // lazy quotes leave nothing to fail
	return inner
}
