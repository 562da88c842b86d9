package statement

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/reject"
	"lunas/shared/scopes"
)

// A GoBiz report also lists what the cashier only recorded at the till, often a copy of a QRIS sale of the same minute.
// So where a file says what kind a row is, only the kinds that are known to be QRIS are taken.
var (
	paymentLabels = []string{"payment", "pembayaran", "sale", "penjualan", "purchase"}
	refundLabels  = []string{"refund", "refunded", "partial refund", "pengembalian dana", "chargeback", "reversal", "void"}
	// A label of QRIS has that word, and otherwise only these. "Offline QRIS" is a till's record of another acquirer's money.
	qrisQualifiers = []string{"static", "statis", "dynamic", "dinamis", "gopay", "payment", "pembayaran"}
	inStoreLabels  = []string{"gopay instore", "gopay in store", "instore", "in store"}

	summaryLabel = regexp.MustCompile(`(?i)^(grand ?|sub[ -]?)?(total|jumlah|summary|ringkasan)($|[ :])`)
	punctuation  = strings.NewReplacer("_", " ", "-", " ", "(", "", ")", "", ".", "")
)

// keyword returns a label in lower case and without punctuation.
func keyword(cell string) string { return strings.ToLower(punctuation.Replace(cell)) }

func isPaymentLabel(cell string) bool {
	return slices.Contains(paymentLabels, keyword(cell)) || isQRISLabel(cell)
}

func isQRISLabel(cell string) bool {
	words := slices.DeleteFunc(strings.Fields(keyword(cell)), func(word string) bool { return slices.Contains(qrisQualifiers, word) })
	return slices.Equal(words, []string{"qris"})
}

// isSummary goes by the ids first, since a store's name may start with "Total" too.
func (r record) isSummary() bool {
	return summaryLabel.MatchString(cmp.Or(r.cells[transactionID], r.cells[orderID], r.label))
}

// isRefund reports whether the row is a refund itself, as ShopeePay lists them, and not a payment that was refunded.
func (r record) isRefund() bool {
	return slices.Contains(refundLabels, keyword(r.cells[transactionType]))
}

// filledColumns says which columns have a value in any row below each header. An empty column says nothing of a row's kind.
func filledColumns(records []record) map[*header]*[columnCount]bool {
	columns := map[*header]*[columnCount]bool{}
	for _, r := range records {
		if columns[r.header] == nil {
			columns[r.header] = new([columnCount]bool)
		}
		for c, cell := range r.cells {
			if cell != "" {
				columns[r.header][c] = true
			}
		}
	}
	return columns
}

// whyNotQRIS says why a row is not money that came through the QRIS of a provider's store, or returns nil.
func (r record) whyNotQRIS(provider string, stated *[columnCount]bool) *reject.Error {
	switch {
	case r.isSummary():
		return skip("summary_line", "a summary line")
	case r.damage != nil:
		return r.damage
	case provider != scopes.Push && provider != r.header.provider:
		return skip("other_provider", "another store's: the report is {reportProvider}'s, and the scope is {provider}'s", r.header.provider, provider)
	case listing.IsDelivery(r.cells[feature]):
		return skip("food_order", "a food order")
	case (r.header.provider == shopee || stated[transactionType]) && !isPaymentLabel(r.cells[transactionType]) && !r.isRefund():
		return skip("not_a_payment", `not a payment: the transaction type is "{value}"`, shown(r.cells[transactionType]))
	case isQRISLabel(r.cells[paymentType]):
		return nil
	case stated[paymentType]:
		return skip("not_qris", `not QRIS: the payment type is "{value}"`, shown(r.cells[paymentType]))
	case r.cells[feature] != "" && !isQRISLabel(r.cells[feature]) && !slices.Contains(inStoreLabels, keyword(r.cells[feature])):
		return skip("other_feature", `not QRIS: the feature is "{value}"`, shown(r.cells[feature]))
	case r.paysOutNothing():
		return skip("till_entry", "a till entry: its net amount is zero")
	}
	return nil
}

// paysOutNothing tells a till entry in a file that has lost its payment types. A sale that failed or went back nets nothing either.
func (r record) paysOutNothing() bool {
	hundredths, readable := readAmount(r.cells[net])
	return readable && hundredths == 0 && r.state() == transaction.RowReceived
}
