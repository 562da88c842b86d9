package acquirersim

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
	"lunas/shared/qris"
	"lunas/shared/sandbox/feedsim"
)

// The statuses that the simulator gives.
const (
	Paid      = "00"
	Pending   = "03"
	Refunded  = "04"
	Cancelled = "05"
	Expired   = "08"
)

// Transaction is one code, and what became of it.
type Transaction struct {
	table.Stored
	MerchantID string
	// PartnerReference was also the external id of its generate.
	Reference, PartnerReference string
	Amount                      int64
	QR                          string
	ValidUntil                  time.Time
	PaidAt, CancelledAt         time.Time
	Refunds                     []Refund
}

// Refund is money that has gone back.
type Refund struct {
	Reference, PartnerReference string
	Amount                      int64
	At                          time.Time
}

// Place implements table.Record.
func (t *Transaction) Place() table.Place {
	at := place("transactions#"+t.MerchantID, t.Reference)
	at.IndexA = table.Key{PK: byExternalID(t.MerchantID, t.PartnerReference), SK: t.Reference}
	return at
}

func byExternalID(merchantID, id string) string { return "acquirersim#" + ids.Derived(merchantID, id) }

// Status is where it stands at a time.
func (t *Transaction) Status(now time.Time) string {
	switch {
	case len(t.Refunds) > 0:
		return Refunded
	case !t.PaidAt.IsZero():
		return Paid
	case !t.CancelledAt.IsZero():
		return Cancelled
	case now.After(t.ValidUntil):
		return Expired
	default:
		return Pending
	}
}

// Refunded is how much has gone back.
func (t *Transaction) Refunded() (sum int64) {
	for _, r := range t.Refunds {
		sum += r.Amount
	}
	return sum
}

func (t *Transaction) originals() Originals {
	return Originals{PartnerReference: t.PartnerReference, Reference: t.Reference}
}

func (t *Transaction) report(now time.Time) Reply {
	info := &Info{RefundHistory: []RefundEntry{}}
	for _, r := range t.Refunds {
		info.RefundHistory = append(info.RefundHistory, RefundEntry{r.Reference, r.PartnerReference, Rupiah(r.Amount), spell(r.At), "00"})
	}
	return Reply{Originals: t.originals(), Status: t.Status(now), Amount: Rupiah(t.Amount), Info: info}
}

// Transactions returns all of a merchant's.
func (a *Acquirer) Transactions(ctx context.Context, merchantID string) (all []Transaction, err error) {
	for t, err := range table.All[Transaction](ctx, a.books, table.Range{PK: place("transactions#"+merchantID, "").PK, Limit: 500}) {
		if err != nil {
			return nil, err
		}
		all = append(all, t)
	}
	return all, nil
}

// find goes by the acquirer's reference or by the external id, and never by the partner's reference alone.
func (a *Acquirer) find(ctx context.Context, merchantID string, named Originals) (*Transaction, error) {
	t := &Transaction{MerchantID: merchantID, Reference: named.Reference}
	var err error
	switch {
	case named.Reference != "":
		err = a.books.Load(ctx, t)
	case named.ExternalID != "":
		var found []Transaction
		found, err = table.Query[Transaction](ctx, a.books, table.Range{Index: table.IndexA, PK: byExternalID(merchantID, named.ExternalID), Limit: 1})
		if len(found) > 0 {
			t = &found[0]
		}
	default:
		return nil, lacks("originalReferenceNo")
	}
	if err == nil && (!t.Exists() || (named.PartnerReference != "" && named.PartnerReference != t.PartnerReference)) {
		err = refusal{404, "01", "Transaction Not Found"}
	}
	return t, err
}

func (a *Acquirer) newReference() string {
	return "A1" + a.now().UTC().Format("20060102150405") + strings.ToUpper(ids.Random(10)) + "ID"
}

func (a *Acquirer) generate(r request, body Request) (reply Reply, err error) {
	now := a.now()
	t := Transaction{MerchantID: body.MerchantID, Reference: a.newReference(), PartnerReference: body.PartnerReference, ValidUntil: now.Add(15 * time.Minute)}
	t.Amount, err = body.Amount.rupiah("amount")
	if err != nil {
		return reply, err
	}
	if body.ValidityPeriod != "" {
		t.ValidUntil, _ = time.Parse(time.RFC3339, body.ValidityPeriod) // zero is out of range
	}
	switch validity := t.ValidUntil.Sub(now); {
	case body.PartnerReference != r.externalID():
		return reply, badFormat("partnerReferenceNo")
	case validity < clock.Seconds(20) || validity > 180*24*time.Hour:
		return reply, badFormat("validityPeriod")
	case t.Amount > qris.MaxAmount:
		return reply, refusal{403, "02", "Exceeds Transaction Amount Limit"}
	}
	t.QR, err = dynamicQR(r.partner.Merchant, t)
	if err != nil {
		return reply, err
	}
	return Reply{ReferenceNo: t.Reference, PartnerReferenceNo: t.PartnerReference, QRContent: t.QR}, a.books.Commit(r.Context(), table.Put(&t))
}

// dynamicQR has the transaction's reference in tag 62, by which a payment finds its transaction.
func dynamicQR(m Merchant, t Transaction) (string, error) {
	sticker, err := qris.Parse(feedsim.Sticker("gopay", m.MerchantID, cmp.Or(m.Name, "TOKO RESMI"), "JAKARTA"))
	if err != nil {
		return "", err
	}
	priced, err := sticker.WithAmount(t.Amount, false)
	terminal := qris.Field(7, "A01")
	head, _, _ := strings.Cut(priced, qris.Field(62, terminal))
	return qris.Seal(head, qris.Field(62, qris.Field(50, t.Reference)+terminal)), err
}

func (a *Acquirer) query(r request, body Request) (Reply, error) {
	if body.ServiceCode != "47" {
		return Reply{}, lacks("serviceCode")
	}
	t, err := a.find(r.Context(), body.MerchantID, body.Originals)
	if err != nil {
		return Reply{}, err
	}
	reply := t.report(a.now())
	reply.ExternalID, reply.ServiceCode, reply.PaidTime = t.PartnerReference, body.ServiceCode, spell(t.PaidAt)
	return reply, nil
}

func (a *Acquirer) cancel(r request, body Request) (Reply, error) {
	if body.Reason == "" {
		return Reply{}, lacks("reason")
	}
	t, err := a.find(r.Context(), body.MerchantID, body.Originals)
	if err != nil {
		return Reply{}, err
	}
	switch t.Status(a.now()) {
	case Paid, Refunded:
		return Reply{}, refusal{404, "14", "Paid Bill"}
	case Cancelled:
		return Reply{}, refusal{404, "04", "Transaction Cancelled"}
	case Expired:
		return Reply{}, refusal{403, "00", "Transaction Expired"}
	}
	t.CancelledAt = a.now()
	return Reply{Originals: t.originals(), CancelTime: spell(t.CancelledAt)}, a.change(r.Context(), t)
}

func (a *Acquirer) refund(r request, body Request) (Reply, error) {
	switch {
	case body.Originals.PartnerReference == "":
		return Reply{}, lacks("originalPartnerReferenceNo")
	case body.PartnerRefundNo != r.externalID():
		return Reply{}, badFormat("partnerRefundNo")
	}
	t, err := a.find(r.Context(), body.MerchantID, body.Originals)
	if err != nil {
		return Reply{}, err
	}
	amount := t.Amount
	if body.RefundAmount != nil {
		amount, err = body.RefundAmount.rupiah("refundAmount")
		if err != nil {
			return Reply{}, err
		}
	}
	made, err := a.giveBack(r.Context(), t, body.PartnerRefundNo, amount)
	return Reply{
		Originals: t.originals(), ReferenceNo: made.Reference, PartnerRefundNo: made.PartnerReference, RefundAmount: Rupiah(amount), RefundTime: spell(made.At),
	}, err
}

func (a *Acquirer) giveBack(ctx context.Context, t *Transaction, partnerReference string, amount int64) (Refund, error) {
	made := Refund{a.newReference(), partnerReference, amount, a.now()}
	switch {
	case t.PaidAt.IsZero():
		return made, refusal{404, "00", "Invalid Transaction Status"}
	case slices.ContainsFunc(t.Refunds, func(r Refund) bool { return r.PartnerReference == partnerReference }):
		return made, refusal{409, "01", "Duplicate partnerRefundNo"}
	case amount > t.Amount-t.Refunded():
		return made, refusal{404, "13", "Invalid Amount"}
	}
	t.Refunds = append(t.Refunds, made)
	return made, a.change(ctx, t)
}
