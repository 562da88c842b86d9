package stored_test

import "lunas/shared/sandbox"

var invoicesStory = story{
	trade: tradeInvoices, leaveOpen: leaveInvoicesOpen, repeat: repeatInvoices, resume: resumeInvoices, finish: finishInvoices,
	paths: []string{"/api/invoices", "/i/{open bill}/status", "/api/accounts/sari/ledger", "/api/reports/end-of-day"},
}

const billedMember = "SH-200001"

var (
	pointsTender = J{"type": "points", "memberId": billedMember, "cp": 20, "reference": "points"}
	walletTender = J{"type": "wallet", "accountId": "sari", "amount": 30_000, "reference": "balance"}
)

func bill(reference string, amount int) J {
	return J{"amount": amount, "reference": reference, "scopeIds": []string{sandbox.DemoScope}, "cashier": "Rina", "expiresInSeconds": 900}
}

func (l merchant) invoice(name string) string { return "/api/invoices/" + l.names[name] }

// mostlyPay makes an invoice of Rp100,000, and covers half of it with points and a balance.
func (l merchant) mostlyPay(name string) {
	l.create(name, "/api/invoices", bill(name, 100_000))
	l.Post(l.invoice(name)+"/tenders", pointsTender).Want(201)
	l.Post(l.invoice(name)+"/tenders", walletTender).Want(201)
}

func (l merchant) askForQR(name string) {
	l.names[name+" QR"] = l.Post(l.invoice(name)+"/tenders", J{"type": "qris"}).Want(201).Text("payment.id")
}

func (l merchant) billRefund() J {
	return J{"invoiceId": l.names["paid bill"], "amount": 25_000, "reference": "of a bill"}
}

func tradeInvoices(l merchant) {
	l.Patch("/api/settings", J{"rupiahPerCp": 1000}).Want(200)
	l.enrolMember(billedMember)
	l.openAccount("sari", 200_000)
	l.mostlyPay("paid bill")
	l.askForQR("paid bill")
	l.pay("paid bill QR")
	l.create("bill's refund", "/api/refunds", l.billRefund()) // all the points, and Rp5,000 of the balance
	l.Drain()
	l.mostlyPay("cancelled bill")
	l.Post(l.invoice("cancelled bill")+"/cancel", nil).Want(200)
}

func leaveInvoicesOpen(l merchant) {
	l.mostlyPay("open bill")
	l.askForQR("open bill")
	l.mostlyPay("abandoned bill")

	l.create("unsure bill", "/api/invoices", bill("unsure bill", 50_000))
	l.Post(l.invoice("unsure bill")+"/tenders", walletTender).Want(201)
	l.Fault("as400", "drop-reply")
	l.Post(l.invoice("unsure bill")+"/tenders", pointsTender).Want(202)
	l.Fault("as400", "none")
}

func repeatInvoices(l merchant) {
	l.again("paid bill", "/api/invoices", bill("paid bill", 100_000)).Has(J{"status": "PAID", "tenders.#": 3})
	l.again("bill's refund", "/api/refunds", l.billRefund()).Has(J{"parts.#": 2})
	for _, tender := range []J{pointsTender, walletTender} {
		l.again("open bill", l.invoice("open bill")+"/tenders", tender).Has(J{"status": "OPEN", "due": 50_000})
	}
	l.Post(l.invoice("open bill")+"/tenders", J{"type": "qris"}).Want(200).Has(J{"payment.id": l.names["open bill QR"]})
}

func resumeInvoices(l merchant) {
	l.Get(l.invoice("unsure bill")).Has(J{"status": "OPEN", "tenders.1.status": "pending"})
	l.Post("/sandbox/pay", J{"paymentId": l.names["open bill QR"]}).Want(200)
}

func finishInvoices(l merchant) {
	for name, status := range map[string]string{"open bill": "PAID", "unsure bill": "PAID", "abandoned bill": "EXPIRED", "cancelled bill": "CANCELLED"} {
		l.Get(l.invoice(name)).Has(J{"status": status})
	}
	l.Get("/sandbox/members/" + billedMember).Has(J{"cpBalance": 100 - 2*20})
	l.Get("/api/accounts/sari").Has(J{"held": 0, "balance": 200_000 - 3*30_000 + 5000})
	l.Post("/api/refunds", J{"invoiceId": l.names["paid bill"], "tender": "wallet", "reference": "the rest"}).Want(201).Has(J{"amount": 25_000})
}
