package books

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"lunas/shared/platform/httpapi"
)

// debitCreditRow is one line of an entry, with the columns that accounting packages' importers ask for.
type debitCreditRow struct {
	ID          string      `json:"id"`
	Date        string      `json:"date"`
	Code        string      `json:"code"`
	Account     Account     `json:"account"`
	Debit       twoDecimals `json:"debit"`
	Credit      twoDecimals `json:"credit"`
	Kind        Kind        `json:"kind"`
	Reference   string      `json:"reference"`
	SourceID    string      `json:"sourceId"`
	ScopeID     string      `json:"scopeId"`
	Outlet      string      `json:"outlet"`
	Cashier     string      `json:"cashier"`
	EffectiveAt time.Time   `json:"effectiveAt"`
}

func debitCreditWriter(text *bytes.Buffer, own *settings, header bool) func(dated) error {
	sheet := httpapi.NewSheet[debitCreditRow](text, header)
	return func(d dated) error {
		var rows []debitCreditRow
		for _, line := range d.Lines.view() {
			rows = append(rows, debitCreditRow{
				ID: d.id, Date: d.date, Code: own.codeOf(line.Account), Account: line.Account, Debit: twoDecimals(line.Debit), Credit: twoDecimals(line.Credit),
				Kind: d.Kind, Reference: d.Reference, SourceID: d.SourceID, ScopeID: d.ScopeID, Outlet: d.Outlet, Cashier: d.Cashier, EffectiveAt: d.EffectiveAt,
			})
		}
		return sheet.Add(rows...)
	}
}

// xeroRow is one line of a manual journal, as Xero imports it.
type xeroRow struct {
	Narration   string      `json:"*Narration"` // lines with the same narration and date form one journal
	Date        string      `json:"*Date"`
	Description Account     `json:"Description"`
	AccountCode string      `json:"*AccountCode"`
	TaxRate     string      `json:"*TaxRate"`
	Amount      twoDecimals `json:"*Amount"` // a debit is positive
}

// xeroDate names the month, since Xero reads 01/02/2026 by the organisation's country.
const xeroDate = "02 Jan 2006"

func xeroWriter(text *bytes.Buffer, own *settings, header bool) func(dated) error {
	sheet := httpapi.NewSheet[xeroRow](text, header)
	return func(d dated) error {
		day, err := time.Parse(time.DateOnly, d.date)
		if err != nil {
			return err
		}
		var rows []xeroRow
		for _, line := range d.Lines.view() {
			rows = append(rows, xeroRow{
				Narration: strings.TrimSpace("Lunas " + d.id + " " + string(d.Kind) + " " + d.Reference), Date: day.Format(xeroDate), Description: line.Account,
				AccountCode: cmp.Or(own.codeOf(line.Account), string(line.Account)), TaxRate: own.taxRate(), Amount: twoDecimals(d.Lines[line.Account]),
			})
		}
		return sheet.Add(rows...)
	}
}
