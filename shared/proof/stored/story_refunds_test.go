package stored_test

import (
	"lunas/shared/sandbox/hostsim"
	"lunas/shared/sandbox/sandboxtest"
)

// refundsStory has money and points that went back, and the debt that a refunded top-up leaves.
var refundsStory = story{
	trade: tradeRefunds, leaveOpen: leaveReturnOpen, repeat: repeatRefunds, resume: resumeRefunds, finish: finishRefunds,
	paths: []string{"/api/refunds", "/api/accounts/budi", "/api/accounts/budi/ledger", "/api/as400/reversals"},
}

const returningMember = "SH-200002"

var spentTopUp = J{"accountId": "budi", "amount": 60_000, "reference": "spent"}

func (l merchant) returnPoints(returnRef string, cp int) sandboxtest.Response {
	return l.Post("/api/as400/return-cp", J{"memberId": returningMember, "ref": "basket", "returnRef": returnRef, "cp": cp})
}

func (l merchant) topUpRefund() J {
	return J{"paymentId": l.names["spent top-up"], "method": "cash", "reference": "of a top-up"}
}

func tradeRefunds(l merchant) {
	l.openAccount("budi", 1000)
	l.create("spent top-up", "/api/topups", spentTopUp)
	l.pay("spent top-up")
	l.create("spent hold", "/api/holds", J{"accountId": "budi", "amount": 41_000, "reference": "spent"})
	l.Post("/api/holds/"+l.names["spent hold"]+"/capture", nil).Want(200)
	l.Post("/api/refunds", J{"holdId": l.names["spent hold"], "amount": 10_000, "reference": "of a hold"}).Want(201)
	l.create("top-up's refund", "/api/refunds", l.topUpRefund())

	l.enrolMember(returningMember)
	l.Post("/api/as400/deduct-cp", J{"memberId": returningMember, "cp": 15, "ref": "basket", "invoiceNo": "basket"}).Want(200)
	l.returnPoints("answered", 4).Want(200)
}

func leaveReturnOpen(l merchant) {
	l.Fault("as400", "drop-reply")
	l.returnPoints("unanswered", 5).Want(202)
	l.Fault("as400", "none")
}

func repeatRefunds(l merchant) {
	l.again("spent top-up", "/api/topups", spentTopUp)
	l.again("top-up's refund", "/api/refunds", l.topUpRefund())
	l.returnPoints("answered", 4).Want(200).Has(J{"balance": 89})
}

func resumeRefunds(l merchant) {
	l.Sandbox.Host.SetClock(hostsim.Clock{Hidden: true}) // so that the stored reading of its clock counts
	l.Get("/api/accounts/budi").Has(J{"balance": 0, "debt": 30_000})
	l.returnPoints("too many", 7).WantError(409, "OVER_REFUND") // the unanswered one counts
	l.Post("/api/refunds", J{"holdId": l.names["spent hold"], "amount": 31_001, "reference": "too much"}).WantError(409, "OVER_REFUND")
}

func finishRefunds(l merchant) {
	l.Get("/sandbox/members/" + returningMember).Has(J{"cpBalance": 94})
	l.Get("/api/as400/deduction?ref=basket").Has(J{"returnedCp": 9, "returns.1.status": "done"})
	l.Post("/api/refunds", J{"holdId": l.names["spent hold"], "reference": "the hold's rest"}).Want(201).Has(J{"amount": 31_000})
	l.Get("/api/accounts/budi").Has(J{"balance": 1000, "debt": 0})
}
