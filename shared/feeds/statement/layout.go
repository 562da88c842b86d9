package statement

import "strings"

// The providers, as scopes name them.
const (
	gopay  = "gopay"
	shopee = "shopee"
)

type column int

const (
	transactionID column = iota
	orderID
	parentID
	storeID
	createdAt
	gross
	net
	fee
	settlement
	refundAmount
	currency
	status
	transactionType
	feature
	paymentType
	issuer
	columnCount
)

// layouts gives the names that each provider has for a column, the preferred one first.
// The ids and times are those that its polled feed uses.
var layouts = []struct {
	provider string
	names    [columnCount][]string
}{
	{shopee, [columnCount][]string{
		transactionID:   {"transaction id"},
		parentID:        {"parent id"},
		storeID:         {"entity id"},
		createdAt:       {"create time"},
		gross:           {"transaction amount"},
		fee:             {"fee (mdr)"},
		settlement:      {"settlement amount"},
		currency:        {"currency code"},
		status:          {"transaction status", "status"},
		transactionType: {"transaction type"},
		issuer:          {"issuer identifier"},
	}},
	{gopay, [columnCount][]string{
		transactionID:   {"transaction id", "id transaksi"},
		orderID:         {"order id", "nomor pesanan"},
		storeID:         {"merchant id", "id merchant"},
		createdAt:       {"transaction time", "waktu transaksi"},
		gross:           {"gross amount", "amount", "penjualan"},
		net:             {"net amount", "nett amount", "pendapatan bersih"},
		fee:             {"total fee", "total biaya", "mdr"},
		refundAmount:    {"refund amount", "jumlah refund"},
		currency:        {"currency", "mata uang"},
		status:          {"transaction status", "status transaksi", "order status", "status pesanan", "status"},
		transactionType: {"transaction type", "tipe transaksi", "jenis transaksi"},
		feature:         {"feature", "fitur", "gopay source", "transaction source", "tipe pesanan"},
		paymentType: {
			"payment type", "tipe pembayaran", "jenis pembayaran", "payment method", "metode pembayaran", "payment channel", "channel",
			"cara pembayaran", "cara bayar", "metode bayar", "tender", "tender type",
		},
		issuer: {"qris issuer"},
	}},
}

var errNoHeader = rejectFile("no_header", `found no header of a report in CSV or XLSX: GoBiz's has "Transaction ID", "Transaction time" and "Amount"; `+
	`ShopeePay's has "Transaction ID", "Transaction Type", "Create Time" and "Transaction Amount"; a net amount will not do`)

// header says where a report keeps each column.
type header struct {
	provider string
	places   [columnCount]int // -1 if it has no such column
	width    int
}

func (h *header) has(c column) bool { return h.places[c] >= 0 }

// headerOf returns nil unless the cells are the header of a report.
func headerOf(cells []string) *header {
	places := map[string]int{}
	for place, cell := range cells {
		if cell == "" {
			continue
		}
		name := columnName(cell)
		if _, repeated := places[name]; !repeated {
			places[name] = place
		}
	}
	for _, layout := range layouts {
		h := header{provider: layout.provider, width: len(cells)}
		for c, names := range layout.names {
			h.places[c] = firstPlace(places, names)
		}
		// Without its types, ShopeePay's withdrawals would pass for payments.
		if h.has(createdAt) && h.has(gross) && (h.has(transactionID) || h.has(orderID)) && (h.provider != shopee || h.has(transactionType)) {
			return &h
		}
	}
	return nil
}

func columnName(cell string) string {
	name := strings.ReplaceAll(strings.ToLower(clean(cell)), "_", " ")
	name, _, _ = strings.Cut(name, " (rp)")
	name, _, _ = strings.Cut(name, " (idr)")
	return name
}

func firstPlace(places map[string]int, names []string) int {
	for _, name := range names {
		if place, found := places[name]; found {
			return place
		}
	}
	return -1
}
