package main

import (
	"fmt"
	"strings"
	"testing"

	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

func TestExportWritesAWholeMonthOrSaysWhyNot(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	const payments = 1100 // of 4 KB each, which no one reply holds
	l.App.Writer.Wait = 0
	for i := range payments {
		l.Post("/api/payments", sandboxtest.JSON{
			"scopeId": sandbox.DemoScope, "amount": 1000 * (i + 1), "reference": fmt.Sprint(i), "metadata": sandboxtest.JSON{"cart": strings.Repeat("x", 3900)},
		})
	}
	l.Post("/api/payouts", sandboxtest.JSON{"scopeId": sandbox.DemoScope, "amount": 700, "reference": "PO-1"}).Want(201)
	l.Post("/api/invoices", sandboxtest.JSON{"amount": 5000, "reference": "INV-1"}).Want(201)
	l.Drain()
	l.Get("/api/payments?format=csv").WantError(413, "TOO_LARGE")

	for _, tt := range []struct {
		args        string
		exit, lines int
		want        string
	}{
		{"payments --month 2026-03", 0, 1 + payments, "2026-03-13T10:00:00+07:00"},
		{"payments --month 2026-02", 0, 1, "id,"},
		{"books --month 2026-03 --format xero --summary --scope scp_demo", 0, 3, "13 Mar 2026,bank,bank,Tax Exempt,700.00"},
		{"report --month 2026-02", 0, 29, "2026-02-28,"},
		{"payouts --from 2026-03-13", 0, 2, "PO-1"},
		{"invoices --month 2026-03", 0, 2, "INV-1"},
		{"refunds --month 2026-03", 0, 1, "id,"},
		{"books --month 03/2026", 1, 1, "expected a month such as 2026-03"},
		{"books --from 13/03/2026", 1, 1, "from"},
		{"books --scope scp_none", 1, 1, "there is no scope"},
		{"orders --format xero", 1, 1, "for the books alone"},
	} {
		cmd := lunasProcess(t, []string{"LUNAS_URL=" + l.URL, "LUNAS_KEY=" + l.Key}, strings.Fields("export "+tt.args)...)
		output, _ := cmd.CombinedOutput()
		if got := string(output); cmd.ProcessState.ExitCode() != tt.exit || strings.Count(got, "\n") != tt.lines || !strings.Contains(got, tt.want) {
			t.Errorf("%s: got %d, %d lines, %.300q; want %d, %d lines, %q", tt.args, cmd.ProcessState.ExitCode(), strings.Count(got, "\n"), got, tt.exit, tt.lines, tt.want)
		}
	}
}
