package scopes

import (
	"context"
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

func (s *Service) routes() []httpapi.Route {
	var (
		admin   = []actor.Role{actor.Admin}
		readers = []actor.Role{actor.Server, actor.Viewer}
	)
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-scope", Method: http.MethodPost, Path: "/api/scopes", Allow: admin,
			Summary: "Register a store with its static QRIS, or at an official acquirer", Statuses: []int{201},
			Rejects: RegistrationRejects,
			Needs:   needs.Needs{Secret: true, MemoryMB: 1024}, // it may make an RSA key
		}, s.createScope),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-scopes", Method: http.MethodGet, Path: "/api/scopes", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "List the stores",
		}, s.listScopes),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-scope", Method: http.MethodGet, Path: "/api/scopes/{id}", Allow: readers,
			Confines: httpapi.ToStore,
			Summary:  "Read a store and the health of its feed",
			Rejects:  httpapi.Rejects{reject.NotFound: 404},
		}, s.getScope),
		httpapi.NewRoute(httpapi.Operation{
			Name: "update-scope", Method: http.MethodPatch, Path: "/api/scopes/{id}", Allow: admin,
			Summary:     "Change a store's name, credentials, settings or provider",
			Rejects:     httpapi.Rejects{reject.NotFound: 404},
			Description: "New credentials are tried at once, and the reply waits up to 3 s for the result.",
			Needs:       needs.Needs{Secret: true},
		}, s.updateScope),
		httpapi.NewRoute(httpapi.Operation{
			Name: "archive-scope", Method: http.MethodDelete, Path: "/api/scopes/{id}", Allow: admin,
			Summary: "Archive a store that has no live or resting total",
			Rejects: httpapi.Rejects{reject.NotFound: 404, ErrScopeInUse: 409},
		}, s.archiveScope),
		httpapi.NewRoute(httpapi.Operation{
			Name: "send-heartbeat", Method: http.MethodPost, Path: "/api/scopes/{id}/heartbeat", Allow: Pushers,
			Confines:    httpapi.ToStore,
			Summary:     "Say that a push scope's source is alive",
			Rejects:     httpapi.Rejects{reject.NotFound: 404},
			Description: "Once it has been used, payments expire only after a heartbeat, and 5 silent minutes stop the store from selling.",
		}, s.sendHeartbeat),
	}
}

// RegistrationRejects are the statuses of a route that registers a scope.
var RegistrationRejects = httpapi.Rejects{ErrScopeExists: 409, ErrQRISInvalid: 422, ErrQRISUnusable: 422}

func (s *Service) createScope(ctx context.Context, in *struct{ Body ScopeRequest }) (*httpapi.Reply[ScopeView], error) {
	view, err := s.Register(ctx, httpapi.CallerOf(ctx), newScopeID(), in.Body)
	return httpapi.Answer(http.StatusCreated, view.at(httpapi.Origin(ctx))), err
}

func (s *Service) getScope(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[ScopeView], error) {
	if !Reaches(httpapi.CallerOf(ctx), in.ID) {
		return nil, reject.Missing("scope", in.ID)
	}
	st, err := s.openStore(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return httpapi.OK(st.View(s.Now()).at(httpapi.Origin(ctx))), nil
}

func (s *Service) listScopes(ctx context.Context, in *httpapi.ListQuery) (*httpapi.Reply[httpapi.Page[ScopeView]], error) {
	listing := table.Listing[Scope]{Index: table.IndexA, PKs: []string{scopesPartition}}
	if by := httpapi.CallerOf(ctx); by.Confined() {
		listing.Keep = func(scope Scope) bool { return by.Sees(scope.ID, "") }
	}
	listed, err := httpapi.List(ctx, s.Table, *in, listing, func(scope Scope) string { return scope.ID })
	if err != nil {
		return nil, err
	}
	stores, err := s.openStores(ctx, listed.Body.Items)
	if err != nil {
		return nil, err
	}
	page := httpapi.PageOf(stores, func(st *Store) ScopeView { return st.View(s.Now()).at(httpapi.Origin(ctx)) })
	page.NextCursor = listed.Body.NextCursor
	return httpapi.OK(page), nil
}

func (s *Service) updateScope(ctx context.Context, in *struct {
	httpapi.ByID
	Body ScopeChange
}) (*httpapi.Reply[ScopeView], error) {
	view, err := s.Update(ctx, httpapi.CallerOf(ctx), in.ID, in.Body)
	return httpapi.OK(view.at(httpapi.Origin(ctx))), err
}

func (s *Service) archiveScope(ctx context.Context, in *httpapi.ByID) (*struct{}, error) {
	return nil, s.Archive(ctx, httpapi.CallerOf(ctx), in.ID)
}

func (s *Service) sendHeartbeat(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[FeedHealth], error) {
	health, err := s.Heartbeat(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(health), err
}
