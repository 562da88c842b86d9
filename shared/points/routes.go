package points

import (
	"context"
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/points/as400"
)

func (s *Service) routes() []httpapi.Route {
	var (
		admin   = []actor.Role{actor.Admin}
		server  = []actor.Role{actor.Server}
		tills   = []actor.Role{actor.POS}
		readers = []actor.Role{actor.Server, actor.Viewer}
	)
	return []httpapi.Route{
		route(s, httpapi.Operation{
			Name: "create-member-token", Method: http.MethodPost, Path: "/member-token", Allow: server,
			Summary: "Issue the token for a member's QR, good for 30 seconds",
			Needs:   needs.Needs{Table: needs.Read, Tokens: true},
		}, s.issueToken),
		route(s, httpapi.Operation{
			Name: "get-member-info", Method: http.MethodGet, Path: "/member-info", Allow: tills,
			Summary: "Exchange a scanned token for the member's profile and balance", Refusals: []int{404},
			Needs: needs.Needs{Table: needs.Write, AS400: true},
		}, s.memberInfo),
		route(s, httpapi.Operation{
			Name: "deduct-cp", Method: http.MethodPost, Path: "/deduct-cp", Allow: tills,
			Summary: "Take points off a receipt, once", Refusals: []int{404, 409, 423, 504},
			Description: "After 423, 503, 504 or no reply, send the same request again.",
			// UNAVAILABLE would say that nothing was deducted, and an earlier request may have done so.
			Unfinished: outcomeUnknown("Lunas could not reach its records"),
			Needs:      needs.Needs{AS400: true},
		}, s.deductCP),
		route(s, httpapi.Operation{
			Name: "void-cp", Method: http.MethodPost, Path: "/void-cp", Allow: tills,
			Summary: "Give a deduction's points back, once", Statuses: []int{200, 202}, Refusals: []int{423},
			Description: "202 means that the void is stored, and that Lunas will finish it.",
			Needs:       needs.Needs{AS400: true},
		}, s.voidCP),
		route(s, httpapi.Operation{
			Name: "get-deduction", Method: http.MethodGet, Path: "/deduction", Allow: append(tills, readers...),
			Summary: "Read a reference's ledger row", Refusals: []int{404},
		}, s.getDeduction),

		route(s, httpapi.Operation{
			Name: "get-member", Method: http.MethodGet, Path: "/members/{id}", Allow: readers,
			Summary: "Read the synced copy of a member", Refusals: []int{404},
		}, s.getMember),
		route(s, httpapi.Operation{
			Name: "list-deductions", Method: http.MethodGet, Path: "/ledger", Allow: readers,
			Summary: "List the ledger of deductions",
		}, s.listLedger),
		route(s, httpapi.Operation{
			Name: "list-locks", Method: http.MethodGet, Path: "/locks", Allow: readers,
			Summary: "List the member locks that are held now",
		}, s.listLocks),
		route(s, httpapi.Operation{
			Name: "list-host-calls", Method: http.MethodGet, Path: "/calls", Allow: readers,
			Summary: "List the calls to the AS/400 of the last 30 days",
		}, s.listCalls),
		route(s, httpapi.Operation{
			Name: "get-reconciliation", Method: http.MethodGet, Path: "/reconciliation", Allow: readers,
			Summary: "Read a day's latest comparison of the ledger with the journal",
		}, s.getReconciliation),
		route(s, httpapi.Operation{
			Name: "start-reconciliation", Method: http.MethodPost, Path: "/reconciliation", Allow: admin,
			Summary: "Compare a day now", Statuses: []int{202},
		}, s.startReconciliation),
		route(s, httpapi.Operation{
			Name: "sign-in-to-host", Method: http.MethodPost, Path: "/sign-in", Allow: admin,
			Summary:     "Try the AS/400's user and password once more",
			Description: "Lunas stops calling a host that has rejected them. Each try that fails counts towards disabling the profile.",
			Needs:       needs.Needs{AS400: true},
		}, s.signInAgain),
	}
}

// route puts an operation under /api/as400, and refuses it if there is no host.
func route[I, O any](s *Service, op httpapi.Operation, handle func(context.Context, *I) (*O, error)) httpapi.Route {
	op.Path = "/api/as400" + op.Path
	if !s.configured {
		handle = func(context.Context, *I) (*O, error) {
			return nil, httpapi.Unavailable("points are not configured: set LUNAS_AS400_URL")
		}
	}
	return httpapi.NewRoute(op, handle)
}

// HostSignIn is the answer of a host that accepts the credentials.
type HostSignIn struct {
	Accepted bool `json:"accepted"`
}

func (s *Service) signInAgain(ctx context.Context, _ *struct{}) (*httpapi.Reply[HostSignIn], error) {
	if err := s.ForgetRejections(ctx); err != nil {
		return nil, err
	}
	nothing := as400.Selection{Ref: HostRef("")}
	if _, err := read(ctx, s, s.newCall(callerOf(ctx), opLookup, "", ""), s.host.Journal, nothing); err != nil {
		return nil, httpapi.Unavailable("%s", err)
	}
	return httpapi.OK(HostSignIn{true}), nil
}
