package orders

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"lunas/shared/orders/catalog"
	"lunas/shared/orders/provider"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/wallet"
)

// OrderRequest rents a number.
type OrderRequest struct {
	AccountID string        `json:"accountId" minLength:"1" maxLength:"128" doc:"The wallet account's id."`
	Service   string        `json:"service" minLength:"1" maxLength:"16" doc:"As the catalog gives it." example:"wa"`
	Country   CountryNumber `json:"country" doc:"As the catalog gives it: 6 is Indonesia."`
	Reference string        `json:"reference" minLength:"1" maxLength:"128" doc:"Unique among the account's orders."`
	MaxPrice  int64         `json:"maxPrice,omitempty" minimum:"1" doc:"The price that the customer was shown. A higher one is rejected with PRICE_CHANGED."`
}

// CountryNumber is also taken in quotes, as a form's field gives it.
type CountryNumber int

// Schema leaves the checking to UnmarshalJSON, whose message is the clearer.
func (CountryNumber) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Extensions: map[string]any{"type": []string{huma.TypeInteger, huma.TypeString}}}
}

// UnmarshalJSON takes a whole number, in quotes or not.
func (c *CountryNumber) UnmarshalJSON(value []byte) error {
	number, err := strconv.ParseUint(strings.Trim(string(value), `"`), 10, 31)
	if err != nil {
		return errors.New("country: expected the number that the catalog gives, such as 6 for Indonesia")
	}
	*c = CountryNumber(number)
	return nil
}

// Create holds the price and rents a number, or returns the order that the reference already made.
// A purchase that the provider refuses is no error: it is an order that has failed.
func (s *Service) Create(ctx context.Context, by actor.Actor, request OrderRequest) (_ OrderView, repeat bool, _ error) {
	o, repeat, err := s.findOrPlace(ctx, by, request)
	if err != nil {
		return OrderView{}, false, err
	}
	if o.Service != request.Service || o.Country != int(request.Country) || o.MaxPrice != request.MaxPrice {
		return OrderView{}, false, reject.Reused(request.Reference)
	}
	// A caller who leaves must not cut the purchase off from its answer.
	if err := s.purchase(context.WithoutCancel(ctx), &o); err != nil {
		slog.WarnContext(ctx, "an order waits for its job", "order", o.ID, "error", err)
	}
	return s.view(by, o), repeat, nil
}

func (s *Service) findOrPlace(ctx context.Context, by actor.Actor, request OrderRequest) (o order, repeat bool, err error) {
	o.ID = orderID(request.AccountID, request.Reference)
	account := wallet.AccountOf(request.AccountID)
	if err := s.Table.Load(ctx, &o, &account); err != nil {
		return o, false, err
	}
	if err := account.VisibleTo(by); err != nil {
		return o, false, err
	}
	// A repeat is answered whatever has become of the catalog, the price and the limits.
	if o.Exists() {
		return o, true, nil
	}
	// An account with no money can buy nothing, so it counts as a reader.
	item, err := catalog.Catalog{Provider: s.provider, ForPurchase: account.Available() > 0}.Find(ctx, request.Service, int(request.Country))
	if err != nil {
		return o, false, err
	}
	err = s.wallet.Change(ctx, account.Key, func() (err error) {
		o, repeat, err = s.place(ctx, by, request, item)
		return err
	})
	return o, repeat, err
}

// place commits a new order with its hold (W2), or finds the one that a twin request made.
func (s *Service) place(ctx context.Context, by actor.Actor, request OrderRequest, item catalog.Offer) (o order, repeat bool, err error) {
	var (
		account  = wallet.AccountOf(request.AccountID)
		counts   = counters{AccountKey: account.Key}
		settings = defaultSettings()
		covering = provider.StopsOn(item.Service, item.Country)
	)
	o.ID = orderID(request.AccountID, request.Reference)
	if err := s.Table.Load(ctx, &o, &account, &counts, &settings, &covering.All, &covering.Offer); err != nil || o.Exists() {
		return o, true, err
	}
	now := s.Now()
	o = order{
		ID: o.ID, AccountID: account.ID, Reference: request.Reference, Service: item.Service, Country: item.Country, MaxPrice: request.MaxPrice,
		Quote: quoteOf(item, settings.Terms), CreatedAt: now, State: created, DueAt: now.Add(provider.AskEvery),
	}
	writes, err := o.admit(by, &account, &counts, &covering, settings.Terms, now)
	if err != nil {
		return o, false, s.Table.Confirm(ctx, err, &o)
	}
	writes = append(writes,
		table.Put(&o), // absent, so that two requests with one reference make one order
		table.Put(&counts),
	)
	return o, false, s.Table.Commit(ctx, append(writes, jobWrites(&order{}, &o, now)...)...)
}

// admit checks the stops, the price and the limits, and returns the writes that hold the money.
func (o *order) admit(by actor.Actor, account *wallet.Account, counts *counters, covering *provider.Stops, terms Terms, now time.Time) ([]table.Write, error) {
	if stopped := covering.InForce(now); stopped != nil {
		return nil, rejectionFor(stopped, now)
	}
	if o.MaxPrice != 0 && o.Quote.Price > o.MaxPrice {
		return nil, ErrPriceChanged.Because("price_changed", "the price is now Rp{price}, which is above maxPrice, Rp{maxPrice}", o.Quote.Price, o.MaxPrice)
	}
	if err := counts.countOrder(now, terms); err != nil {
		return nil, err
	}
	hold := account.ManagedHold(o.ID)
	hold.Description, hold.KeyID, hold.Outlet = o.Quote.Name, by.KeyID, by.Outlet
	writes, err := account.Hold(&hold, o.Quote.Price, o.Reference, now)
	o.Seq = hold.PlacedSeq
	return writes, err
}
