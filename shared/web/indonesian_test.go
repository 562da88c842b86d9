package web_test

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

//go:embed testdata/provoke.js
var provoke string

var (
	quoted = regexp.MustCompile(`“[^”]*”|LUNAS_\w+`)
	// foreign finds English, a name from the API, a value that was not filled in, and the words for a failure that the page does not know.
	foreign = regexp.MustCompile(`(?i:\b(the|is|not|no|of|to|be|it|this|and|must|expected|invalid)\b)|\b[a-z]+[A-Z]\w*|\w_\w|\de\+|[{}]|undefined|NaN|\(HTTP|Halaman gagal`)
)

// awaits returns what an async function of the page gives.
func (b tab) awaits(function string) []string {
	b.t.Helper()
	b.untilTrue(fmt.Sprintf("(window.given = null, (%s\n)().then((texts) => (given = texts), (failure) => (given = [`the script failed: ${failure}`])))", function))
	b.untilTrue("given")
	return run(b, chromedp.Evaluate[[]string]("given"))
}

func wantIndonesian(t *testing.T, where string, texts []string) {
	t.Helper()
	for _, text := range texts {
		if word := foreign.FindString(quoted.ReplaceAllString(text, "")); word != "" {
			t.Errorf("%s says %q in: %.300s", where, word, text)
		}
	}
}

func TestErrorsAreInIndonesianAndNameFieldsByTheirLabels(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	paid, pending := charge(l, J{"reference": "a", "amount": 25_000}).Text("id"), charge(l, J{"reference": "b", "amount": 30_000}).Text("id")
	l.Post("/sandbox/pay", J{"paymentId": paid}).Want(200)
	l.Tick()
	l.Post("/api/accounts", J{"id": "sari"}).Want(201)
	invoice := l.Post("/api/invoices", J{"reference": "c", "amount": 50_000}).Want(201).Text("id")
	b := newTab(t).open(l.URL + "/console?lang=id#key=" + l.Key)
	b.untilTrue(`document.querySelector(".frame")`)

	// The whole catalogue, since some rejections take a rare state to meet.
	wantIndonesian(t, "the catalogue", b.awaits(`async () => {
		const folder = document.querySelector("script[type=module]").src;
		const [{ reasons }, { wordsFor }] = await Promise.all(["catalogue.js", "explain.js"].map((file) => import(new URL(file, folder))));
		return Object.keys(reasons).map((reason) => wordsFor(reason, new Proxy({}, { get: () => "2026" })));
	}`))

	pages := b.awaits(`async () => [...document.querySelectorAll("nav a[href^='#']")].map((link) => link.hash.slice(1))`)
	pages = slices.DeleteFunc(pages, func(page string) bool { return page == "sandbox" }) // its buttons break things on purpose
	var said []string
	for _, page := range append([]string{"payments/" + paid, "payments/" + pending, "invoices/" + invoice, "accounts/sari", "stores/" + sandbox.DemoScope}, pages...) {
		texts := b.goTo("today").goTo(page).awaits(provoke)
		wantIndonesian(t, page, texts)
		said = append(said, texts...)
	}
	slices.Sort(said)
	said = slices.Compact(said)
	for _, text := range said {
		t.Logf("%.160s", text)
	}
	for _, want := range []string{"Nominal (Rp): Paling banyak 9.999.999.", "Paling panjang 500 karakter.", "Wajib diisi.", "hanya Rp25.001.", "Isi nomor ponsel Indonesia"} {
		if !slices.ContainsFunc(said, regexp.MustCompile(regexp.QuoteMeta(want)).MatchString) {
			t.Errorf("no form said %q", want)
		}
	}
}
