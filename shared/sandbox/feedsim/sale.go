package feedsim

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
)

// The limits of one sale.
const (
	MaxCount  = 100_000
	MaxAmount = 1_000_000_000_000_000
)

// Sale is money that a provider is to list.
type Sale struct {
	Provider, AccountID, MerchantID string
	// ID names the one row to add or update. Without it, each row gets a new id.
	ID     string
	Amount int64 // rupiah
	// Time is kept to the second, as the providers do. Zero means now, or the time that the row already has.
	Time      time.Time
	VisibleAt time.Time
	// Status is success, pending, failed or refunded. GoPay lists anything else word for word,
	// and ShopeePay as a number that it never used. The empty string is listed as none.
	Status    string
	RawTime   *string // listed in place of the time
	RawAmount *string // listed in place of the amount
	Currency  string
	// Fee is in hundredths of a rupiah, and Refunded is how many rupiah have gone back so far. Only GoPay lists them.
	Fee      *int64
	Refunded int64
	// TransactionType is ShopeePay's. Zero means 1, a buyer's payment.
	TransactionType int
	Count           int // zero means one
}

// row is a sale of one transaction, with its id and time filled in.
type row struct {
	table.Stored
	Sale
	Arrival string // orders the rows of one second
}

func (r *row) Place() table.Place {
	return table.Place{
		Key:    table.Key{PK: "feedsim#row#" + ids.Derived(r.Provider, r.AccountID, r.MerchantID), SK: r.ID},
		IndexA: table.Key{PK: listOf(r.Provider, r.MerchantID), SK: r.position()},
	}
}

func (r *row) position() string { return table.TimeKey(r.Time) + "#" + r.Arrival }

// listOf names the list that a request reads. ShopeePay's names no store, so all its rows share one.
func listOf(provider, merchantID string) string {
	if provider == shopee {
		return "feedsim#shopee"
	}
	return "feedsim#gopay#" + ids.Derived(merchantID)
}

// newestFirst is the part of a list timed from one moment to another, both included.
func newestFirst(list string, from, to time.Time, limit int) table.Range {
	return table.Range{
		Index: table.IndexA, PK: list, From: table.TimeKey(from), To: table.TimeKeyEnd(to), Descending: true, Limit: limit,
	}
}

// Listed returns the row that a store has under an id, if it has one.
func (p *Providers) Listed(ctx context.Context, store Store, id string) (sale Sale, found bool, err error) {
	known := row{Sale: Sale{Provider: store.Provider, AccountID: store.AccountID, MerchantID: store.MerchantID, ID: id}}
	err = p.books.Load(ctx, &known)
	return known.Sale, known.Exists(), err
}

// Add lists the sale's rows, and returns their ids.
func (p *Providers) Add(ctx context.Context, sale Sale) ([]string, error) {
	if err := sale.check(); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.paging, listOf(sale.Provider, sale.MerchantID))

	known := row{Sale: sale}
	if err := p.books.Load(ctx, &known); err != nil {
		return nil, err
	}
	if sale.Time.IsZero() {
		sale.Time = known.Time
	}
	if sale.Time.IsZero() {
		sale.Time = p.now()
	}
	sale.Time = sale.Time.Truncate(time.Second)

	rowIDs, arrival := sale.rowIDs(), ids.Timed(p.now())
	writes := make([]table.Write, len(rowIDs))
	for i, id := range rowIDs {
		added := &row{Sale: sale, Arrival: arrival + table.NumberKey(int64(i))}
		added.ID, added.Count = id, 1
		if known.Exists() {
			added.Arrival = known.Arrival
		}
		writes[i] = table.Put(added).Regardless()
	}
	for batch := range slices.Chunk(writes, table.MaxCommitItems) {
		if err := p.books.Commit(ctx, batch...); err != nil {
			return nil, err
		}
	}
	return rowIDs, nil
}

func (s Sale) check() error {
	switch {
	case s.Provider != gopay && s.Provider != shopee:
		return fmt.Errorf("provider %q has no simulated feed", s.Provider)
	case s.Count < 0 || s.Count > MaxCount:
		return fmt.Errorf("a sale has at most %d rows, not %d", MaxCount, s.Count)
	case s.Amount < -MaxAmount || s.Amount > MaxAmount:
		return fmt.Errorf("an amount is at most %d rupiah, not %d", MaxAmount, s.Amount)
	}
	return nil
}

// rowIDs makes ids of the provider's kind: UUIDs, or 18 digits, which are too many for a float.
func (s Sale) rowIDs() []string {
	if s.ID != "" {
		return []string{s.ID}
	}
	made, first := make([]string, max(s.Count, 1)), 1e17+rand.Int64N(8e17)
	for i := range made {
		if s.Provider == gopay {
			made[i] = uuid.Must(uuid.NewV7()).String()
		} else {
			made[i] = strconv.FormatInt(first+int64(i), 10)
		}
	}
	return made
}

// spell returns the provider's word for the row's status.
func spell[T any](status string, known map[string]T, neverUsed T) (spelling T) {
	if spelling, ok := known[status]; ok || status == "" {
		return spelling
	}
	return neverUsed
}
