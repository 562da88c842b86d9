package points

import (
	"context"
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/points/deductions"
	"lunas/shared/points/link"
	"lunas/shared/points/members"
)

func (s *Service) routes() []httpapi.Route {
	var (
		admin   = []actor.Role{actor.Admin}
		server  = []actor.Role{actor.Server}
		tills   = []actor.Role{actor.POS}
		readers = []actor.Role{actor.Server, actor.Viewer}
	)
	unreached := deductions.OutcomeUnknown("Lunas could not reach its records")
	return []httpapi.Route{
		route(s, httpapi.Operation{
			Name: "create-member-token", Method: http.MethodPost, Path: "/member-token", Allow: server,
			Summary: "Issue the token for a member's QR, good for 30 seconds",
			Needs:   needs.Needs{Table: needs.Read, Tokens: true},
		}, s.issueToken),
		route(s, httpapi.Operation{
			Name: "get-member-info", Method: http.MethodGet, Path: "/member-info", Allow: tills,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "Exchange a scanned token for the member's profile and balance",
			Rejects:  httpapi.Rejects{reject.NotFound: 404, members.ErrTokenInvalid: 422, members.ErrTokenExpired: 422},
			Needs:    needs.Needs{Table: needs.Write, AS400: true},
		}, s.memberInfo),
		route(s, httpapi.Operation{
			Name: "deduct-cp", Method: http.MethodPost, Path: "/deduct-cp", Allow: tills,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "Take points off a receipt, once",
			Rejects: httpapi.Rejects{
				reject.NotFound: 404, reject.ReferenceReused: 422, deductions.ErrInsufficient: 409, deductions.ErrVoided: 409,
				deductions.ErrLocked: 423, deductions.ErrOutcomeUnknown: 504,
			},
			Description: "After 423, 503, 504 or no reply, send the same request again.",
			// UNAVAILABLE would say that nothing was deducted, and an earlier request may have done so.
			Unfinished: &httpapi.Error{Status: 504, Code: string(unreached.Code), Message: unreached.Message, Reason: unreached.Reason, Values: unreached.Values},
			Needs:      needs.Needs{AS400: true},
		}, s.deductCP),
		route(s, httpapi.Operation{
			Name: "void-cp", Method: http.MethodPost, Path: "/void-cp", Allow: tills,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "Give a deduction's points back, once", Statuses: []int{200, 202},
			Rejects:     httpapi.Rejects{reject.NotFound: 404, reject.ReferenceReused: 422, deductions.ErrLocked: 423},
			Description: "202 means that the void is stored, and that Lunas will finish it.",
			Needs:       needs.Needs{AS400: true},
		}, s.voidCP),
		route(s, httpapi.Operation{
			Name: "return-cp", Method: http.MethodPost, Path: "/return-cp", Allow: tills,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "Give part of a deduction back, once for each returnRef", Statuses: []int{200, 202},
			Rejects: httpapi.Rejects{
				reject.NotFound: 404, reject.ReferenceReused: 422, deductions.ErrOverRefund: 409, deductions.ErrLocked: 423,
				reject.LimitReached: 429, deductions.ErrOutcomeUnknown: 504,
			},
			Description: "202 means that the return is stored, and that Lunas will finish it. After 423, 503, 504 or no reply, send the same request again.",
			Needs:       needs.Needs{AS400: true},
		}, s.returnCP),
		route(s, httpapi.Operation{
			Name: "get-deduction", Method: http.MethodGet, Path: "/deduction", Allow: append(tills, readers...),
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "Read a reference's ledger row", Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, s.getDeduction),

		route(s, httpapi.Operation{
			Name: "get-member", Method: http.MethodGet, Path: "/members/{id}", Allow: readers,
			Summary: "Read the synced copy of a member", Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, s.getMember),
		route(s, httpapi.Operation{
			Name: "list-deductions", Method: http.MethodGet, Path: "/ledger", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "List the ledger of deductions",
		}, s.listLedger),
		route(s, httpapi.Operation{
			Name: "list-reversals", Method: http.MethodGet, Path: "/reversals", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "List the finished voids and returns, each on its own day",
		}, s.listReversals),
		route(s, httpapi.Operation{
			Name: "list-locks", Method: http.MethodGet, Path: "/locks", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "List the member locks that are held now",
		}, s.listLocks),
		route(s, httpapi.Operation{
			Name: "list-host-calls", Method: http.MethodGet, Path: "/calls", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "List the last 30 days' calls to the AS/400, and the tills' requests that needed none",
		}, s.listCalls),
		route(s, httpapi.Operation{
			Name: "get-reconciliation", Method: http.MethodGet, Path: "/reconciliation", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "Read a day's latest comparison of the ledger with the journal",
		}, s.getReconciliation),
		route(s, httpapi.Operation{
			Name: "start-reconciliation", Method: http.MethodPost, Path: "/reconciliation", Allow: admin,
			Summary: "Compare a day now", Statuses: []int{202},
		}, s.startReconciliation),
		route(s, httpapi.Operation{
			Name: "accept-discrepancy", Method: http.MethodPost, Path: "/reconciliation/accept", Allow: admin,
			Summary: "Accept a discrepancy, with a note", Rejects: httpapi.Rejects{reject.NotFound: 404},
			Description: "It moves no points. The discrepancy stays listed, and is no longer a problem unless it changes.",
		}, s.acceptDiscrepancy),
		route(s, httpapi.Operation{
			Name: "resolve-lost-call", Method: http.MethodPost, Path: "/deduction/resolve", Allow: admin,
			Summary:     "Confirm that a receipt's lost call is no longer waiting on the AS/400",
			Description: "Ask the host's team first. Lunas reads the journal once more, and takes a missing entry to mean that no points moved.",
			Rejects:     httpapi.Rejects{reject.NotFound: 404, deductions.ErrNotResolvable: 409, deductions.ErrOutcomeUnknown: 504},
			Needs:       needs.Needs{AS400: true},
		}, s.resolveLostCall),
		route(s, httpapi.Operation{
			Name: "sign-in-to-host", Method: http.MethodPost, Path: "/sign-in", Allow: admin,
			Summary:     "Try the AS/400's user and password once more",
			Description: "Lunas stops calling a host that has rejected them. Each try that fails counts towards disabling the profile.",
			Needs:       needs.Needs{AS400: true},
		}, s.signInAgain),
	}
}

// route puts an operation under /api/as400, and rejects it if there is no host.
func route[I, O any](s *Service, op httpapi.Operation, handle func(context.Context, *I) (*O, error)) httpapi.Route {
	op.Path = "/api/as400" + op.Path
	if err := s.Host.Configured(); err != nil {
		handle = func(context.Context, *I) (*O, error) { return nil, err }
	}
	return httpapi.NewRoute(op, func(ctx context.Context, in *I) (*O, error) {
		// Points belong to outlets and to no store, so a key that has only a store has no part in them.
		by := httpapi.CallerOf(ctx)
		if _, hasOutlet := link.ConfinedTo(by); by.ScopeID != "" && !hasOutlet {
			return nil, actor.ErrConfined
		}
		return handle(ctx, in)
	})
}
