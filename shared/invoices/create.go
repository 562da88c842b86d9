package invoices

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/wallet"
)

const defaultLife = 24 * time.Hour

// InvoiceRequest asks for a bill.
type InvoiceRequest struct {
	Amount           int64           `json:"amount" minimum:"1" maximum:"1000000000" doc:"In rupiah. QRIS can pay at most 9,999,999 of it."`
	Reference        string          `json:"reference" minLength:"1" maxLength:"128" doc:"Your own id for the order or the receipt, unique among invoices. The buyer sees it."`
	ScopeIDs         []string        `json:"scopeIds,omitempty" maxItems:"10" uniqueItems:"true" doc:"The stores that may take its QRIS, tried in order. By default the key's own store, or else all, oldest first."`
	ExpiresInSeconds int             `json:"expiresInSeconds,omitempty" minimum:"30" maximum:"2592000" doc:"A day by default, and 30 at most."`
	Description      string          `json:"description,omitempty" maxLength:"500" doc:"Shown to the buyer."`
	Items            []InvoiceItem   `json:"items,omitempty" maxItems:"100" doc:"Shown to the buyer. They must add up to the amount."`
	Customer         InvoiceCustomer `json:"customer,omitzero" doc:"Who it is for."`
	AccountID        string          `json:"accountId,omitempty" maxLength:"128" doc:"The account whose customer may read the invoice, and pay it from their balance."`
	ReturnURL        string          `json:"returnUrl,omitempty" maxLength:"2048" doc:"Where the buyer's page leads when it ends."`
	WebhookID        string          `json:"webhookId,omitempty" maxLength:"64" doc:"The only endpoint that gets its events."`
	Metadata         json.RawMessage `json:"metadata,omitempty" doc:"Any JSON of up to 4 KB. The buyer never sees it."`
	Cashier          string          `json:"cashier,omitempty" maxLength:"64" doc:"Who made the sale, for the end of day."`
}

// reference remembers, for good, which invoice a client's reference made.
type reference struct {
	table.Stored
	Reference string `json:"reference"`
	Content   string `json:"content"`
	InvoiceID string `json:"invoiceId"`
}

func (r *reference) Place() table.Place {
	return table.Place{Key: table.Key{PK: "invoice-of#" + ids.Derived(r.Reference), SK: "reference"}}
}

// Create stores an invoice, or finds the one that the reference made before. It takes no total.
func (s *Service) Create(ctx context.Context, by actor.Actor, request InvoiceRequest) (view InvoiceView, repeat bool, err error) {
	if err := request.tidy(by); err != nil {
		return view, false, err
	}
	err = table.Retry(ctx, func() (err error) {
		used, named := reference{Reference: request.Reference}, namedBy(request)
		if err := s.Table.Load(ctx, append(named.records(), &used)...); err != nil {
			return err
		}
		repeat = used.Exists()
		if repeat {
			view, err = s.madeBy(ctx, by, used, request)
			return err
		}
		if err := named.requireAll(by, request); err != nil {
			return err
		}

		inv := newInvoice(by, request, httpapi.Origin(ctx), s.Now())
		if len(named.stores) > 0 {
			inv.MerchantName = named.stores[0].MerchantName
		}
		used.Content, used.InvoiceID = request.content(), inv.ID
		view = s.view(ctx, snapshot{Invoice: inv})
		return s.Table.Commit(ctx,
			table.Put(&inv),
			table.Put(&used), // absent, so that two requests with one reference make one invoice
			inv.jobWrite(inv.CreatedAt, false),
		)
	})
	return view, repeat, err
}

// madeBy returns the invoice that a repeated reference made.
func (s *Service) madeBy(ctx context.Context, by actor.Actor, used reference, request InvoiceRequest) (InvoiceView, error) {
	inv, err := s.read(ctx, used.InvoiceID)
	switch {
	case err != nil:
		return InvoiceView{}, err
	case !inv.Exists():
		return InvoiceView{}, table.ErrTorn // the commit that made both is half visible
	case used.Content != request.content() || !inv.visibleTo(by):
		return InvoiceView{}, reject.Reused(request.Reference)
	default:
		return s.view(ctx, inv), nil
	}
}

func newInvoice(by actor.Actor, r InvoiceRequest, origin string, now time.Time) Invoice {
	return Invoice{
		ID: "inv_" + ids.Timed(now), Reference: r.Reference, Status: Open, Amount: r.Amount, ScopeIDs: r.ScopeIDs,
		Description: r.Description, Items: r.Items, Customer: r.Customer, AccountID: r.AccountID,
		ReturnURL: r.ReturnURL, WebhookID: r.WebhookID, Metadata: r.Metadata, Origin: origin,
		Till:      payments.Till{KeyID: by.KeyID, Outlet: by.Outlet, Cashier: r.Cashier},
		CreatedAt: now, ExpiresAt: now.Add(cmp.Or(clock.Seconds(r.ExpiresInSeconds), defaultLife)),
	}
}

// tidy fills in the defaults, and checks what the schema cannot.
func (r *InvoiceRequest) tidy(by actor.Actor) (err error) {
	if len(r.ScopeIDs) == 0 && by.ScopeID != "" {
		r.ScopeIDs = []string{by.ScopeID}
	}
	for _, id := range r.ScopeIDs {
		if err := scopes.MayUse(by, id); err != nil {
			return err
		}
	}
	r.Items = slices.Clone(r.Items)
	var sum int64
	for i := range r.Items {
		item := &r.Items[i]
		item.Quantity = max(item.Quantity, 1)
		sum += item.Quantity * item.Price
	}
	if len(r.Items) > 0 && sum != r.Amount {
		return reject.Field("items", "items_do_not_add_up", "they add up to {sum}, and the amount is {amount}", sum, r.Amount)
	}
	if err := payments.CheckReturnURL(r.ReturnURL); err != nil {
		return err
	}
	r.Metadata, err = payments.TidyMetadata(r.Metadata)
	return err
}

// content is what must be equal for a reference to count as a repeat. Another cashier may repeat it.
func (r InvoiceRequest) content() string {
	r.Cashier = ""
	encoded, _ := json.Marshal(r) // its metadata has been read as JSON, so it encodes
	return ids.Derived(string(encoded))
}

// named is the things that a request names.
type named struct {
	stores    []scopes.Scope
	account   wallet.Account
	endpoints outbox.Endpoints
}

func namedBy(request InvoiceRequest) *named {
	n := &named{account: wallet.AccountOf(request.AccountID)}
	for _, id := range request.ScopeIDs {
		n.stores = append(n.stores, scopes.Scope{ID: id})
	}
	return n
}

func (n *named) records() []table.Record {
	records := []table.Record{&n.account, &n.endpoints}
	for i := range n.stores {
		records = append(records, &n.stores[i])
	}
	return records
}

func (n *named) requireAll(by actor.Actor, request InvoiceRequest) error {
	for _, store := range n.stores {
		if !store.Open() {
			return reject.Missing("scope", store.ID).In("scopeIds")
		}
	}
	switch {
	case request.WebhookID != "" && !n.endpoints.Has(request.WebhookID):
		return reject.Missing("webhook", request.WebhookID).In("webhookId")
	case request.AccountID != "" && !n.account.Exists() && hasWallets(by): // no other key is told which accounts exist
		return reject.Missing("account", request.AccountID).In("accountId")
	default:
		return nil
	}
}
