package stored_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	sets, _ := filepath.Glob("testdata/*.zip")
	if len(sets) == 0 {
		t.Fatal("there is no data set")
	}
	for _, path := range sets {
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir, set := unpack(t, path)
			var items census
			l := start(t, dir, items.watch)
			for path, then := range set.Answers {
				var now any
				l.Get(path).Want(200).Into(&now)
				if lost := firstLoss(path, then, now); lost != "" {
					t.Error(lost)
				}
			}
			repeat(l, set.Names)
			finish(l, set.Names)
			for _, kind := range set.Kinds {
				if _, read := items.read.Load(kind); !read && !slices.Contains(passing, kind) {
					t.Errorf("no stored item of the kind %q was read", kind)
				}
			}
		})
	}
}

// passing are the kinds that nothing has a reason to read again: leases that have lapsed,
// and the verdict on a password at an address that the simulator no longer has.
var passing = []string{"provider-turn turn", "points sign-in sign-in"}

func unpack(t *testing.T, path string) (dir string, set manifest) {
	archive, err := zip.OpenReader(path)
	must(t, err)
	defer archive.Close()
	dir = t.TempDir()
	must(t, os.CopyFS(dir, archive))
	file, err := archive.Open("manifest.json")
	must(t, err)
	decoder := json.NewDecoder(file)
	decoder.UseNumber()
	must(t, decoder.Decode(&set))
	return dir, set
}

// firstLoss names a value of the old answer that the new one lacks. New fields are no loss.
func firstLoss(at string, then, now any) string {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range then {
			if lost := firstLoss(at+" "+name, value, fields[name]); lost != "" {
				return lost
			}
		}
	case []any:
		list, _ := now.([]any)
		if len(list) != len(then) {
			return fmt.Sprintf("%s had %d entries, and has %d", at, len(then), len(list))
		}
		for i, value := range then {
			if lost := firstLoss(fmt.Sprint(at, " ", i), value, list[i]); lost != "" {
				return lost
			}
		}
	default:
		if then != now {
			return fmt.Sprintf("%s was %v, and is %v", at, then, now)
		}
	}
	return ""
}

// repeat sends old requests again. None may move anything a second time.
func repeat(l *sandboxtest.Lunas, names map[string]string) {
	l.Post("/api/payments", J{"scopeId": names["push"], "amount": 5000, "reference": "paid", "metadata": J{"cart": 1}}).Want(200).Has(J{"id": names["paid"]})
	l.Post("/api/topups", J{"accountId": "ani", "amount": 100_000, "reference": "first"}).Want(200).Has(J{"status": "PAID"})
	l.Get("/api/accounts?search=NI").Has(J{"items.#": 1})
	l.Get("/api/accounts?search=nobody").Has(J{"items.#": 0})
	l.Post("/api/accounts/ani/adjustments", J{"amount": 1000, "reference": "gift", "reason": "welcome"}).Want(200)
	l.Post("/api/orders", J{"accountId": "ani", "service": "wa", "country": 6, "reference": "completed"}).Want(200).Has(J{"code": "0042"})
	l.As(names["till"]).Post("/api/as400/deduct-cp", J{"memberId": member, "cp": 1.5, "ref": "kept", "invoiceNo": "kept"}).Want(200).Has(J{"balance": 127})
	l.As(names["till"]).Post("/api/as400/deduct-cp", J{"memberId": member, "cp": 1.5, "ref": "voided", "invoiceNo": "voided"}).WantError(409, "VOIDED")
	l.Post("/api/scopes", J{"provider": "push", "merchantId": "1", "staticQris": feedsim.Sticker("push", "1", "WARUNG", "SOLO")}).WantError(409, "SCOPE_EXISTS")
}

// finish completes the work that the release left open.
func finish(l *sandboxtest.Lunas, names map[string]string) {
	l.Get("/api/orders/" + names["waiting"]).Has(J{"status": "waiting"})
	l.Fault("numbers", "drop-reply") // finding this purchase must not take an old order's number
	l.Post("/api/orders", J{"accountId": "ani", "service": "wa", "country": 6, "reference": "silent"}).Want(201)
	l.Fault("numbers", "none")
	l.Tick() // the pushed row is still on its way
	l.Advance(time.Minute)
	l.RunSchedule()
	l.Post("/api/logins/gopay/verify", J{"loginId": names["login"], "otp": "1234"}).Has(J{"provider": "gopay"})
	l.Post("/api/logins/gopay", J{"phone": "081200001111"})
	l.Post("/api/scopes/"+names["push"]+"/transactions", J{"transactions": []J{{"id": "twice", "amount": 5001, "time": sandboxtest.Friday}}}).Want(202)
	for _, name := range []string{"polled", "topping"} {
		l.Post("/sandbox/pay", J{"paymentId": names[name]}).Want(200)
	}
	l.Post("/sandbox/sms", J{"phone": names["waiting phone"], "code": "7"}).Want(200)
	for range 5 {
		l.Advance(7 * time.Minute)
		l.Tick()
	}
	l.Get("/api/orders/" + names["waiting"]).Has(J{"status": "completed", "code": "7"})
	l.Get("/api/holds/" + names["hold"]).Has(J{"status": "released"})
	l.Advance(30 * time.Minute) // to the hour at which the release planned its next comparison
	l.RunSchedule()

	for _, name := range []string{"polled", "pushed"} {
		l.Get("/api/payments/" + names[name]).Has(J{"status": "PAID"})
	}
	l.Get("/api/transactions?outcome=duplicate").Has(J{"items.#": 1, "items.0.paymentId": names["paid"]})
	l.Get("/api/as400/deduction?ref=unknown").Has(J{"status": "deducted"})
	l.Get("/api/as400/reconciliation").Has(J{"discrepancies.#": 1, "discrepancies.0.ref": "lost"})
	l.Get("/api/accounts/ani").Has(J{"held": 0, "balance": 121_000 - 2*l.Get("/api/orders/"+names["waiting"]).Int("price")})
	l.Advance(48 * time.Hour)
	l.Get("/api/catalog").Want(200)
	if verdict := l.Get("/api/wallet/verification").Want(200); strings.Contains(string(verdict.Body), "ani") {
		l.T.Errorf("the wallet does not add up: %s", verdict.Body)
	}
}
