package wallet_test

import (
	"testing"
	"time"

	"lunas/shared/platform/queue"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/wallet"
)

func TestAHoldSettlesOnce(t *testing.T) {
	type act struct {
		verb string
		body any
	}
	var (
		whole, part = act{"/capture", nil}, act{"/capture", JSON{"amount": 400}}
		release     = act{"/release", nil}
	)
	tests := []struct {
		name              string
		first             act
		repeats, refused  []act
		status            string
		captured, balance int64
		entries           []string
	}{
		{"captured whole", whole, []act{whole, {"/capture", JSON{}}, {"/capture", JSON{"amount": 600}}}, []act{part, release}, "captured", 600, 400, []string{"capture 600"}},
		{"captured in part", part, []act{part}, []act{whole, release}, "captured", 400, 600, []string{"capture 400", "release 200"}},
		{"released", release, []act{release, {"/release", JSON{}}}, []act{whole, part}, "released", 0, 1000, []string{"release 600"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := start(t)
			s.open("sari", 1000)
			hold := s.held("sari", 600, "cart")
			s.wantMoney("sari", 1000, 600)

			want := JSON{"status": tt.status, "amount": 600, "capturedAmount": tt.captured}
			for _, a := range append([]act{tt.first}, tt.repeats...) {
				s.Post(hold+a.verb, a.body).Want(200).Has(want)
			}
			for _, a := range tt.refused {
				s.Post(hold+a.verb, a.body).WantError(409, "ALREADY_SETTLED")
			}
			s.hold("sari", 600, "cart").Want(200).Has(want)
			s.Advance(8 * 24 * time.Hour)
			s.Tick()
			s.Get(hold).Want(200).Has(want)
			s.wantMoney("sari", tt.balance, 0)
			s.wantLedger("sari", append([]string{"adjustment 1000", "hold 600"}, tt.entries...)...)
		})
	}
}

func TestACaptureTakesSomethingAndNoMoreThanIsHeld(t *testing.T) {
	s := start(t)
	s.open("sari", 1000)
	hold := s.held("sari", 600, "cart")
	for _, amount := range []int64{0, -1, 601} {
		s.Post(hold+"/capture", JSON{"amount": amount}).WantError(422, "INVALID")
	}
	s.Post(hold+"/capture", JSON{"amout": 1}).WantError(422, "INVALID")
	s.wantMoney("sari", 1000, 600)
}

func TestAHoldsReferenceIsUniqueInItsAccountAndKind(t *testing.T) {
	s := start(t)
	s.open("sari", 1000)
	s.open("budi", 1000)
	s.hold("sari", 1001, "opening").WantError(409, "INSUFFICIENT")
	first := s.hold("sari", 1000, "opening").Want(201)

	s.hold("sari", 1000, "opening").Want(200).Has(JSON{"id": first.Text("id")})
	s.hold("sari", 999, "opening").WantError(422, "REFERENCE_REUSED")
	s.Post("/api/holds", JSON{"accountId": "sari", "amount": 1000, "reference": "opening", "expiresInSeconds": 60}).WantError(422, "REFERENCE_REUSED")
	s.hold("budi", 1000, "opening").Want(201)
	s.hold("nobody", 1, "opening").WantError(404, "NOT_FOUND")
}

func TestAHoldIsReleasedAfterSevenDays(t *testing.T) {
	s := start(t)
	s.open("sari", 1000)
	s.held("sari", 600, "cart")

	s.Advance(7*24*time.Hour - time.Second)
	s.RunSchedule()
	s.wantMoney("sari", 1000, 600)
	s.Advance(time.Second)
	s.RunSchedule()
	s.wantMoney("sari", 1000, 0)
	s.wantLedger("sari", "adjustment 1000", "hold 600", "release 600")
}

func TestAShortHoldIsReleasedWithoutWaitingForTheSchedule(t *testing.T) {
	s := start(t)
	s.open("sari", 1000)
	s.Post("/api/holds", JSON{"accountId": "sari", "amount": 600, "reference": "cart", "expiresInSeconds": 5}).Want(201)
	s.Advance(5 * time.Second)
	s.wantMoney("sari", 1000, 0)
}

func TestAnOverdueHoldIsReleasedByWhoeverMeetsItBeforeItsJob(t *testing.T) {
	request := JSON{"accountId": "sari", "amount": 600, "reference": "cart", "expiresInSeconds": 60}
	released := JSON{"status": "released", "capturedAmount": 0}
	for name, meet := range map[string]func(s shop, hold string){
		"capture": func(s shop, hold string) { s.Post(hold+"/capture", nil).WantError(409, "ALREADY_SETTLED") },
		"release": func(s shop, hold string) { s.Post(hold+"/release", nil).Want(200).Has(released) },
		"read":    func(s shop, hold string) { s.Get(hold).Want(200).Has(released) },
		"repeat":  func(s shop, _ string) { s.Post("/api/holds", request).Want(200).Has(released) },
	} {
		t.Run(name, func(t *testing.T) {
			var tamper sandboxtest.Tamper
			s := startWith(t, sandboxtest.Options{Storage: tamper.Wrap})
			s.open("sari", 1000)
			tamper.OnSend(func(queue.Name, []queue.Message) []queue.Message { return nil })
			hold := "/api/holds/" + s.Post("/api/holds", request).Want(201).Text("id")
			s.Advance(time.Minute)
			s.wantMoney("sari", 1000, 600)

			meet(s, hold)
			s.wantMoney("sari", 1000, 0)
			tamper.OnSend(nil)
			s.RunSchedule()
			s.wantLedger("sari", "adjustment 1000", "hold 600", "release 600")
		})
	}
}

func TestAnOrdersHoldNeverExpiresAndIsOutOfTheRoutesReach(t *testing.T) {
	s := start(t)
	s.open("sari", 1000)
	account := wallet.AccountOf("sari")
	s.load(&account)
	// Not even an id that is shaped like a hold's leads to it.
	hold := account.ManagedHold("hld_" + account.Key + "_order")
	writes, err := account.Hold(&hold, 600, "cart", s.Now())
	s.must(err)
	s.commit(writes...)

	s.Get("/api/holds/"+hold.ID).WantError(404, "NOT_FOUND")
	s.Post("/api/holds/"+hold.ID+"/capture", nil).WantError(404, "NOT_FOUND")
	s.Post("/api/holds/"+hold.ID+"/release", nil).WantError(404, "NOT_FOUND")
	s.Post(s.held("sari", 400, "cart")+"/release", nil).Want(200)
	s.Advance(400 * 24 * time.Hour)
	s.RunSchedule()
	s.wantMoney("sari", 1000, 600)
	s.wantVerified()
}

func TestAHoldACaptureAndAReleaseEachTakeTwoTableCalls(t *testing.T) {
	s := start(t)
	s.open("sari", 1000)
	captured, released := s.held("sari", 100, "a"), s.held("sari", 100, "b")
	for name, act := range map[string]func(){
		"hold":    func() { s.hold("sari", 100, "c").Want(201) },
		"refusal": func() { s.hold("sari", 5000, "d").Want(409) },
		"capture": func() { s.Post(captured+"/capture", JSON{"amount": 50}).Want(200) },
		"release": func() { s.Post(released+"/release", nil).Want(200) },
	} {
		if calls := s.CallsDuring(act); calls.Table != 2 || calls.Queue != 0 {
			t.Errorf("a %s made %+v", name, calls)
		}
	}
}
