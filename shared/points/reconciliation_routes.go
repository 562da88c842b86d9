package points

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
)

// Reconciliation is a day's latest comparison of the ledger with the journal (P7).
type Reconciliation struct {
	Date          string        `json:"date" format:"date"`
	CheckedAt     *time.Time    `json:"checkedAt" doc:"null if the day has not been compared."`
	Matched       int           `json:"matched" doc:"Deductions that both sides hold alike."`
	Total         int           `json:"total" doc:"Discrepancies, on all pages."`
	Discrepancies []Discrepancy `json:"discrepancies" doc:"1,000 a page, unless limit says fewer."`
	NextCursor    *string       `json:"nextCursor"`
	Error         *string       `json:"error" doc:"Why the latest try failed, which leaves the comparison before it."`
}

// DayQuery names a day.
type DayQuery struct {
	Date string `query:"date" format:"date" doc:"In Jakarta; today by default."`
}

type reconciliationQuery struct {
	DayQuery
	httpapi.ListQuery
}

func (s *Service) getReconciliation(ctx context.Context, in *reconciliationQuery) (*httpapi.Reply[Reconciliation], error) {
	result := dayResult{Date: cmp.Or(in.Date, clock.Date(s.Now()))}
	if err := s.Table.Load(ctx, &result); err != nil {
		return nil, err
	}
	in.Limit = cmp.Or(in.Limit, 1000)
	listing := table.Listing[storedDiscrepancy]{PKs: []string{discrepanciesOf(result.Date)}}
	page, err := httpapi.List(ctx, s.Table, in.ListQuery, listing, func(d storedDiscrepancy) Discrepancy { return d.Discrepancy })
	if err != nil {
		return nil, err
	}
	return httpapi.OK(Reconciliation{
		Date: result.Date, CheckedAt: httpapi.OrNull(result.CheckedAt), Matched: result.Matched, Total: result.Discrepancies,
		Discrepancies: page.Body.Items, NextCursor: page.Body.NextCursor, Error: httpapi.OrNull(result.Error),
	}), nil
}

// ReconciliationRequest names the day in a body.
type ReconciliationRequest struct {
	_    struct{} `nullable:"true"`
	Date string   `json:"date,omitempty" format:"date"`
}

type startInput struct {
	DayQuery
	Body *ReconciliationRequest
}

// ReconciliationStarted names the day that is about to be compared.
type ReconciliationStarted struct {
	Date string `json:"date" format:"date"`
}

func (s *Service) startReconciliation(ctx context.Context, in *startInput) (*httpapi.Reply[ReconciliationStarted], error) {
	now := s.Now()
	today := clock.Date(now)
	date := cmp.Or(in.Date, cmp.Or(in.Body, &ReconciliationRequest{}).Date, today)
	if date > today {
		return nil, httpapi.Invalid("date: %s has not begun in Jakarta, where it is %s", date, today)
	}
	return httpapi.Answer(http.StatusAccepted, ReconciliationStarted{date}), s.Table.Commit(ctx, compareJob.At(date, now))
}
