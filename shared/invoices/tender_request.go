package invoices

import (
	"context"
	"slices"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/points/cp"
)

const (
	// maxTenders keeps the commit that pays an invoice, which takes four writes for each hold, within a commit's limit.
	maxTenders = 10
	// maxListed also counts the tenders that failed and wait for their voids.
	maxListed = 30
)

// TenderRequest pays part of an invoice, or asks for a QR for the rest.
type TenderRequest struct {
	Type          TenderType `json:"type" enum:"points,wallet,qris" doc:"qris takes no other field."`
	Reference     string     `json:"reference,omitempty" maxLength:"128" doc:"For points and wallet: unique among the invoice's tenders."`
	AccountID     string     `json:"accountId,omitempty" maxLength:"128" doc:"For wallet. By default the token's account, or else the invoice's."`
	Amount        int64      `json:"amount,omitempty" minimum:"1" maximum:"1000000000000" doc:"For wallet, in rupiah."`
	CustomerToken string     `json:"customerToken,omitempty" maxLength:"2048" doc:"For wallet: the customer's own token, without which a pos key, or one that is confined to a store, spends none."`
	MemberID      string     `json:"memberId,omitempty" maxLength:"64" doc:"For points."`
	CP            cp.Literal `json:"cp,omitempty" doc:"For points. Each is worth rupiahPerCp."`
}

// Tendered is an invoice after a request for a tender.
type Tendered struct {
	Invoice InvoiceView
	// Repeat means that an earlier request made the tender, or the QR.
	Repeat bool
	// Pending means that the points' outcome is unknown, or that the QR is still being issued.
	Pending bool
}

// Tender adds a tender once for each reference. The one that covers the invoice pays it.
func (s *Service) Tender(ctx context.Context, by actor.Actor, id string, request TenderRequest) (result Tendered, err error) {
	if err := request.check(); err != nil {
		return result, err
	}
	switch request.Type {
	case Points:
		result, err = s.tenderPoints(ctx, by, id, request)
	case Wallet:
		result, err = s.tenderWallet(ctx, by, id, request)
	default:
		result, err = s.tenderQRIS(ctx, by, id)
	}
	result.Invoice = result.Invoice.shownTo(by)
	return result, err
}

// check requires the fields of the request's type, and no others.
func (r TenderRequest) check() error {
	fields := []struct {
		name     string
		given    bool
		of       []TenderType
		optional bool
	}{
		{"reference", r.Reference != "", []TenderType{Points, Wallet}, false},
		{"accountId", r.AccountID != "", []TenderType{Wallet}, true},
		{"amount", r.Amount != 0, []TenderType{Wallet}, false},
		{"customerToken", r.CustomerToken != "", []TenderType{Wallet}, true},
		{"memberId", r.MemberID != "", []TenderType{Points}, false},
		{"cp", r.CP != "", []TenderType{Points}, false},
	}
	for _, field := range fields {
		belongs := slices.Contains(field.of, r.Type)
		if field.given && !belongs {
			return reject.Field(field.name, "not_for_tender_type", "a {type} tender does not take it", r.Type)
		}
		if !field.given && belongs && !field.optional {
			return reject.Field(field.name, "needed_for_tender_type", "a {type} tender needs it", r.Type)
		}
	}
	return nil
}

// requireRoom rejects a new tender of points or from a wallet, whatever its amount.
func (c *change) requireRoom(now time.Time) error {
	if err := c.requireOpen(now); err != nil {
		return err
	}
	standing := slices.DeleteFunc(slices.Clone(c.Tenders), func(t Tender) bool { return !t.Status.stands() })
	switch {
	case mayBePaid(c.latest, now):
		return ErrQRLive.Because("qr_live", "the invoice has a QR for all that is due; withdraw it or let it expire first")
	case len(standing) >= maxTenders || len(c.Tenders) >= maxListed:
		return reject.LimitReached.Because("too_many_tenders", "an invoice takes at most {limit} tenders besides its QR", maxTenders)
	default:
		return nil
	}
}

func overpaid(field string, due int64) error {
	return ErrOverpaid.Because("more_than_due", "this is more than the Rp{due} that is due", due).In(field)
}
