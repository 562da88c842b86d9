package web_test

import (
	"net/url"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

func wantPoints(l *sandboxtest.Lunas, balance float64) {
	l.T.Helper()
	l.Get("/sandbox/members/" + sandbox.DemoMember).Has(J{"cpBalance": balance})
}

func TestTheFourPointsButtonsMakeRealCalls(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	b := openConsole(t, l.Client, "points")
	b.press("Get profile and balance")
	b.sees("Lianawati Tanuwijaya has 128,5 CP.", `"tier":"DIAMOND"`)
	b.press("Deduct one point")
	b.sees("which left 127,5 CP")

	b.press("Redeem twice")
	b.sees("One passed, and the lock refused the other.", `"code":"LOCKED"`, "No lock is held now.")
	b.looksWhole("console-points")
	wantPoints(l, 126.5)
	l.Get("/sandbox/faults").Has(J{"items.1.fault": "none"})

	b.press("Resend the same receipt")
	b.sees("The point was deducted once.", "Idempotent-Replayed")
	wantPoints(l, 125.5)

	b.press("Ledger")
	b.press("Void")
	b.press("Void")
	b.untilTrue(`document.querySelector("tbody").innerText.includes("Voided")`)
	wantPoints(l, 126.5)

	l.Do("DELETE", "/sandbox/journal/"+l.Get("/api/as400/ledger?status=deducted").Text("items.0.ref"), nil).Want(204)
	l.Advance(5 * time.Minute)
	b.press("Reconciliation")
	b.press("Compare now")
	b.sees("Not on the AS/400")
	b.goTo("today").sees("The points ledger and the AS/400 differ on 13 Mar 2026")
}

func TestPointsAreReturnedOnceAndADifferenceIsAccepted(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	l.Post("/api/as400/deduct-cp", J{"memberId": sandbox.DemoMember, "cp": 15, "ref": "REF-1", "invoiceNo": "i", "cashier": "Sari"}).Want(200)
	through := connect(t, l.Client)
	b := openConsole(t, through.Client, "deductions")
	b.sees("Sari")
	b.press("Return part")
	b.fill("Points (CP)", "1.000")
	b.press("Give back")
	b.sees("Only 15 points are left")
	b.fill("Points (CP)", "2,5")
	b.fill("Reason", "<b>torn</b>")
	through.lose("POST /api/as400/return-cp")
	b.press("Give back")
	b.sees("HTTP 502")
	b.until("the points to come back", func() bool { return l.Get("/api/as400/reversals").Int("items.#") == 1 })
	through.lose("")
	b.press("Give back")
	b.sees("Returned", "2,5 CP", "<b>torn</b>")
	b.looksWhole("console-returned")
	wantPoints(l, 116)

	b.press("Void")
	b.sees("Give 12,5 CP back")
	b.fill("Reason", "rung twice")
	b.press("Void")
	b.sees("rung twice")
	b.goTo("reversals").sees("12,5", "rung twice", "<b>torn</b>")
	b.looksWhole("console-reversals")
	wantPoints(l, 128.5)

	l.Post("/api/as400/deduct-cp", J{"memberId": sandbox.DemoMember, "cp": 1, "ref": "REF-2", "invoiceNo": "i"}).Want(200)
	l.Delete("/sandbox/journal/REF-2").Want(204)
	l.Tick()
	b.goTo("reconciliation").press("Accept")
	b.fill("Note", "written off")
	b.press("Accept")
	b.sees("written off")
	l.Get("/api/as400/reconciliation").Has(J{"accepted": 1})
}

func TestALockShowsWhileItIsHeld(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	b := openConsole(t, l.Client, "points")
	l.Fault("as400", "drop-reply") // an unknown outcome keeps the lock until it lapses
	l.Post("/api/as400/deduct-cp", J{"memberId": sandbox.DemoMember, "cp": 1, "ref": "REF-HELD", "invoiceNo": "i"})
	b.sees("REF-HELD", "10.00.08")
	b.press("Deduct one point")
	b.sees("It did not go through. This member's points are being moved.")
	l.Advance(9 * time.Second)
	b.sees("No lock is held now.")
}

func TestTheMembersQRIsRenewedBeforeItLapses(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	b := openConsole(t, l.Client, "points")
	scan := func() string {
		b.untilTrue(`((qr) => (qr.scrollIntoView(), qr.complete && qr.naturalWidth && !qr.hidden))(document.querySelector(".qr"))`)
		return b.scan()
	}
	first := scan()
	l.Advance(24 * time.Second)
	b.doesNotSee(first)
	second := scan()
	l.Advance(7 * time.Second)
	l.Get("/api/as400/member-info?token="+url.QueryEscape(first)).WantError(422, "TOKEN_EXPIRED")
	l.Get("/api/as400/member-info?token=" + url.QueryEscape(second)).Has(J{"distributorId": sandbox.DemoMember})
	l.Post("/api/as400/member-qr", J{"token": "https://elsewhere.example"}).WantError(422, "INVALID")
}

func TestOutsideTheSandboxADeductionAsksFirstAndKeepsItsReference(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{Config: func(config *app.Config) { config.SaySandbox = false }})
	through := connect(t, l.Client)
	b := openConsole(t, through.Client, "points?memberId="+sandbox.DemoMember)
	b.doesNotSee("SANDBOX")
	b.press("Deduct one point")
	b.sees("up to 1 real CP")
	b.press("Go back")
	b.find("button", "Deduct one point")
	wantPoints(l, 128.5)

	for _, try := range []struct{ lost, shown string }{{"POST /api/as400/deduct-cp", "The outcome is unknown."}, {"", "which left 127,5 CP"}} {
		through.lose(try.lost)
		b.press("Deduct one point")
		b.press("Deduct")
		b.sees(try.shown)
		wantPoints(l, 127.5)
	}
	b.press("Deduct one point")
	b.press("Deduct")
	b.sees("which left 126,5 CP")
}

func TestALostCallIsRuledOutFromTheLedger(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	l.Do("PUT", "/sandbox/as400/clock", J{"zone": "UTC"}).Want(200)
	l.Fault("as400", "down")
	l.Post("/api/as400/deduct-cp", J{"memberId": sandbox.DemoMember, "cp": 1, "ref": "REF-LOST", "invoiceNo": "i"}).Want(504)
	l.Fault("as400", "none")
	l.Advance(2 * time.Minute)
	b := openConsole(t, l.Client, "deductions")
	b.press("Rule out")
	b.fill("Who made sure, and how", "Budi looked")
	b.press("No call is waiting")
	b.sees("Budi looked")
	l.Get("/api/as400/deduction?ref=REF-LOST").Has(J{"status": "not_sent"})
}
