package payments

import (
	"context"
	"errors"
	"slices"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
)

// Pushers may report a push scope's money.
var Pushers = []actor.Role{actor.Server, actor.Feed}

var errWriterSlow = errors.New("the writer has not stored the rows yet")

// PushScope returns the scope if it is on push and the caller may push into it.
func (s *Service) PushScope(ctx context.Context, id string) (Scope, error) {
	st, err := s.pushStore(ctx, id)
	if err != nil {
		return Scope{}, err
	}
	return st.scope, nil
}

// ReportedScope returns the scope, polled or not, if the caller may report its money.
func (s *Service) ReportedScope(ctx context.Context, id string) (Scope, error) {
	if err := mayReport(ctx, id); err != nil {
		return Scope{}, err
	}
	return s.Scope(ctx, id)
}

func mayReport(ctx context.Context, scopeID string) error {
	if caller := httpapi.CallerOf(ctx); caller.Role == actor.Feed && caller.ScopeID != scopeID {
		return httpapi.Forbidden("this key may push only into scope %s", caller.ScopeID)
	}
	return nil
}

func (s *Service) pushStore(ctx context.Context, id string) (*store, error) {
	if err := mayReport(ctx, id); err != nil {
		return nil, err
	}
	st, err := s.openStore(ctx, id)
	if err == nil && st.scope.Polled() {
		err = httpapi.Invalid("id: Lunas polls this scope's feed; set its provider to push first")
	}
	return st, err
}

// Accept takes rows from a source, without waiting for them to be matched. Once it returns, they cannot be lost.
func (s *Service) Accept(ctx context.Context, scope Scope, source string, rows []Row) error {
	for reports := range slices.Chunk(distinct(s.reportsOf(scope, source, rows)), maxReports) {
		if err := s.submit(ctx, command{ScopeID: scope.ID, Reports: reports}); err != nil {
			return err
		}
	}
	return nil
}

// Import takes rows that each have a time, waits until they are matched, and says how many were not known before.
func (s *Service) Import(ctx context.Context, scope Scope, source string, rows []Row) (added int, err error) {
	return s.deliver(ctx, scope.ID, s.reportsOf(scope, source, rows))
}

// Confirm is Import for those of the rows that are known by id. It leaves the others alone.
func (s *Service) Confirm(ctx context.Context, scope Scope, source string, rows []Row) error {
	known, _, err := s.news(ctx, s.reportsOf(scope, source, rows))
	if err != nil {
		return err
	}
	return s.sendInTurn(ctx, scope.ID, known)
}

func (s *Service) reportsOf(scope Scope, source string, rows []Row) []report {
	reports, now := make([]report, len(rows)), s.Now()
	for i, row := range rows {
		reports[i] = reportOf(scope, source, row, now)
	}
	return reports
}

// delivery is a report with what is stored of its transaction.
type delivery struct {
	report
	stored  Transaction
	counted bool // when it was looked up
}

// lookUp reads each report's transaction, and any other records, usually in one call.
func (s *Service) lookUp(ctx context.Context, reports []report, others ...table.Record) ([]*delivery, error) {
	reports = distinct(reports)
	deliveries := make([]*delivery, len(reports))
	for i, r := range reports {
		deliveries[i] = &delivery{report: r, stored: Transaction{ID: r.TransactionID}}
	}
	if err := s.Table.Load(ctx, append(storedOf(deliveries), others...)...); err != nil {
		return nil, err
	}
	contradicted := false
	for i, d := range deliveries {
		if d.counted = d.stored.counts(); d.stored.Exists() && d.Row.contradicts(d.stored.Row) {
			reports[i], contradicted = d.setApart(), true
		}
	}
	if contradicted {
		return s.lookUp(ctx, reports) // only once, since a row that is set apart is doubtful
	}
	return deliveries, nil
}

// deliver sends the writer those reports that tell something new, and waits until it has stored them.
func (s *Service) deliver(ctx context.Context, scopeID string, reports []report) (added int, err error) {
	known, unknown, err := s.news(ctx, reports)
	if err != nil {
		return 0, err
	}
	// Rows known by id go first, so that no other row is paired with their money.
	deliveries := slices.Concat(known, unknown)
	if err := s.sendInTurn(ctx, scopeID, deliveries); err != nil {
		return 0, err
	}
	for _, d := range deliveries {
		if !d.counted && d.stored.counts() {
			added++
		}
	}
	return added, nil
}

// news returns the reports that change a stored transaction, and those that name none.
func (s *Service) news(ctx context.Context, reports []report) (known, unknown []*delivery, err error) {
	all, err := s.lookUp(ctx, reports)
	for _, d := range all {
		if !d.stored.Exists() {
			unknown = append(unknown, d)
		} else if d.stored.changedBy(d.report) {
			known = append(known, d)
		}
	}
	return known, unknown, err
}

// sendInTurn sends a little at a time, so that new payments do not queue behind it all.
func (s *Service) sendInTurn(ctx context.Context, scopeID string, deliveries []*delivery) error {
	for some := range slices.Chunk(deliveries, 5*maxReports) {
		if err := s.sendAndAwait(ctx, scopeID, some); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) sendAndAwait(ctx context.Context, scopeID string, deliveries []*delivery) error {
	var commands []command
	for some := range slices.Chunk(deliveries, maxReports) {
		cmd := command{ScopeID: scopeID}
		for _, d := range some {
			cmd.Reports = append(cmd.Reports, d.report)
		}
		commands = append(commands, cmd)
	}
	if err := s.send(ctx, commands...); err != nil {
		return err
	}
	taken := func() bool {
		return !slices.ContainsFunc(deliveries, func(d *delivery) bool { return d.stored.changedBy(d.report) })
	}
	if s.await(ctx, taken, storedOf(deliveries)...); !taken() {
		return errWriterSlow
	}
	return nil
}

func storedOf(deliveries []*delivery) []table.Record {
	records := make([]table.Record, len(deliveries))
	for i, d := range deliveries {
		records[i] = &d.stored
	}
	return records
}
