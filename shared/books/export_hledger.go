package books

import (
	"bytes"
	"fmt"
	"strings"
	"time"
	"unicode"

	"lunas/shared/platform/clock"
)

// hledgerTypes place the accounts in hledger's balance sheet and income statement:
// Asset, Liability, Revenue or eXpense.
var hledgerTypes = map[Account]string{
	anyClearing: "A", Bank: "A", Cash: "A", Unapplied: "L", Wallets: "L", Points: "L",
	Sales: "R", Suffixes: "R", Other: "R", Refunds: "R", Fees: "X", Withheld: "X", Adjustments: "X",
}

// hledger writes a journal that passes `hledger check --strict`. Declarations
// may be repeated, so every part of a file makes those that it needs.
type hledger struct {
	text     *bytes.Buffer
	own      *settings
	declared map[Account]bool
}

func newHledger(text *bytes.Buffer, own *settings) *hledger {
	text.WriteString("commodity 1000.00 IDR\n\n")
	return &hledger{text: text, own: own, declared: map[Account]bool{}}
}

// name keeps two accounts apart even if they share a code.
func (h *hledger) name(account Account) string {
	return strings.TrimSpace(h.own.codeOf(account) + " " + string(account))
}

func (h *hledger) declare(lines Lines) {
	for _, account := range lines.accounts() {
		if !h.declared[account] {
			h.declared[account] = true
			fmt.Fprintf(h.text, "account %s  ; type:%s\n\n", h.name(account), hledgerTypes[account.inChart()])
		}
	}
}

// open assigns the balances instead of adding them, so that consecutive months can be read together.
func (h *hledger) open(date string, balances Lines) {
	if len(balances) == 0 {
		return
	}
	h.declare(balances)
	fmt.Fprintf(h.text, "%s opening balances\n", date)
	for _, account := range balances.accounts() {
		fmt.Fprintf(h.text, "    %s  = %s IDR\n", h.name(account), twoDecimals(balances[account]))
	}
	h.text.WriteString("\n")
}

func (h *hledger) write(d dated) error {
	h.declare(d.Lines)
	fmt.Fprintf(h.text, "%s (%s) %s  ; at:%s", d.date, d.id,
		strings.TrimSpace(string(d.Kind)+" "+hledgerText(d.Reference)), d.EffectiveAt.In(clock.Jakarta).Format(time.RFC3339))
	for _, tag := range [][2]string{{"source", d.SourceID}, {"store", d.ScopeID}, {"outlet", d.Outlet}, {"cashier", d.Cashier}} {
		if tag[1] != "" {
			fmt.Fprintf(h.text, ", %s:%s", tag[0], hledgerText(tag[1]))
		}
	}
	for _, line := range d.Lines.view() {
		fmt.Fprintf(h.text, "\n    %s  %s IDR", h.name(line.Account), twoDecimals(d.Lines[line.Account]))
	}
	h.text.WriteString("\n\n")
	return nil
}

// hledgerText blanks what would end a description or a tag. The format has no way to quote it.
func hledgerText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) || strings.ContainsRune(";,|", r) {
			return ' '
		}
		return r
	}, text)
}
