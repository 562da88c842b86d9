package snap

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"lunas/shared/platform/upstream"
)

// Status is where a transaction stands.
type Status int

// The statuses. Unlisted is one that neither the standard nor the acquirer's profile has.
const (
	Unlisted Status = iota
	Unpaid
	Paying
	Paid
	Refunded // in whole or in part
	Cancelled
	Failed
	Expired
	NotFound
)

var standardStatuses = map[string]Status{
	"00": Paid, "01": Unpaid, "02": Paying, "03": Unpaid, "04": Refunded, "05": Cancelled, "06": Failed, "07": NotFound,
}

func (p Profile) statusOf(code upstream.Text) Status {
	return cmp.Or(p.Statuses[string(code)], standardStatuses[string(code)])
}

// Transaction is what an acquirer says of one code.
type Transaction struct {
	References
	Status     Status
	StatusCode upstream.Text
	// Amount is zero unless it is given, in whole rupiah.
	Amount  int64
	PaidAt  time.Time // zero if it is not given
	Issuer  string
	Refunds []RefundEntry
}

// RefundEntry is a refund in a transaction's history.
type RefundEntry struct {
	Reference string // of whoever asked for it
	Amount    int64
	At        time.Time
	// Made and Failed are both false while it is under way.
	Made, Failed bool
}

// report is the body of a query's reply, and of a notification.
type report struct {
	originals
	Status   upstream.Text `json:"latestTransactionStatus"`
	Amount   money         `json:"amount"`
	PaidTime string        `json:"paidTime"`
	Info     struct {
		Issuer  upstream.Text `json:"issuer"`
		Refunds []struct {
			Reference string        `json:"partnerReferenceNo"`
			Amount    money         `json:"refundAmount"`
			Date      string        `json:"refundDate"`
			Status    upstream.Text `json:"refundStatus"`
		} `json:"refundHistory"`
	} `json:"additionalInfo"`
}

func (p Profile) transactionOf(r report) Transaction {
	t := Transaction{
		References: References{r.Ours, r.Theirs}, Status: p.statusOf(r.Status), StatusCode: r.Status,
		Amount: r.Amount.whole(), PaidAt: timeOf(r.PaidTime), Issuer: string(r.Info.Issuer),
	}
	for _, entry := range r.Info.Refunds {
		t.Refunds = append(t.Refunds, RefundEntry{
			Reference: entry.Reference, Amount: entry.Amount.whole(), At: timeOf(entry.Date), Made: entry.Status == "00", Failed: entry.Status == "06",
		})
	}
	return t
}

// Query asks where a transaction stands. One that the acquirer does not have is NotFound, and no error.
func (s Session) Query(ctx context.Context, of References) (Transaction, error) {
	request := struct {
		originals
		MerchantID  string `json:"merchantId"`
		ServiceCode string `json:"serviceCode"`
	}{of.originals(), s.MerchantID, generate.code}
	var reply report
	err := s.transact(ctx, query, freshID(), request, &reply)
	t := s.Profile.transactionOf(reply)
	named := reply.Ours == of.Ours || reply.ExternalID == of.Ours || (of.Theirs != "" && reply.Theirs == of.Theirs)
	switch {
	case errors.Is(err, ErrNotFound) || (err == nil && t.Status == NotFound):
		return Transaction{References: of, Status: NotFound}, nil
	case err != nil:
		return Transaction{}, err
	case !named || reply.contradict(of):
		return Transaction{}, errOtherTransaction
	}
	t.References = References{of.Ours, cmp.Or(of.Theirs, reply.Theirs)}
	return t, nil
}

// Try checks every credential without making anything: it asks for a transaction that cannot exist.
func (s Session) Try(ctx context.Context) error {
	_, err := s.Query(ctx, References{Ours: freshID()})
	return err
}

// ReadNotification returns what a notification claims. Either of its references may be missing.
func (p Profile) ReadNotification(body []byte) (Transaction, error) {
	var claimed report
	err := json.Unmarshal(body, &claimed)
	return p.transactionOf(claimed), err
}
