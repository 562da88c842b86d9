package books

// Figure is something that the daily report adds up, and that is no account's balance.
// Its unit is a count or whole rupiah, but for points, which are in hundredths.
type Figure string

// The figures. The report says what each means.
const (
	TakingsCount    Figure = "takings#"
	TakingsAmount   Figure = "takings"
	TakingsSuffixes Figure = "suffixes"
	ExcessAmount    Figure = "excess"
	RefundsCount    Figure = "refunds#"
	RefundsAmount   Figure = "refunds"
	InboxCount      Figure = "inbox#"
	InboxAmount     Figure = "inbox"
	DismissedCount  Figure = "dismissed#"
	DismissedAmount Figure = "dismissed"

	WalletTopUps      Figure = "topUps"
	WalletCaptured    Figure = "captured"
	WalletAdjustments Figure = "adjustments"
	WalletRefunds     Figure = "walletRefunds"
	WalletDebits      Figure = "debits"

	OrdersCount Figure = "orders#"
	OrdersPrice Figure = "ordersPrice"
	OrdersCost  Figure = "ordersCost"

	InvoicesCount    Figure = "invoices#"
	InvoicesByQRIS   Figure = "invoicesQris"
	InvoicesByWallet Figure = "invoicesWallet"
	InvoicesByPoints Figure = "invoicesPoints"
	InvoicesCP       Figure = "invoicesCp"

	DeductionsCount Figure = "deductions#"
	VoidsCount      Figure = "voids#"
	PointsDeducted  Figure = "cpDeducted"
	PointsReturned  Figure = "cpReturned"
)

// Figures is what each figure gains. One at zero is left out.
type Figures map[Figure]int64

func (f *Figures) add(figure Figure, n int64) {
	if *f == nil {
		*f = Figures{}
	}
	(*f)[figure] += n
	if (*f)[figure] == 0 {
		delete(*f, figure)
	}
}

// Totals is what one entry changes, or many.
type Totals struct {
	Lines   Lines   `json:"lines,omitempty"`
	Figures Figures `json:"figures,omitempty"`
}

// Transfer debits one account and credits another, so that the lines stay balanced.
func (t *Totals) Transfer(debit, credit Account, amount Amount) {
	t.Lines.Add(debit, amount)
	t.Lines.Add(credit, amount.Negated())
}

// Count adds to a figure.
func (t *Totals) Count(figure Figure, n int64) { t.Figures.add(figure, n) }

// Add adds other totals to these.
func (t *Totals) Add(other Totals) {
	t.Lines.addAll(other.Lines)
	for figure, n := range other.Figures {
		t.Count(figure, n)
	}
}

// Negated returns the totals that undo these.
func (t Totals) Negated() (undone Totals) {
	for account, amount := range t.Lines {
		undone.Lines.Add(account, amount.Negated())
	}
	for figure, n := range t.Figures {
		undone.Count(figure, -n)
	}
	return undone
}

// Empty reports whether the totals change nothing.
func (t Totals) Empty() bool { return len(t.Lines) == 0 && len(t.Figures) == 0 }
