package feeds_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/poller"
	"lunas/shared/qris"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sim"
)

func TestASaleIsReadAsItWasMade(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		if rows := w.readAll(t, nil); len(rows) != 0 {
			t.Fatalf("a new store has %v", rows)
		}
		ids := w.sell(t, feedsim.Sale{Amount: 1_250_017, Status: "success", Currency: "USD"})
		rows := w.readAll(t, nil)
		if len(rows) != 1 || rows[0].ProviderID != ids[0] || rows[0].Amount != 1_250_017 || rows[0].Fractional ||
			rows[0].Time != noon || rows[0].Currency != "USD" || rows[0].State != transaction.RowReceived {
			t.Errorf("got %+v", rows)
		}
	})
}

func TestAStatusFailsOpenAndAnUpdateKeepsItsRow(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sell(t, feedsim.Sale{ID: "tx-1", Amount: 1, Time: noon.Add(-time.Minute)})
		for status, want := range map[string]transaction.RowState{
			"success": transaction.RowReceived, "": transaction.RowReceived, "NEWLY_INVENTED": transaction.RowReceived,
			"pending": transaction.RowPending, "failed": transaction.RowFailed, "refunded": transaction.RowRefunded,
		} {
			w.sell(t, feedsim.Sale{ID: "tx-1", Amount: 1, Status: status})
			rows := w.readAll(t, nil)
			if len(rows) != 1 || rows[0].State != want || (rows[0].Status == "") != (status == "") || rows[0].Time != noon.Add(-time.Minute) {
				t.Errorf("%q: got %+v", status, rows)
			}
		}
	})
}

func TestARowWithAnUnreadableTimeOrANegativeAmountIsKept(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sell(t, feedsim.Sale{Amount: -250_000, Status: "success", RawTime: new("kemarin")})
		if rows := w.readAll(t, nil); len(rows) != 1 || !rows[0].Time.IsZero() || rows[0].Amount != 250_000 || rows[0].State != transaction.RowRefunded {
			t.Errorf("got %+v", rows)
		}
	})
}

func TestTheWindowIncludesItsEndsAndNothingFarOutside(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.query.From, w.query.To = noon.Add(-time.Minute+500*time.Millisecond), noon.Add(-time.Second)
		w.sell(t, feedsim.Sale{ID: "early", Time: w.query.From.Add(-2 * time.Second)})
		w.sell(t, feedsim.Sale{ID: "first", Time: w.query.From})
		w.sell(t, feedsim.Sale{ID: "last", Time: w.query.To})
		w.sell(t, feedsim.Sale{ID: "late", Time: w.query.To.Add(2 * time.Second)})
		if got := idsOf(w.readAll(t, nil)); !slices.Equal(got, []string{"last", "first"}) {
			t.Errorf("got %v", got)
		}
	})
}

func TestARowThatAppearsLateIsThenListed(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sell(t, feedsim.Sale{VisibleAt: noon.Add(time.Minute)})
		before := len(w.readAll(t, nil))
		w.now = noon.Add(time.Minute)
		if after := len(w.readAll(t, nil)); before != 0 || after != 1 {
			t.Errorf("got %d rows, then %d", before, after)
		}
	})
}

func TestNewerRowsBuryNoneEvenAsMoreArrive(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		want := w.sell(t, feedsim.Sale{Time: noon.Add(-time.Minute)})
		want = append(want, w.sell(t, feedsim.Sale{Time: noon.Add(-time.Second), Count: 1200})...)
		if got, calls := w.readAll(t, nil), w.faults.Calls(); len(got) != len(want) || calls != map[string]int64{"gopay": 13, "shopee": 121}[w.Name] {
			t.Errorf("got %d rows in %d calls", len(got), calls)
		}
		got := idsOf(w.readAll(t, func() { w.sell(t, feedsim.Sale{Count: 3}) }))
		for _, id := range want {
			if !slices.Contains(got, id) {
				t.Fatalf("row %s was skipped", id)
			}
		}
	})
}

func TestGoPaySkipsNoRowWhenOthersLeaveTheList(t *testing.T) {
	w := simulate(t, "gopay")
	want := w.sell(t, feedsim.Sale{Time: noon.Add(-time.Minute), Count: 150})
	leaving := w.sell(t, feedsim.Sale{Count: 60})
	got := idsOf(w.readAll(t, func() {
		for _, id := range leaving {
			w.sell(t, feedsim.Sale{ID: id, Time: noon.Add(time.Hour)})
		}
	}))
	for _, id := range want {
		if !slices.Contains(got, id) {
			t.Fatalf("row %s was skipped", id)
		}
	}
}

func TestPagesOfOtherStoresRowsAreReadThrough(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.query.Identity.MerchantID = "toko 007"
		want := w.sell(t, feedsim.Sale{Time: noon.Add(-time.Minute)})
		w.sell(t, feedsim.Sale{AccountID: account, MerchantID: store, Count: 25})
		if got := idsOf(w.readAll(t, nil)); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestAFaultIsAnErrorAndOnlyARejectedTokenSignsOut(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for _, fault := range []sim.Fault{sim.Down, sim.Garbage, sim.DropReply, sim.Unauthorized} {
			if err := w.faults.Set(t.Context(), fault, 0); err != nil {
				t.Fatal(err)
			}
			check := func(err error) {
				if err == nil || errors.Is(err, poller.ErrSignedOut) != (fault == sim.Unauthorized) {
					t.Errorf("%s: got %v", fault, err)
				}
			}
			_, err := w.read(t)
			check(err)
			if refresher, ok := w.Feed.(poller.Refresher); ok {
				_, err = refresher.Refresh(t.Context(), w.query.Credentials)
				check(err)
			}
		}
	})
}

func TestGoPayRenewsADeadTokenUntilItsRefreshTokenDiesToo(t *testing.T) {
	w := simulate(t, "gopay")
	if err := w.providers.RevokeToken(t.Context(), token); err != nil {
		t.Fatal(err)
	}
	if _, err := w.read(t); !errors.Is(err, poller.ErrSignedOut) {
		t.Fatalf("got %v with a revoked token", err)
	}
	refresher := w.Feed.(poller.Refresher)
	renewed, err := refresher.Refresh(t.Context(), w.query.Credentials)
	if err != nil || renewed.RefreshToken == refreshToken {
		t.Fatalf("got %+v, %v", renewed, err)
	}
	w.query.Credentials = renewed
	if _, err := w.read(t); err != nil {
		t.Fatal(err)
	}
	if err := w.providers.RevokeToken(t.Context(), renewed.RefreshToken); err != nil {
		t.Fatal(err)
	}
	if _, err := refresher.Refresh(t.Context(), renewed); !errors.Is(err, poller.ErrSignedOut) || w.providers.Refreshes() != 1 {
		t.Errorf("got %v after %d refreshes", err, w.providers.Refreshes())
	}
}

func TestAProvidersStickerNamesItAsTheOneAcquirer(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		code, err := qris.ParseStatic(feedsim.Sticker(w.Name, store, "Toko Uji", "Kota Uji"))
		if err != nil || len(code.Accounts) != 1 || code.Accounts[0].Acquirer() != w.Acquirer {
			t.Errorf("got %+v, %v", code, err)
		}
	})
}
