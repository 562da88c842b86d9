// Package push takes transactions that any program posts.
package push

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/matching"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/scopes"
)

// Module returns the source's route.
func Module(service *matching.Service) platform.Module {
	return platform.Module{Routes: []httpapi.Route{httpapi.NewRoute(httpapi.Operation{
		Name: "push-transactions", Method: http.MethodPost, Path: "/api/scopes/{id}/transactions", Allow: scopes.Pushers,
		Confines: httpapi.ToStore,
		Summary:  "Report money that came to a push scope", Statuses: []int{202}, Rejects: httpapi.Rejects{reject.NotFound: http.StatusNotFound},
	}, source{service}.push)}}
}

// Pushed is a batch of transactions. Sending one again does no harm.
type Pushed struct {
	Transactions []PushedTransaction `json:"transactions" maxItems:"2000" doc:"The money that came."`
}

// PushedTransaction is one report of money.
type PushedTransaction struct {
	ID       listing.Scalar `json:"id,omitempty" doc:"Give it if you can. Without it, rows are told apart by amount and time."`
	Amount   int64          `json:"amount" minimum:"1" maximum:"1000000000000" doc:"Rupiah that came."`
	Time     listing.Scalar `json:"time,omitempty" doc:"RFC 3339, 2026-03-14 10:15:30 in Jakarta, or Unix time. Without it, the row is timed as it arrives."`
	Status   listing.Scalar `json:"status,omitempty" doc:"Without it, or with words that mean paid, the row settles. One that is not known waits in the inbox."`
	Currency listing.Scalar `json:"currency,omitempty" doc:"IDR by default."`
}

func (t PushedTransaction) hasUnreadableTime() bool {
	text := strings.TrimSpace(string(t.Time.Text))
	return text != "" && listing.ReadTime(text).IsZero()
}

// Accepted counts the rows that were taken. They are matched a moment later.
type Accepted struct {
	Accepted int `json:"accepted" doc:"How many differences were accepted."`
}

type source struct{ matching *matching.Service }

func (s source) push(ctx context.Context, in *struct {
	httpapi.ByID
	Body Pushed
}) (*httpapi.Reply[Accepted], error) {
	scope, err := s.matching.Scopes.PushScope(ctx, httpapi.CallerOf(ctx), in.ID)
	if err != nil {
		return nil, err
	}
	rows := make([]transaction.Row, len(in.Body.Transactions))
	for i, pushed := range in.Body.Transactions {
		if pushed.hasUnreadableTime() {
			return nil, reject.Field(fmt.Sprintf("transactions[%d].time", i), "unreadable_time",
				"{time} cannot be read; send "+listing.TimeSpellings+", or leave it out", pushed.Time.Quote())
		}
		rows[i] = listing.Entry{
			ID: pushed.ID.Text, Hundredths: 100 * pushed.Amount, Currency: pushed.Currency.Text,
			Time: pushed.Time.Text, Status: pushed.Status.Text, State: listing.StateOf(pushed.Status.Text),
		}.ReportedRow()
	}
	return httpapi.Answer(http.StatusAccepted, Accepted{len(rows)}), s.matching.Accept(ctx, scope, "push", rows)
}
