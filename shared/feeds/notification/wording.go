package notification

import (
	"regexp"
	"strings"
	"sync"
)

// wording is a pair of regular expressions with placeholders. Letter case and a last full stop do not matter.
type wording struct{ title, text string }

var placeholders = strings.NewReplacer(
	"{amount}", currency+`(?P<amount>`+figure+`)(?:,-)?`,
	"{store}", `(?P<store>.+)`, // the fixed words around a name keep an amount in it from counting
	"{payer}", `.+`,
	"{issuer}", `(?P<issuer>.+)`, // a bank's name: it holds no amount, and takes nothing back
	"{id}", `(?P<id>\d+)`, // the provider's, as its feed and its statement spell it
	"{reference}", `(?P<reference>[a-z0-9]{8,64})`, // the app's own id for a sale; a shorter one has been cut off
	"{time}", `(?P<time>\d\d? [a-z]+ \d{4},? \d\d:\d\d:\d\d WI(?:B|TA|T))`,
	"{open}", `(?P<open>.*?)`, // words that nothing fixed closes, which could take back the rest
)

// retraction is what an {open} part or an {issuer} may not hold. A second "Jenis Transaksi" would leave the amount in doubt.
var retraction = lazily(`(?i)\b(?:tidak|belum|gagal|\w*batal\w*|\w*kembali\w*|ditolak|tertunda|pending|\w*refund\w*|void|revers\w+|fail\w*|cancel\w*|jenis transaksi)\b`)

// lazily spares the Lambdas that read no notification from compiling a pattern as they start.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// patterns holds each wording's title and text, joined by a line break.
var patterns = sync.OnceValue(func() map[wording]*regexp.Regexp {
	compiled := map[wording]*regexp.Regexp{}
	for _, app := range merchantApps {
		for _, w := range app.wordings {
			compiled[w] = regexp.MustCompile(placeholders.Replace(`(?i)^(?:` + w.title + `[.!]?)?\n` + w.text + `\.?$`))
		}
	}
	return compiled
})

// said is what a wording's placeholders held.
type said struct {
	hundredths                         int64
	store, issuer, id, reference, time string
}

var endOfSale = lazily(`(?i)\bID transaksi ?: ?[a-z0-9]+\.? `)

// salesIn splits a text that stacks several sales. Words without an amount stay with the sale before them, which they may take back.
func (app merchantApp) salesIn(text string) []string {
	if !app.stacks {
		return []string{text}
	}
	var sales []string
	start := 0
	for _, end := range endOfSale().FindAllStringIndex(text, -1) {
		sales, start = append(sales, strings.TrimSpace(text[start:end[1]])), end[1]
	}
	rest := text[start:]
	if len(sales) > 0 && !anyAmount().MatchString(rest) {
		sales[len(sales)-1] += " " + rest
		return sales
	}
	return append(sales, rest)
}

// recognise finds the app's wording for a title and a text, neither of which holds a line break.
func (app merchantApp) recognise(title, text string) (said, bool) {
	if title == "" && app.needsTitle {
		return said{}, false
	}
	for _, w := range app.wordings {
		if found, ok := w.fit(title, text); ok {
			return found, true
		}
	}
	return said{}, false
}

func (w wording) fit(title, text string) (found said, ok bool) {
	pattern := patterns()[w]
	for i, part := range pattern.FindStringSubmatch(title + "\n" + text) {
		if part == "" {
			continue
		}
		switch pattern.SubexpNames()[i] {
		case "amount":
			amount := hundredthsOf(part)
			if amount == 0 || (found.hundredths != 0 && found.hundredths != amount) {
				return said{}, false
			}
			found.hundredths = amount
		case "open":
			if retraction().MatchString(part) {
				return said{}, false
			}
		case "issuer":
			if retraction().MatchString(part) || anyAmount().MatchString(part) {
				return said{}, false
			}
			found.issuer = part
		case "store":
			found.store = part
		case "reference":
			found.reference = part
		case "id":
			found.id = part
		case "time":
			found.time = part
		}
	}
	return found, found.hundredths != 0
}
