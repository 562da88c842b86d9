package inbox

import (
	"context"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
)

var inboxWaiting = problems.Kind{
	Name: "inbox_waiting", Severity: problems.Chore, Page: "inbox",
	English:    "Money has come in that paid for nothing. Decide what it is in the inbox.",
	Indonesian: "Ada dana masuk yang belum melunasi apa pun. Putuskan di kotak masuk.",
}

// noteInbox lists one problem for as long as anything is in the inbox. The schedule looks, so that no row has to write it.
func (s *Service) noteInbox(ctx context.Context) error {
	for _, outcome := range transaction.Outcomes {
		if !outcome.InInbox() {
			continue
		}
		oldest, err := table.Query[transaction.Transaction](ctx, s.Table, table.Range{Index: table.IndexA, PK: transaction.Partition("", outcome), Limit: 1})
		if err != nil {
			return err
		}
		if len(oldest) > 0 {
			return s.Problems.Raise(ctx, inboxWaiting.About("inbox", oldest[0].FirstSeenAt, nil))
		}
	}
	return s.Problems.Clear(ctx, inboxWaiting, "inbox")
}
