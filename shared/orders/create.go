package orders

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
	"lunas/shared/wallet"
)

// OrderRequest rents a number.
type OrderRequest struct {
	AccountID string        `json:"accountId" minLength:"1" maxLength:"128"`
	Service   string        `json:"service" minLength:"1" maxLength:"16" doc:"As the catalog gives it." example:"wa"`
	Country   countryNumber `json:"country" doc:"As the catalog gives it: 6 is Indonesia."`
	Reference string        `json:"reference" minLength:"1" maxLength:"128" doc:"Unique among the account's orders."`
	MaxPrice  int64         `json:"maxPrice,omitempty" minimum:"1" doc:"The price that the customer was shown. A higher one is refused with PRICE_CHANGED."`
}

// countryNumber is also taken in quotes, as a form's field gives it.
type countryNumber int

// Schema leaves the checking to UnmarshalJSON, whose message is the clearer.
func (countryNumber) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Extensions: map[string]any{"type": []string{huma.TypeInteger, huma.TypeString}}}
}

func (c *countryNumber) UnmarshalJSON(value []byte) error {
	number, err := strconv.ParseUint(strings.Trim(string(value), `"`), 10, 31)
	if err != nil {
		return errors.New("country: expected the number that the catalog gives, such as 6 for Indonesia")
	}
	*c = countryNumber(number)
	return nil
}

func (s *Service) createOrder(ctx context.Context, in *struct{ Body OrderRequest }) (*httpapi.Reply[OrderView], error) {
	request := in.Body
	o, account := order{ID: orderID(request.AccountID, request.Reference)}, wallet.AccountOf(request.AccountID)
	if err := s.Table.Load(ctx, &o, &account); err != nil {
		return nil, err
	}
	if err := account.VisibleTo(httpapi.CallerOf(ctx)); err != nil {
		return nil, err
	}
	// A repeat is answered whatever has become of the catalog, the price and the limits.
	repeat := o.Exists()
	if !repeat {
		// An account with no money can buy nothing, so it counts as a reader.
		item, err := catalog{s, account.Available() > 0}.findOffer(ctx, request.Service, int(request.Country))
		if err != nil {
			return nil, err
		}
		err = s.wallet.Change(ctx, account.Key, func() (err error) {
			o, repeat, err = s.place(ctx, request, item)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if o.Service != request.Service || o.Country != int(request.Country) || o.MaxPrice != request.MaxPrice {
		return nil, httpapi.ReferenceReused(request.Reference)
	}
	// A caller who leaves must not cut the purchase off from its answer.
	if err := s.purchase(context.WithoutCancel(ctx), &o); err != nil {
		slog.WarnContext(ctx, "an order waits for its job", "order", o.ID, "error", err)
	}
	return httpapi.Created(s.view(ctx, o), repeat), nil
}

// place commits a new order with its hold (W2), or finds the one that a twin request made.
func (s *Service) place(ctx context.Context, request OrderRequest, item offer) (o order, repeat bool, err error) {
	var (
		account  = wallet.AccountOf(request.AccountID)
		counts   = tally{AccountKey: account.Key}
		settings = wallet.DefaultSettings()
	)
	o.ID = orderID(request.AccountID, request.Reference)
	if err := s.Table.Load(ctx, &o, &account, &counts, &settings); err != nil || o.Exists() {
		return o, true, err
	}
	now := s.Now()
	o = order{
		ID: o.ID, AccountID: account.ID, Reference: request.Reference, Service: item.Service, Country: item.Country, MaxPrice: request.MaxPrice,
		Quote: item.quote(settings.Terms), CreatedAt: now, State: created, DueAt: now.Add(askEvery),
	}
	writes, err := o.admit(&account, &counts, settings.Terms, now)
	if err != nil {
		return o, false, s.Table.RefuseIfUnchanged(ctx, &o, err)
	}
	writes = append(writes,
		table.Put(&o), // absent, so that two requests with one reference make one order
		table.Put(&counts),
	)
	return o, false, s.Table.Commit(ctx, append(writes, jobWrites(&order{}, &o, now)...)...)
}

// admit checks the price and the limit, and returns the writes that hold the money.
func (o *order) admit(account *wallet.Account, counts *tally, terms wallet.Terms, now time.Time) ([]table.Write, error) {
	if o.MaxPrice != 0 && o.Quote.Price > o.MaxPrice {
		return nil, httpapi.Conflict("PRICE_CHANGED", "the price is now Rp%d, which is above maxPrice, Rp%d", o.Quote.Price, o.MaxPrice)
	}
	if err := counts.countOrder(now, terms); err != nil {
		return nil, err
	}
	hold := account.OrderHold(o.ID)
	writes, err := account.Hold(&hold, o.Quote.Price, o.Reference, now)
	o.Seq = hold.PlacedSeq
	return writes, err
}
