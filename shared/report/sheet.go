package report

import (
	"bytes"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/httpapi"
	"lunas/shared/points/cp"
)

// sheetRow is a Day, flat.
type sheetRow struct {
	Date          string       `json:"date"`
	ScopeID       string       `json:"scopeId"`
	Outlet        string       `json:"outlet"`
	Cashier       string       `json:"cashier"`
	Sales         books.Amount `json:"sales"`
	Refunds       books.Amount `json:"refunds"`
	Payments      int64        `json:"payments"`
	Takings       int64        `json:"takings"`
	Suffixes      int64        `json:"suffixes"`
	Excess        int64        `json:"excess"`
	QRISRefunds   int64        `json:"qrisRefunds"`
	Fees          books.Amount `json:"fees"`
	Inbox         int64        `json:"inbox"`
	Dismissed     int64        `json:"dismissed"`
	Deductions    int64        `json:"deductions"`
	CP            cp.Amount    `json:"cp"`
	TopUps        int64        `json:"topUps"`
	Captured      int64        `json:"captured"`
	Adjustments   int64        `json:"adjustments"`
	Orders        int64        `json:"orders"`
	OrdersPrice   int64        `json:"ordersPrice"`
	OrdersCost    int64        `json:"ordersCost"`
	Margin        int64        `json:"margin"`
	WalletRefunds int64        `json:"walletRefunds"`
	WalletDebits  int64        `json:"walletDebits"`
}

func sheetOf(days []Day) ([]byte, error) {
	rows := make([]sheetRow, len(days))
	for i, d := range days {
		rows[i] = sheetRow{
			Date: d.Date, ScopeID: d.ScopeID, Outlet: d.Outlet, Cashier: d.Cashier, Sales: d.Sales, Refunds: d.Refunds,
			Payments: d.QRIS.Takings.Count, Takings: d.QRIS.Takings.Amount, Suffixes: d.QRIS.Suffixes, QRISRefunds: d.QRIS.Refunds.Amount,
			Excess: d.QRIS.Excess, Fees: d.QRIS.Fees, Inbox: d.QRIS.Inbox.Amount, Dismissed: d.QRIS.Dismissed.Amount,
			TopUps: d.Wallet.TopUps, Captured: d.Wallet.Captured, Adjustments: d.Wallet.Adjustments, WalletRefunds: d.Wallet.Refunds, WalletDebits: d.Wallet.Debits,
			Orders: d.Orders.Completed, OrdersPrice: d.Orders.Price, OrdersCost: d.Orders.Cost, Margin: d.Orders.Margin,
		}
		for _, outlet := range d.Points {
			rows[i].Deductions += outlet.Count
			rows[i].CP += outlet.CP
		}
	}
	var text bytes.Buffer
	if err := httpapi.NewSheet[sheetRow](&text, true).Add(rows...); err != nil {
		return nil, err
	}
	_, err := httpapi.FileQuery{}.Full(text.Len(), time.Time{})
	return text.Bytes(), err
}
