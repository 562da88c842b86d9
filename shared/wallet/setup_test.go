package wallet_test

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"testing"

	"lunas/shared/platform/awstest"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/wallet"
)

type (
	JSON     = sandboxtest.JSON
	Response = sandboxtest.Response
)

// shop is a Lunas, with the wallet's requests spelled briefly.
type shop struct{ *sandboxtest.Lunas }

func start(t testing.TB) shop { return startWith(t, sandboxtest.Options{}) }

func startWith(t testing.TB, options sandboxtest.Options) shop {
	return shop{sandboxtest.Start(t, options)}
}

func startOnAWS(t testing.TB) shop {
	return startWith(t, sandboxtest.Options{AWSEndpoint: awstest.Endpoint(t), AWSName: awstest.Name(t)})
}

func path(accountID string) string { return "/api/accounts/" + url.PathEscape(accountID) }

// open makes an account, whose first entry is an adjustment unless the balance is 0.
func (s shop) open(id string, balance int64) {
	s.T.Helper()
	s.Post("/api/accounts", JSON{"id": id}).Want(201)
	if balance != 0 {
		s.adjust(id, balance, "opening").Want(201)
	}
}

func (s shop) adjust(id string, amount int64, reference string) Response {
	return s.Post(path(id)+"/adjustments", JSON{"amount": amount, "reference": reference, "reason": "for the test"})
}

func (s shop) hold(id string, amount int64, reference string) Response {
	return s.Post("/api/holds", JSON{"accountId": id, "amount": amount, "reference": reference})
}

// held places a hold and returns its path.
func (s shop) held(id string, amount int64, reference string) string {
	s.T.Helper()
	return "/api/holds/" + s.hold(id, amount, reference).Want(201).Text("id")
}

func (s shop) topUp(id string, amount int64, reference string) Response {
	return s.Post("/api/topups", JSON{"accountId": id, "amount": amount, "reference": reference})
}

func (s shop) pay(topUp Response) {
	s.T.Helper()
	s.Post("/sandbox/pay", JSON{"paymentId": topUp.Text("id")}).Want(200)
	s.Tick()
}

func (s shop) customer(id string) sandboxtest.Client {
	s.T.Helper()
	return s.As(s.Post(path(id)+"/token", nil).Want(200).Text("token"))
}

func (s shop) wantMoney(id string, balance, held int64) {
	s.T.Helper()
	s.Get(path(id)).Want(200).Has(JSON{"balance": balance, "held": held, "available": balance - held})
}

// wantLedger compares the entries, oldest first, each as its type and amount.
func (s shop) wantLedger(id string, want ...string) {
	s.T.Helper()
	var got []string
	for _, entry := range s.ledger(id) {
		got = append(got, fmt.Sprint(entry.Type, " ", entry.Amount))
	}
	if !slices.Equal(got, want) {
		s.T.Fatalf("the ledger is %q, want %q", got, want)
	}
}

// ledger returns every entry, oldest first.
func (s shop) ledger(id string) (entries []wallet.EntryView) {
	s.T.Helper()
	for cursor := new(""); cursor != nil; {
		var page struct {
			Items      []wallet.EntryView
			NextCursor *string
		}
		s.Get(path(id) + "/ledger?limit=200&cursor=" + *cursor).Want(200).Into(&page)
		entries, cursor = append(entries, page.Items...), page.NextCursor
	}
	slices.Reverse(entries)
	return entries
}

// verify follows the verification to its end.
func (s shop) verify() (all wallet.WalletFindings, pages int) {
	s.T.Helper()
	for cursor := new(""); cursor != nil; pages++ {
		var page wallet.WalletVerification
		s.Get(wallet.VerificationPath + "?cursor=" + *cursor).Want(200).Into(&page)
		all.Accounts, all.Entries = all.Accounts+page.Accounts, all.Entries+page.Entries
		all.Differences, cursor = append(all.Differences, page.Differences...), page.NextCursor
	}
	return all, pages
}

func (s shop) wantVerified() {
	s.T.Helper()
	if found, _ := s.verify(); found.Accounts == 0 || len(found.Differences) > 0 {
		s.T.Fatalf("verification found %+v", found)
	}
}

func (s shop) load(records ...table.Record) {
	s.T.Helper()
	s.must(s.App.Table.Load(s.T.Context(), records...))
}

func (s shop) commit(writes ...table.Write) {
	s.T.Helper()
	s.must(s.App.Table.Commit(s.T.Context(), writes...))
}

func (s shop) must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

// age gives an account that many more holds, placed and released, in few commits.
func (s shop) age(id string, holds int) {
	s.T.Helper()
	account := wallet.AccountOf(id)
	s.load(&account)
	var batch []table.Write
	for i := range holds {
		hold := account.ManagedHold(fmt.Sprintf("old-%09d", account.Seq))
		placed, err := account.Hold(&hold, 1, hold.ID, s.Now())
		s.must(err)
		released, err := account.Release(&hold, s.Now())
		s.must(err)
		if batch = append(batch, table.Put(&hold), placed[2], released[2]); len(batch) == 99 || i == holds-1 {
			s.commit(append(batch, table.Put(&account))...)
			batch = nil
		}
	}
}

func wantStatuses(t testing.TB, replies []Response, want map[int]int) {
	t.Helper()
	got := map[int]int{}
	for _, reply := range replies {
		got[reply.Status]++
	}
	if !maps.Equal(got, want) {
		t.Fatalf("got the statuses %v, want %v", got, want)
	}
}
