package report

import (
	"maps"
	"slices"

	"lunas/shared/books"
	"lunas/shared/points/cp"
)

// Day is one Jakarta day's figures, in rupiah but for the points.
type Day struct {
	Date    string         `json:"date" format:"date" doc:"The day, in Jakarta."`
	ScopeID string         `json:"scopeId,omitempty" doc:"The store, if the figures are of one."`
	Outlet  string         `json:"outlet,omitempty" doc:"The outlet, if the figures are of one."`
	Cashier string         `json:"cashier,omitempty" doc:"The cashier, if the figures are of one."`
	Sales   books.Amount   `json:"sales" doc:"What was sold, however it was paid: before fees and refunds, and without suffixes or top-ups."`
	Refunds books.Amount   `json:"refunds" doc:"Sales that went back on this day, by any method."`
	QRIS    QRISTotals     `json:"qris" doc:"The stores' transactions."`
	Points  []OutletPoints `json:"points" doc:"Points, for each outlet that moved any."`
	Wallet  WalletTotals   `json:"wallet" doc:"The entries of all accounts' ledgers."`
	Orders  OrderTotals    `json:"orders" doc:"The orders that were completed."`
}

// Sum is how many rows there were, and their rupiah.
type Sum struct {
	Count  int64 `json:"count" doc:"How many."`
	Amount int64 `json:"amount" doc:"Their rupiah."`
}

// QRISTotals sums a day's transactions.
type QRISTotals struct {
	Takings   Sum          `json:"takings" doc:"The rows that paid a payment or a top-up, and counter sales. A refund leaves them as they were."`
	Suffixes  int64        `json:"suffixes" doc:"The part of the takings that made totals unique. Subtracted suffixes are negative."`
	Excess    int64        `json:"excess" doc:"What buyers paid far above the prices, and are owed. It is not in the takings."`
	Refunds   Sum          `json:"refunds" doc:"The refunds of QRIS money that were made on this day."`
	Inbox     Sum          `json:"inbox" doc:"The late, duplicate and unmatched rows."`
	Dismissed Sum          `json:"dismissed" doc:"The rows that a person dismissed."`
	Fees      books.Amount `json:"fees" doc:"The fees that providers reported, to two decimals."`
}

// OutletPoints is what an outlet deducted on a day, and gave back on it.
type OutletPoints struct {
	Date        string    `json:"date" format:"date" doc:"The day, in Jakarta."`
	Outlet      string    `json:"outlet" doc:"Empty for keys that have none."`
	CP          cp.Amount `json:"cp" doc:"deductedCp less givenBackCp."`
	Count       int64     `json:"count" doc:"Deductions less voids."`
	DeductedCP  cp.Amount `json:"deductedCp" doc:"The day's deductions."`
	GivenBackCP cp.Amount `json:"givenBackCp" doc:"The day's voids and returns, whenever their deductions were made."`
}

// WalletTotals sums a day's ledger entries of each type that changes a balance.
type WalletTotals struct {
	TopUps      int64 `json:"topUps" doc:"What was credited."`
	Captured    int64 `json:"captured" doc:"What customers spent, on orders and on goods."`
	Adjustments int64 `json:"adjustments" doc:"Signed."`
	Refunds     int64 `json:"refunds" doc:"Refunds that were credited."`
	Debits      int64 `json:"debits" doc:"What was given up because top-ups went back."`
}

// OrderTotals sums the orders that were completed on a day.
type OrderTotals struct {
	Completed int64 `json:"completed" doc:"How many."`
	Price     int64 `json:"price" doc:"What customers paid."`
	Cost      int64 `json:"cost" doc:"What the provider charged, each at the rate when its order was quoted."`
	Margin    int64 `json:"margin" doc:"price less cost."`
}

func dayOf(r row, summaries []books.Summary) Day {
	var all books.Totals
	for _, summary := range summaries {
		all.Add(summary.Totals)
	}
	f := all.Figures
	return Day{
		Date: r.date, ScopeID: r.ScopeID, Outlet: r.Outlet, Cashier: r.Cashier,
		Sales: all.Lines[books.Sales].Negated(), Refunds: all.Lines[books.Refunds],
		QRIS: QRISTotals{
			Takings:   Sum{f[books.TakingsCount], f[books.TakingsAmount]},
			Suffixes:  f[books.TakingsSuffixes],
			Excess:    f[books.ExcessAmount],
			Refunds:   Sum{f[books.RefundsCount], f[books.RefundsAmount]},
			Inbox:     Sum{f[books.InboxCount], f[books.InboxAmount]},
			Dismissed: Sum{f[books.DismissedCount], f[books.DismissedAmount]},
			Fees:      all.Lines[books.Fees],
		},
		Points: pointsByOutlet(r.date, summaries),
		Wallet: WalletTotals{
			TopUps: f[books.WalletTopUps], Captured: f[books.WalletCaptured], Adjustments: f[books.WalletAdjustments],
			Refunds: f[books.WalletRefunds], Debits: f[books.WalletDebits],
		},
		Orders: OrderTotals{
			Completed: f[books.OrdersCount], Price: f[books.OrdersPrice], Cost: f[books.OrdersCost], Margin: f[books.OrdersPrice] - f[books.OrdersCost],
		},
	}
}

func pointsByOutlet(date string, summaries []books.Summary) []OutletPoints {
	outlets := map[string]OutletPoints{}
	for _, summary := range summaries {
		f := summary.Figures
		if f[books.PointsDeducted] == 0 && f[books.PointsReturned] == 0 {
			continue
		}
		o := outlets[summary.Outlet]
		o.Count += f[books.DeductionsCount] - f[books.VoidsCount]
		o.DeductedCP += cp.Amount(f[books.PointsDeducted])
		o.GivenBackCP += cp.Amount(f[books.PointsReturned])
		o.Date, o.Outlet, o.CP = date, summary.Outlet, o.DeductedCP-o.GivenBackCP
		outlets[summary.Outlet] = o
	}
	points := []OutletPoints{}
	for _, outlet := range slices.Sorted(maps.Keys(outlets)) {
		points = append(points, outlets[outlet])
	}
	return points
}
