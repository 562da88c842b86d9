package poller_test

import (
	"bytes"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/platform/queue"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func readAt(s shoptest.Shop) time.Time {
	s.Drain()
	st, err := s.App.Payments.Scopes.Load(s.T.Context(), s.ID)
	if err != nil {
		s.T.Fatal(err)
	}
	return st.Poll.ReadAt
}

func TestABuyerWhoComesBackIsToldWithoutWaitingForThePoll(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		p := s.Charge(5000)
		s.Advance(time.Second)
		p.Pay()
		s.Get("/pay/" + p.ID + "/status").Has(J{"status": "PENDING"})
		s.Post("/pay/"+p.ID+"/refresh", nil).Want(200).Has(J{"status": "PAID"})
		s.Post("/pay/pay_unknown/refresh", nil).Want(404)
	})
}

func TestBuyersPromptOneReadASecondAndNoneOfAFailingFeed(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	s.Charge(5000)
	prompt := func() bool {
		coming, err := s.App.Payments.Scopes.PromptRead(t.Context(), s.ID)
		if err != nil {
			t.Fatal(err)
		}
		return coming
	}
	reads := []time.Time{readAt(s)}
	for range 20 {
		prompt()
		s.Advance(250 * time.Millisecond)
		if at, last := readAt(s), reads[len(reads)-1]; at.Sub(last) >= time.Second {
			reads = append(reads, at)
		} else if !at.Equal(last) {
			t.Fatalf("the feed was read again after %s", at.Sub(last))
		}
	}
	if len(reads) != 1+5 {
		t.Errorf("five seconds of prompts gave the reads %v", reads)
	}

	s.Fault("feed", "down")
	s.After(3 * time.Second)
	if prompt() {
		t.Error("a failing feed was prompted")
	}
}

func TestOfAFloodOfRefreshesOfOnePaymentOneAsksForARead(t *testing.T) {
	t.Parallel()
	l, tamper := shoptest.Tampered(t)
	s := shoptest.Open(l, "gopay")
	flooded, other := s.Charge(5000), s.Charge(6000)
	s.Drain()
	var prompts atomic.Int64
	tamper.OnSend(func(_ queue.Name, messages []queue.Message) []queue.Message {
		for _, m := range messages {
			if bytes.Contains(m.Body, []byte(`"prompted":true`)) {
				prompts.Add(1)
			}
		}
		return messages
	})
	refresh := func(id string) sandboxtest.Response { return s.As("").Post("/pay/"+id+"/refresh", nil) }
	wantPrompts := func(want int64) {
		t.Helper()
		if got := prompts.Load(); got != want {
			t.Errorf("%d reads were asked for, want %d", got, want)
		}
	}

	for _, reply := range sandboxtest.AtOnce(20, func(int) sandboxtest.Response { return refresh(flooded.ID) }) {
		reply.Want(200).Has(J{"status": "PENDING"})
	}
	wantPrompts(1)
	refresh(other.ID).Want(200)
	wantPrompts(2)
	s.Advance(2 * time.Second)
	refresh(flooded.ID).Want(200)
	wantPrompts(3)
}

func TestABuyerWhoComesBackTooSoonDoesNotPutOffThePoll(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	p := s.Charge(5000)
	polled := readAt(s)
	s.Advance(2 * time.Second)
	s.Post("/pay/"+p.ID+"/refresh", nil).Has(J{"status": "PENDING"})
	if after := readAt(s).Sub(polled); after != 2*time.Second {
		t.Fatalf("the buyer's read came %s after the poll", after)
	}
	p.Pay()
	s.Advance(time.Second)
	s.Drain()
	s.Get("/pay/" + p.ID + "/status").Has(J{"status": "PAID"})
}
