package as400_test

import (
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/points/as400"
)

const ref = "D0123456789ABCDEFGHJ"

var (
	makassar = time.FixedZone("WITA", 8*60*60)
	at       = time.Date(2026, 9, 1, 6, 5, 0, 123e6, time.UTC)
	movement = as400.Movement{Ref: ref, MemberID: "SH-1", Points: -15_00, NotAfter: at, InvoiceNo: "SUB/é/" + strings.Repeat("9", 50), Outlet: "SUB"}
	made     = as400.Entry{Seq: 7, At: at, Type: "DEDUCT", Ref: ref, Points: -15_00, Member: as400.Member{ID: "SH-1", Name: "Lia", Tier: "GOLD", Balance: 50}}
)

const entry = `{"SEQ":7,"STAMP":"2026-09-01-14.05.00.123000","TYPE":"DEDUCT","REF":"` + ref + `","POINTS":-15,"MEMBER":"SH-1","NAME":"Lia","TIER":"GOLD","BALANCE":0.5}`

func entryWith(oldAndNew ...string) string { return strings.NewReplacer(oldAndNew...).Replace(entry) }

// answering returns a client of a host that always gives one reply, and the requests that it gets.
func answering(t *testing.T, status int, body string) (*as400.Client, chan string) {
	requests := make(chan string, 8)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		requests <- strings.Join([]string{r.Method, r.URL.String(), user, password, strings.TrimSpace(string(sent))}, " ")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(host.Close)
	return as400.New(as400.Config{URL: host.URL + "/web/services/LUNAS/", User: "LUNAS", Password: "rahasia", Zone: makassar}), requests
}

func TestRequestsAreThoseOfTheContract(t *testing.T) {
	client, requests := answering(t, 200, `{"RC":"BUSY"}`)
	reversal := as400.Movement{Ref: "R" + ref[1:], OriginalRef: ref, MemberID: "SH-1", Points: 29, NotAfter: at}
	_, _ = client.Move(t.Context(), movement)
	_, _ = client.Move(t.Context(), reversal)
	_, _ = client.Member(t.Context(), "SH-1")
	_, _ = client.Journal(t.Context(), as400.Selection{AfterSeq: 6, From: at, Until: at.Add(time.Hour)})
	for _, want := range []string{
		`POST /web/services/LUNAS/deduct LUNAS rahasia {"REF":"` + ref + `","MEMBER":"SH-1","POINTS":15,"NOTAFTER":"2026-09-01-14.05.00.123000","INVOICE":"SUB/?/` + strings.Repeat("9", 34) + `","OUTLET":"SUB"}`,
		`POST /web/services/LUNAS/reverse LUNAS rahasia {"REF":"R` + ref[1:] + `","ORIGREF":"` + ref + `","MEMBER":"SH-1","POINTS":0.29,"NOTAFTER":"2026-09-01-14.05.00.123000","INVOICE":"","OUTLET":""}`,
		`GET /web/services/LUNAS/member?MEMBER=SH-1 LUNAS rahasia `,
		`GET /web/services/LUNAS/journal?AFTERSEQ=6&FROMSTAMP=2026-09-01-14.05.00.123000&TOSTAMP=2026-09-01-15.05.00.123000 LUNAS rahasia `,
	} {
		if got := <-requests; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	reversal.MemberID = strings.Repeat("A", 33)
	if _, err := client.Move(t.Context(), reversal); !errors.Is(err, as400.ErrNotTaken) || len(requests) > 0 {
		t.Errorf("an id that the host would cut: got %v", err)
	}
}

func TestEveryDialectGivesTheSameEntry(t *testing.T) {
	const blank = `{"SEQ":0,"STAMP":"0001-01-01-00.00.00.000000","REF":"  ","POINTS":0,"MEMBER":"  "}`
	page := func(entries string) string { return `{"RC":"OK","MORE":"0","ENTRIES":[` + entries + `]}` }
	for name, body := range map[string]string{
		"flat":                 page(entry),
		"wrapped":              `{"RESPONSE":` + page(entry) + `}`,
		"padded":               strings.ReplaceAll(page(entry), `",`, `   ",`),
		"numbers as strings":   page(entryWith(`:7`, `:"000007"`, `-15`, `" -15.00"`, `0.5`, `".500"`)),
		"ISO time":             page(entryWith("-14.05.00.123000", "T14:05:00.123")),
		"ISO time with a zone": page(entryWith("-14.05.00.123000", "T13:05:00.123+07:00")),
		"every slot":           page(entry + "," + blank + "," + blank),
		"slots past a length":  `{"RC":"OK","MORE":"N","ENTRIES_LENGTH":1,"ENTRIES":[` + entry + "," + entry + `]}`,
	} {
		client, _ := answering(t, 200, body)
		if got, err := client.Journal(t.Context(), as400.Selection{Ref: ref}); err != nil || got.More || !slices.Equal(got.Entries, []as400.Entry{made}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestTheHostsClockIsReadByItsFace(t *testing.T) {
	for now, want := range map[string]time.Time{
		`"2026-09-01-14.05.00.123000"`:    at,
		`"2026-09-01T14:05:00.123+08:00"`: at,
		// The same moment, from a host that would read NOTAFTER eight hours wrong.
		`"2026-09-01T06:05:00.123Z"`:   at.Add(-8 * time.Hour),
		`"0001-01-01-00.00.00.000000"`: {},
		`null`:                         {},
	} {
		client, _ := answering(t, 200, `{"RC":"OK","MORE":"0","ENTRIES":[],"NOW":`+now+`}`)
		if got, err := client.Journal(t.Context(), as400.Selection{}); err != nil || !got.Clock.Equal(want) {
			t.Errorf("%s: got %v, %v; want %v", now, got.Clock, err, want)
		}
	}
}

func TestAPrivateAuthorityIsTrustedOnlyIfItIsSet(t *testing.T) {
	host := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"RC":"OK","ENTRY":`+entry+`}`)
	}))
	host.Config.ErrorLog = log.New(io.Discard, "", 0)
	host.StartTLS()
	defer host.Close()
	config := as400.Config{URL: host.URL}
	if _, err := as400.New(config).Move(t.Context(), movement); !errors.Is(err, as400.ErrNotTaken) || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("with no authority: got %v", err)
	}

	file := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: host.Certificate().Raw}))
	for name, lineBreak := range map[string]string{"a file": "\n", "a file from Windows": "\r\n", "one line": "", "one line with spaces": " "} {
		if err := config.CA.UnmarshalText([]byte(strings.ReplaceAll(file, "\n", lineBreak))); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if _, err := as400.New(config).Move(t.Context(), movement); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, bad := range []string{"/etc/ssl/ca.pem", file[:200], file[:100] + file[164:]} {
		if config.CA.UnmarshalText([]byte(bad)) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestAJournalThatIsNotTheContractNeverReadsAsEmpty(t *testing.T) {
	for name, body := range map[string]string{
		"no array":          `{"RC":"OK","MORE":"0"}`,
		"no flag":           `{"RC":"OK","ENTRIES":[]}`,
		"no code":           `{"MORE":"0","ENTRIES":[]}`,
		"more of nothing":   `{"RC":"OK","MORE":"1","ENTRIES":[]}`,
		"a false length":    `{"RC":"OK","MORE":"0","ENTRIES_LENGTH":1,"ENTRIES":[]}`,
		"another reference": `{"RC":"OK","MORE":"0","ENTRIES":[` + entryWith("D0", "D1") + `]}`,
		"out of sequence":   `{"RC":"OK","MORE":"0","ENTRIES":[` + entry + "," + entryWith(":7", ":6") + `]}`,
		"no time":           `{"RC":"OK","MORE":"0","ENTRIES":[` + entryWith("2026-09-01", "0001-01-01") + `]}`,
	} {
		client, _ := answering(t, 200, body)
		if got, err := client.Journal(t.Context(), as400.Selection{Ref: ref}); err == nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOnlyAClearAnswerSaysThatNothingWasDeducted(t *testing.T) {
	unknown := errors.New("unknown")
	tests := []struct {
		name   string
		status int
		body   string
		want   error
	}{
		{"done", 200, `{"RC":"OK","ENTRY":` + entry + `}`, nil},
		{"too few points", 200, `{"RC":"INSUFF    ","ENTRY":{"SEQ":0}}`, as400.ErrInsufficient},
		{"record locked", 200, `{"RC":"BUSY"}`, as400.ErrNotTaken},
		{"wrong password", 401, "", as400.ErrSignIn},
		{"wrong path", 404, "", as400.ErrNotTaken},
		{"program failed", 500, "Invocation of program failed. rahasia", unknown},
		{"server or proxy down", 503, "", unknown},
		{"a page", 200, "<html>rahasia", unknown},
		{"a code that is not agreed", 200, `{"RC":"CPF5027"}`, unknown},
		{"OK and no entry", 200, `{"RC":"OK"}`, unknown},
		{"OK for another amount", 200, `{"RC":"OK","ENTRY":` + entryWith("-15", "-1.5") + `}`, unknown},
		{"OK for another member", 200, `{"RC":"OK","ENTRY":` + entryWith("SH-1", "SH-2") + `}`, unknown},
	}
	for _, tt := range tests {
		client, requests := answering(t, tt.status, tt.body)
		_, err := client.Move(t.Context(), movement)
		got := err
		if !as400.SignedIn(err) && !errors.Is(err, as400.ErrNotTaken) {
			got = unknown
		}
		if !errors.Is(got, tt.want) || len(requests) != 1 || (err != nil && strings.Contains(err.Error(), "rahasia")) {
			t.Errorf("%s: got %v after %d requests, want %v", tt.name, err, len(requests), tt.want)
		}
	}
}
