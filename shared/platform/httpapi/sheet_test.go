package httpapi_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/httpapi"
)

func sheetOf[Row any](t *testing.T, row Row) string {
	var text bytes.Buffer
	if err := httpapi.NewSheet[Row](&text, false).Add(row); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func TestASheetsTimesAreJakartasWithTheirOffset(t *testing.T) {
	type note struct {
		At time.Time `json:"at"`
	}
	dawn := time.Date(2026, 3, 12, 22, 30, 0, 0, time.UTC)
	got := sheetOf(t, struct {
		At     time.Time  `json:"at"`
		PaidAt *time.Time `json:"paidAt"`
		Never  *time.Time `json:"never"`
		Note   *note      `json:"note"`
		Signed int        `json:"signed"`
	}{dawn, &dawn, nil, &note{dawn}, -5})

	if want := `2026-03-13T05:30:00+07:00,2026-03-13T05:30:00+07:00,,"{""at"":""2026-03-13T05:30:00+07:00""}",-5`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestACellStaysTextHoweverTheFileIsSplit(t *testing.T) {
	separator := regexp.MustCompile(`[;\t\r\n]`)
	for _, text := range []string{"=1+1", " @SUM(1)", "x;=1+1;y", "x; -1+1", `x;"=1+1";y`, "x\t+1", "x\n=1+1", "\t=1", "x;;=1;=2"} {
		metadata, _ := json.Marshal(map[string]string{"note": text})
		got := sheetOf(t, struct {
			Text     string          `json:"text"`
			Metadata json.RawMessage `json:"metadata"`
		}{text, metadata})

		for _, piece := range separator.Split(got, -1) {
			if start := strings.TrimLeft(piece, ` "`); start != "" && strings.ContainsAny(start[:1], "=+-@") {
				t.Errorf("%q is written as %q, where %q would run", text, got, piece)
			}
		}
	}
	if got := sheetOf(t, struct {
		Text string `json:"text"`
	}{"a-1; b=2"}); got != "a-1; b=2" {
		t.Errorf("harmless text became %q", got)
	}
}
