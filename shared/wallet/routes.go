package wallet

import (
	"net/http"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
)

func (s *Service) routes() []httpapi.Route {
	var (
		admin           = []actor.Role{actor.Admin}
		server          = []actor.Role{actor.Server}
		readers         = []actor.Role{actor.Server, actor.Viewer}
		serverAndOwner  = []actor.Role{actor.Server, actor.Customer}
		readersAndOwner = []actor.Role{actor.Server, actor.Viewer, actor.Customer}

		missing = httpapi.Rejects{reject.NotFound: 404}
		short   = httpapi.Rejects{reject.NotFound: 404, ErrInsufficient: 409}
		ended   = httpapi.Rejects{reject.NotFound: 404, ErrHoldEnded: 409}
	)
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-account", Method: http.MethodPost, Path: "/api/accounts", Allow: server,
			Summary: "Open an account for a customer", Statuses: []int{201, 200},
			Description: "200 returns the account that already has the id, unchanged.",
		}, s.createAccount),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-accounts", Method: http.MethodGet, Path: "/api/accounts", Allow: readers,
			Summary: "List accounts",
		}, s.listAccounts),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-account", Method: http.MethodGet, Path: "/api/accounts/{id}", Allow: readersAndOwner,
			Summary: "Read an account's balance", Rejects: missing,
		}, s.getAccount),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-account-ledger", Method: http.MethodGet, Path: "/api/accounts/{id}/ledger", Allow: readersAndOwner,
			Summary: "List an account's ledger entries", Rejects: missing,
		}, s.listLedger),
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-customer-token", Method: http.MethodPost, Path: "/api/accounts/{id}/token", Allow: server,
			Summary: "Sign a customer in for an hour", Rejects: missing,
			Needs: needs.Needs{Table: needs.Read, Tokens: true},
		}, s.createToken),
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-adjustment", Method: http.MethodPost, Path: "/api/accounts/{id}/adjustments", Allow: admin,
			Summary: "Add money to an account or take it away, with a reason", Statuses: []int{201, 200}, Rejects: short,
		}, s.createAdjustment),

		httpapi.NewRoute(httpapi.Operation{
			Name: "create-topup", Method: http.MethodPost, Path: "/api/topups", Allow: serverAndOwner,
			Summary: "Start a top-up by QRIS", Statuses: []int{201, 200, 202},
			Rejects:     httpapi.Rejects{reject.NotFound: 404, ErrNoTopUpScope: 409, payments.ErrNoFreeAmount: 409, reject.LimitReached: 429, payments.ErrFeedDown: 503},
			Description: "200 repeats an earlier reference. 202 means that the total is still being issued: read the top-up, or repeat the request.",
		}, s.createTopUp),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-topups", Method: http.MethodGet, Path: "/api/topups", Allow: readersAndOwner,
			Summary: "List top-ups", Rejects: missing,
		}, s.listTopUps),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-topup", Method: http.MethodGet, Path: "/api/topups/{id}", Allow: readersAndOwner,
			Summary: "Read a top-up", Rejects: missing,
		}, s.getTopUp),
		httpapi.NewRoute(httpapi.Operation{
			Name: "cancel-topup", Method: http.MethodPost, Path: "/api/topups/{id}/cancel", Allow: serverAndOwner,
			Summary: "Cancel a top-up that has not been paid", Statuses: []int{200, 202},
			Rejects: httpapi.Rejects{reject.NotFound: 404, payments.ErrAlreadyPaid: 409},
		}, s.cancelTopUp),

		httpapi.NewRoute(httpapi.Operation{
			Name: "create-hold", Method: http.MethodPost, Path: "/api/holds", Allow: server,
			Summary: "Set a customer's money aside for goods of your own", Statuses: []int{201, 200}, Rejects: short,
		}, s.createHold),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-hold", Method: http.MethodGet, Path: "/api/holds/{id}", Allow: readers,
			Summary: "Read a hold", Rejects: missing,
			Needs: needs.Needs{Table: needs.Write},
		}, s.getHold),
		httpapi.NewRoute(httpapi.Operation{
			Name: "capture-hold", Method: http.MethodPost, Path: "/api/holds/{id}/capture", Allow: server,
			Summary: "Take all or part of a hold, and free the rest", Rejects: ended,
		}, s.captureHold),
		httpapi.NewRoute(httpapi.Operation{
			Name: "release-hold", Method: http.MethodPost, Path: "/api/holds/{id}/release", Allow: server,
			Summary: "Free a hold", Rejects: ended,
		}, s.releaseHold),

		httpapi.NewRoute(httpapi.Operation{
			Name: "verify-wallet", Method: http.MethodGet, Path: VerificationPath, Allow: admin,
			Summary:     "Recompute every account from its ledger and its holds",
			Description: "One call does a few seconds of the work. Follow nextCursor until it is null, as `lunas verify` does.",
			Needs:       needs.Needs{Secret: true},
		}, s.verify),
	}
}
