// Package xlsx reads the values of a workbook's cells, in bounded time and memory.
//
// Spreadsheet libraries load styles and strings whole, so that a file of 100 KB can take gigabytes,
// and they refuse the cell references that GoBiz writes. This package streams only the parts that hold values.
package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
)

const (
	// MaxUnzippedBytes bounds the parts that are read, together.
	MaxUnzippedBytes = 64 << 20
	// MaxTextBytes bounds the shared strings, which are all kept in memory.
	MaxTextBytes = 32 << 20
	// maxElements is more than MaxUnzippedBytes of real cells have.
	maxElements = MaxUnzippedBytes / 12
	maxSheets   = 200
)

// ErrTooLarge is returned for a workbook that holds more than MaxUnzippedBytes of real cells could.
var ErrTooLarge = errors.New("the workbook is too large")

// ErrTooMuchText is returned for shared strings of over MaxTextBytes.
var ErrTooMuchText = errors.New("the workbook has too much text")

// Book is an open workbook.
type Book struct {
	Sheets []Sheet
	// From1904 is set if its serial dates count from 1904.
	From1904 bool

	archive       *zip.Reader
	unzippedBytes uint64
	elements      int
	// The shared strings are kept as one text, since there may be millions. Each runs from its offset to the next.
	sharedText    strings.Builder
	sharedOffsets []int32
}

// Sheet is one of a workbook's sheets.
type Sheet struct {
	Name     string
	id, path string
}

// Open reads the list of sheets, and the strings that they share.
func Open(file []byte) (*Book, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	b := &Book{archive: archive, sharedOffsets: []int32{0}}

	workbookPath := "xl/workbook.xml"
	err = b.relationships("", func(_, kind, target string) {
		if kind == "officeDocument" {
			workbookPath = target
		}
	})
	if err != nil {
		return nil, err
	}
	if err := b.walk(workbookPath, b.readWorkbookElement, "workbookPr", "sheet"); err != nil {
		return nil, err
	}

	var stringsPath string
	sheetsByID := map[string]*Sheet{}
	for i := range b.Sheets {
		sheetsByID[b.Sheets[i].id] = &b.Sheets[i]
	}
	err = b.relationships(workbookPath, func(id, kind, target string) {
		if kind == "sharedStrings" {
			stringsPath = target
		}
		if sheet := sheetsByID[id]; sheet != nil {
			sheet.path = target
		}
	})
	if err != nil || stringsPath == "" {
		return b, err
	}
	return b, b.walk(stringsPath, b.readSharedString, "si")
}

func (b *Book) readWorkbookElement(_ *part, element xml.StartElement) error {
	if element.Name.Local == "workbookPr" {
		flag := attribute(element, "date1904")
		b.From1904 = b.From1904 || flag == "1" || flag == "true"
		return nil
	}
	if len(b.Sheets) == maxSheets {
		return fmt.Errorf("it has over %d sheets", maxSheets)
	}
	b.Sheets = append(b.Sheets, Sheet{Name: attribute(element, "name"), id: attribute(element, "id")})
	return nil
}

func (b *Book) readSharedString(p *part, _ xml.StartElement) error {
	text, err := p.text()
	if b.sharedText.Len()+len(text) > MaxTextBytes {
		return ErrTooMuchText
	}
	b.sharedText.WriteString(text)
	b.sharedOffsets = append(b.sharedOffsets, int32(b.sharedText.Len()))
	return err
}
