package feeds_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/feeds/gopay"
	"lunas/shared/feeds/shopee"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	"lunas/shared/platform/table/bolt"
	"lunas/shared/platform/upstream"
	"lunas/shared/poller"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sim"
	"lunas/shared/scopes"
)

const (
	account, store      = "4100200", "5100300"
	token, refreshToken = "B:the-access-token", "the-refresh-token"
)

var noon = time.Date(2026, 3, 2, 5, 0, 0, 0, time.UTC)

// client is a provider's real client, talking to a server of the test's own.
type client struct {
	poller.Provider
	query poller.FeedQuery
}

func connect(t *testing.T, provider string, handler http.Handler) *client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c := &client{query: poller.FeedQuery{
		Identity:    scopes.Identity{Provider: provider, AccountID: account, MerchantID: store},
		Credentials: scopes.Credentials{Token: token, RefreshToken: refreshToken},
		From:        noon.Add(-time.Hour), To: noon,
	}}
	if web := upstream.NewClient(time.Minute); provider == "gopay" {
		c.Provider = gopay.Provider(gopay.Config{FeedURL: server.URL, AccountURL: server.URL + "/"}, web, secret.Placeholder())
	} else {
		c.Provider = shopee.Provider(shopee.Config{FeedURL: server.URL + "/"}, web, clock.System)
	}
	return c
}

// answering connects to a provider that always gives one reply.
func answering(t *testing.T, provider string, status int, body string) *client {
	return connect(t, provider, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
}

// listing connects to a provider whose one page holds these rows.
func listing(t *testing.T, provider, rows string) *client {
	if provider == "gopay" {
		return answering(t, provider, http.StatusOK, `{"transactions":[`+rows+`]}`)
	}
	return answering(t, provider, http.StatusOK, `{"code":0,"data":{"next_position":"","list":[`+rows+`]}}`)
}

func (c *client) read(t *testing.T) (poller.FeedPage, error) {
	return c.Feed.Read(t.Context(), c.query)
}

// readAll follows the pages to the last, and calls betweenPages if it is set.
func (c *client) readAll(t *testing.T, betweenPages func()) (rows []transaction.Row) {
	t.Helper()
	query := c.query
	for range 1000 {
		page, err := c.Feed.Read(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		if rows, query.Cursor = append(rows, page.Rows...), page.Next; page.Next == "" {
			return rows
		}
		if betweenPages != nil {
			betweenPages()
		}
	}
	t.Fatal("the pages never end")
	return nil
}

// world is a client and its simulated provider.
type world struct {
	*client
	providers *feedsim.Providers
	faults    *sim.Faults
	now       time.Time
}

func simulate(t *testing.T, provider string) *world {
	db, err := bbolt.Open(filepath.Join(t.TempDir(), "books"), 0o600, &bbolt.Options{NoSync: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	engine, err := bolt.New(db)
	if err != nil {
		t.Fatal(err)
	}
	w, books := &world{now: noon}, table.New(engine)
	if w.faults, err = sim.OpenFaults(t.Context(), books, "feed"); err != nil {
		t.Fatal(err)
	}
	w.providers = feedsim.New(books, func() time.Time { return w.now }, w.faults)
	w.client = connect(t, provider, map[string]http.Handler{"gopay": w.providers.GoPay(), "shopee": w.providers.Shopee()}[provider])
	return w
}

func onBoth(t *testing.T, test func(*testing.T, *world)) {
	for _, provider := range []string{"gopay", "shopee"} {
		t.Run(provider, func(t *testing.T) { test(t, simulate(t, provider)) })
	}
}

// sell lists a sale, at the store being read unless it names another.
func (w *world) sell(t *testing.T, sale feedsim.Sale) []string {
	t.Helper()
	sale.Provider = w.Name
	if sale.MerchantID == "" {
		sale.AccountID, sale.MerchantID = w.query.Identity.AccountID, w.query.Identity.MerchantID
	}
	ids, err := w.providers.Add(t.Context(), sale)
	if err != nil {
		t.Fatal(err)
	}
	return ids
}

func idsOf(rows []transaction.Row) (ids []string) {
	for _, row := range rows {
		ids = append(ids, row.ProviderID)
	}
	return ids
}
