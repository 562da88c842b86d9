package books

import (
	"context"
	"net/http"

	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// AuditPath is the route that `lunas verify` calls.
const AuditPath = "/api/books/audit"

// Module returns the domain's functions.
func (s *Service) Module() platform.Module {
	return platform.Module{
		Routes:      s.routes(),
		Workers:     []jobs.Worker{{Queue: jobs.CommonQueue, Handlers: map[string]jobs.Handler{postJob.Name: s.runJob}}},
		EveryMinute: []func(context.Context) error{s.scheduleJob},
	}
}

func (s *Service) routes() []httpapi.Route {
	admins, viewers := []actor.Role{actor.Admin}, []actor.Role{actor.Viewer}
	posts := needs.Needs{Table: needs.Write} // a reader first posts what has been recorded
	missing := httpapi.Rejects{reject.NotFound: http.StatusNotFound}
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-entries", Method: http.MethodGet, Path: "/api/books/entries", Allow: viewers, Needs: posts,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "List the journal's entries, or export them",
			Rejects:  httpapi.Rejects{reject.NotFound: http.StatusNotFound, reject.TooLarge: http.StatusRequestEntityTooLarge},
		}, s.listEntries),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-balances", Method: http.MethodGet, Path: "/api/books/balances", Allow: viewers, Needs: posts, Rejects: missing,
			Confines: httpapi.ToStore,
			Summary:  "Get each account's balance at the end of a day", Description: "Debits are positive, so the balances add up to 0.",
		}, s.getBalances),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-books", Method: http.MethodGet, Path: "/api/books", Allow: viewers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "See how far the books are closed, and their account codes",
		}, s.getBooks),
		httpapi.NewRoute(httpapi.Operation{
			Name: "update-books", Method: http.MethodPatch, Path: "/api/books", Allow: admins, Rejects: missing,
			Summary: "Set the account codes that exports use",
		}, s.updateBooks),
		httpapi.NewRoute(httpapi.Operation{
			Name: "close-books", Method: http.MethodPost, Path: "/api/books/close", Allow: admins,
			Summary:     "Close every day through a past date",
			Description: "A closed day never changes, and cannot be opened again. A fact that comes late is posted on the first open day.",
		}, s.closeBooks),
		httpapi.NewRoute(httpapi.Operation{
			Name: "audit-books", Method: http.MethodGet, Path: AuditPath, Allow: admins, Needs: posts,
			Summary: "Add the books up afresh, a page at a time", Description: "`lunas verify` reads every page and compares the sums.",
		}, s.auditBooks),
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-payout", Method: http.MethodPost, Path: "/api/payouts", Allow: []actor.Role{actor.Server}, Rejects: missing,
			Confines: httpapi.ToStore,
			Summary:  "Record what a provider sent to the bank", Statuses: []int{http.StatusCreated, http.StatusOK},
		}, s.createPayout),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-payouts", Method: http.MethodGet, Path: "/api/payouts", Allow: []actor.Role{actor.Server, actor.Viewer}, Rejects: missing,
			Confines: httpapi.ToStore,
			Summary:  "List payouts, the latest first",
		}, s.listPayouts),
		httpapi.NewRoute(httpapi.Operation{
			Name: "reverse-payout", Method: http.MethodPost, Path: "/api/payouts/{id}/reverse", Allow: admins, Rejects: missing,
			Summary: "Undo a payout that was mistyped or never arrived",
		}, s.reversePayout),
	}
}

type balancesQuery struct {
	Date    string `query:"date" format:"date" doc:"The day, in Jakarta. Today by default."`
	ScopeID string `query:"scopeId" maxLength:"64" doc:"Add up only this store's entries."`
}

func (s *Service) getBalances(ctx context.Context, in *balancesQuery) (*httpapi.Reply[httpapi.Page[Balance]], error) {
	balances, err := s.Balances(ctx, httpapi.CallerOf(ctx), in.Date, in.ScopeID)
	return httpapi.OK(httpapi.Page[Balance]{Items: balances}), err
}

func (s *Service) getBooks(ctx context.Context, _ *struct{}) (*httpapi.Reply[BooksView], error) {
	view, err := s.State(ctx)
	return httpapi.OK(view), err
}

func (s *Service) updateBooks(ctx context.Context, in *struct{ Body BooksChange }) (*httpapi.Reply[BooksView], error) {
	if err := s.Configure(ctx, httpapi.CallerOf(ctx), in.Body); err != nil {
		return nil, err
	}
	return s.getBooks(ctx, nil)
}

// CloseRequest names the last day to close.
type CloseRequest struct {
	Through string `json:"through" format:"date" doc:"A past date, in Jakarta."`
}

func (s *Service) closeBooks(ctx context.Context, in *struct{ Body CloseRequest }) (*httpapi.Reply[BooksView], error) {
	if err := s.Close(ctx, httpapi.CallerOf(ctx), in.Body.Through); err != nil {
		return nil, err
	}
	return s.getBooks(ctx, nil)
}

type auditQuery struct {
	Cursor string `query:"cursor" maxLength:"1024" doc:"The nextCursor of the previous page."`
}

func (s *Service) auditBooks(ctx context.Context, in *auditQuery) (*httpapi.Reply[AuditPage], error) {
	if in.Cursor == "" {
		if _, err := s.catchUp(ctx); err != nil {
			return nil, err
		}
	}
	page, err := Audit(ctx, s.Table, s.Subledgers, in.Cursor)
	return httpapi.OK(page), err
}

func (s *Service) createPayout(ctx context.Context, in *struct{ Body PayoutRequest }) (*httpapi.Reply[PayoutView], error) {
	payout, repeat, err := s.RecordPayout(ctx, httpapi.CallerOf(ctx), in.Body)
	return httpapi.Created(payout.view(), repeat), err
}

type payoutsQuery struct {
	httpapi.ExportQuery
	ScopeID string `query:"scopeId" maxLength:"64" doc:"Only this store's."`
}

func (s *Service) listPayouts(ctx context.Context, in *payoutsQuery) (*httpapi.Exported[PayoutView], error) {
	scopeID, err := s.storeFor(ctx, httpapi.CallerOf(ctx), in.ScopeID)
	if err != nil {
		return nil, err
	}
	listing := table.Listing[Payout]{Index: table.IndexA, PKs: []string{payoutsPartition}}
	if scopeID != "" {
		listing.Keep = func(p Payout) bool { return p.ScopeID == scopeID }
	}
	return httpapi.Export(ctx, s.Table, in.ExportQuery, listing, Payout.view)
}

func (s *Service) reversePayout(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[PayoutView], error) {
	payout, err := s.ReversePayout(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(payout.view()), err
}
