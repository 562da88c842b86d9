package statement_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

const sheetPart, stringsPart = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"

// changed returns a workbook with the XML of some of its parts changed.
func changed(t testing.TB, original string, changes map[string]func(string) string) string {
	archive, err := zip.NewReader(strings.NewReader(original), int64(len(original)))
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	out := zip.NewWriter(&file)
	for _, part := range archive.File {
		from, _ := part.Open()
		content, _ := io.ReadAll(from)
		if change := changes[part.Name]; change != nil {
			content = []byte(change(string(content)))
		}
		to, _ := out.Create(part.Name)
		_, _ = to.Write(content)
	}
	_ = out.Close()
	return file.String()
}

// inserting adds XML before a closing tag.
func inserting(xml, before string) func(string) string {
	return func(part string) string { return strings.Replace(part, before, xml+before, 1) }
}

// gobizWorkbook has one sale and one food order, and then the rows and shared strings given.
func gobizWorkbook(t testing.TB, rows, sharedStrings string) string {
	return changed(t, fixture(t, "xlsx-row-first-refs.xlsx"), map[string]func(string) string{
		sheetPart: inserting(rows, "</sheetData>"), stringsPart: inserting(sharedStrings, "</sst>"),
	})
}

type hostileFile struct {
	name   string
	file   func() string
	status int
}

// hostileFiles are small files that ask for much. Most unzip to about the size given.
func hostileFiles(t testing.TB, size int) []hostileFile {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	inRows := func(xml func() string) func() string { return func() string { return gobizWorkbook(t, xml(), "") } }
	everyCell := func(text string) func() string {
		row := "<row>" + strings.Repeat(`<c t="s"><v>0</v></c>`, 9) + "</row>"
		return func() string { return gobizWorkbook(t, strings.Repeat(row, 20_000), "<si><t>"+text+"</t></si>") }
	}
	return []hostileFile{
		{"styles", func() string {
			return changed(t, fixture(t, "gobiz-outlet.xlsx"), map[string]func(string) string{"xl/styles.xml": inserting(fill("<xf/>"), "</cellXfs>")})
		}, 200},
		{"deep nesting", inRows(func() string { return fill("<a>") }), 422},
		{"attributes", inRows(func() string { return "<row " + fill(`a="" `) + "/>" }), 422},
		{"one long cell", inRows(func() string { return "<row><c><is>" + fill("<t>abcdefgh</t>") + "</is></c></row>" }), 422},
		{"cells beyond the last column", inRows(func() string { return "<row>" + fill("<c/>") + "</row>" }), 422},
		{"rows that end in the last column", inRows(func() string { return fill(`<row><c r="XFD1"><v>1</v></c></row>`) }), 413},
		{"one long number in every cell", everyCell(strings.Repeat("1", 500)), 413},
		{"one wide text in every cell", everyCell(strings.Repeat("ﷺ", 170)), 413},
		{"long strings", func() string {
			return gobizWorkbook(t, "", strings.Repeat("<si><t>"+strings.Repeat("x", 200_000)+"</t></si>", 170))
		}, 413},
		{"sheets", func() string {
			return changed(t, fixture(t, "xlsx-row-first-refs.xlsx"), map[string]func(string) string{"xl/workbook.xml": inserting(fill(`<sheet r:id="rId1"/>`), "</sheets>")})
		}, 422},
		{"a line of commas", func() string { return gobizHeader + strings.Repeat(",", 4_000_000) }, 413},
		{"a title of commas", func() string { return strings.Repeat(",", 4_000_000) }, 422},
	}
}

func TestASmallFileThatAsksForMuchIsReadOrRefusedInLittleMemory(t *testing.T) {
	s := open(t, "gopay")
	for _, tt := range hostileFiles(t, 4<<20) {
		file := tt.file()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		reply := s.send(file, "")
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; reply.Status != tt.status || allocated > 400 {
			t.Errorf("%s: got %d %.200s after allocating %d MB, want %d", tt.name, reply.Status, reply.Body, allocated, tt.status)
		}
	}
}

func TestMillionsOfEmptyStringsAreRefused(t *testing.T) {
	open(t, "gopay").send(gobizWorkbook(t, "", strings.Repeat("<si/>", 6_000_000)), "").WantError(413, "TOO_LARGE")
}

func TestADamagedWorkbookIsRefusedOrReadWhole(t *testing.T) {
	s := open(t, "gopay")
	for row, status := range map[string]int{
		`<row r="9"><c r="A9" t="s"><v>-1</v></c></row>`:       422,
		`<row r="9"><c r="A9" t="s"><v>99999</v></c></row>`:    422,
		`<row r="9"><c r="ZZZZZZZZZZZZZZ9"><v>1</v></c></row>`: 422,
		`<row r="9"><c r="A9"><v>1</c></row>`:                  422,
		"\x01":                                                 422,
		`<row r="9"><c r="A9" s="-1"><v>1</v></c></row>`:       200,
		`<row r="-9"><c r="A0" t="inlineStr"/></row>`:          200,
		`<row r="99999999999"/>`:                               200,
	} {
		if reply := s.send(gobizWorkbook(t, row, ""), ""); reply.Status != status {
			t.Errorf("%s: got %d %s, want %d", row, reply.Status, reply.Body, status)
		}
	}
	cutOff := changed(t, gobizWorkbook(t, "", ""), map[string]func(string) string{
		sheetPart: func(sheet string) string { return sheet[:strings.Index(sheet, `<row r="3"`)] },
	})
	s.send(cutOff, "").WantError(422, "INVALID")
}

func TestACellIsReadHoweverAWorkbookStoresIt(t *testing.T) {
	const (
		richID = `<si><r><t>tx-</t></r><r><rPr><b/></rPr><t>b1_x000D_</t></r><rPh><t>guide</t></rPh></si>`
		text   = `<c t="inlineStr"><is><t>%s</t></is></c>`
	)
	// No cell states its place, and the amount is a formula's result.
	row := "<row><c/>" + fmt.Sprintf(text, "G000000001") + `<c/><c/><c t="s"><v>0</v></c><c><f>2*350</f><v>700</v></c><c/>` +
		`<c t="d"><v>2026-03-12T08:00:00</v></c>` + fmt.Sprintf(text, "QRIS") + "</row>"
	s := open(t, "gopay")
	s.imports(gobizWorkbook(t, row, richID), 2, 0)
	s.wantRows("tx-a1 25001 2026-03-14 10:15:30 unmatched", "tx-b1 700 2026-03-12 08:00:00 unmatched")
}

// The files are as large as the limits let them be.
func BenchmarkReadingHostileFiles(b *testing.B) {
	s := open(b, "gopay")
	for _, tt := range hostileFiles(b, 60<<20) {
		file := tt.file()
		b.Run(tt.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				s.send(file, "")
			}
		})
	}
}
