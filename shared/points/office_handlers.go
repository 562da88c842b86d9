package points

import (
	"context"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
	"lunas/shared/points/deductions"
	"lunas/shared/points/link"
	"lunas/shared/points/members"
)

// MemberFilter is embedded in the input of a list that can be narrowed to a member.
type MemberFilter struct {
	MemberID string `query:"memberId" maxLength:"64" doc:"Only this member's."`
}

func (f MemberFilter) member() (string, error) {
	if f.MemberID == "" {
		return "", nil
	}
	return link.MemberID(f.MemberID)
}

// MovementsQuery narrows a list of deductions or of reversals.
type MovementsQuery struct {
	httpapi.ExportQuery
	MemberFilter
	Outlet string `query:"outlet" maxLength:"64" doc:"Only this outlet's."`
}

func (q MovementsQuery) filter() (deductions.Filter, error) {
	memberID, err := q.member()
	return deductions.Filter{MemberID: memberID, Outlet: q.Outlet}, err
}

type ledgerQuery struct {
	MovementsQuery
	Status deductions.LedgerStatus `query:"status" enum:"running,deducted,refused,unknown,not_sent,voided" doc:"Only those with this status."`
	Ref    string                  `query:"ref" maxLength:"128" doc:"A whole reference, however old."`
	Search httpapi.Search          `query:"search" maxLength:"128" doc:"Part of the reference or the invoice number. A page looks through 1,000 rows, so it may be short and still have a nextCursor."`
}

func (s *Service) listLedger(ctx context.Context, in *ledgerQuery) (*httpapi.Exported[deductions.LedgerRow], error) {
	filter, err := in.filter()
	if err != nil {
		return nil, err
	}
	now := s.Now()
	listing := s.Deductions.Ledger(httpapi.CallerOf(ctx), filter, in.Status, now)
	if in.Ref != "" {
		listing.Among = []table.Key{deductions.KeyOf(in.Ref)}
	}
	if in.Search != "" {
		listing.Narrow(func(d deductions.Deduction) bool { return in.Search.Finds(d.Ref, d.InvoiceNo) })
	}
	return httpapi.Export(ctx, s.Table, in.ExportQuery, listing, func(d deductions.Deduction) deductions.LedgerRow { return d.Row(now) })
}

func (s *Service) listReversals(ctx context.Context, in *MovementsQuery) (*httpapi.Exported[deductions.PointsReversal], error) {
	filter, err := in.filter()
	if err != nil {
		return nil, err
	}
	listing := s.Deductions.Reversals(httpapi.CallerOf(ctx), filter)
	return httpapi.Export(ctx, s.Table, in.ExportQuery, listing, func(b deductions.BookedReversal) deductions.PointsReversal { return b.PointsReversal })
}

func (s *Service) listLocks(ctx context.Context, in *httpapi.ListQuery) (*httpapi.Reply[httpapi.Page[deductions.MemberLock]], error) {
	listing := s.Deductions.Locks(httpapi.CallerOf(ctx))
	return httpapi.List(ctx, s.Table, *in, listing, func(l deductions.Lock) deductions.MemberLock { return l.MemberLock })
}

type callsQuery struct {
	httpapi.ListQuery
	MemberFilter
	Operation link.Operation `query:"operation" enum:"member,deduct,reverse,lookup,journal" doc:"Only calls of this kind."`
}

func (s *Service) listCalls(ctx context.Context, in *callsQuery) (*httpapi.Reply[httpapi.Page[link.HostCall]], error) {
	memberID, err := in.member()
	if err != nil {
		return nil, err
	}
	listing := s.Host.Calls(httpapi.CallerOf(ctx), memberID, in.Operation)
	return httpapi.List(ctx, s.Table, in.ListQuery, listing, func(c link.Call) link.HostCall { return c.HostCall })
}

func (s *Service) getMember(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[members.SyncedMember], error) {
	member, err := s.Members.Copy(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(member), err
}

// HostSignIn is the answer of a host that accepts the credentials.
type HostSignIn struct {
	Accepted bool `json:"accepted" doc:"Whether the AS/400 took the user and password."`
}

func (s *Service) signInAgain(ctx context.Context, _ *struct{}) (*httpapi.Reply[HostSignIn], error) {
	return httpapi.OK(HostSignIn{true}), s.Host.SignIn(ctx, httpapi.CallerOf(ctx))
}

// LostCallResolution names a receipt whose lost call the host's team has ruled out.
type LostCallResolution struct {
	Ref  string `json:"ref" minLength:"1" maxLength:"128" doc:"The deduction's, even if the call was for its void or a return."`
	Note string `json:"note" minLength:"1" maxLength:"200" doc:"Who made sure that no call is waiting, and how."`
}

func (s *Service) resolveLostCall(ctx context.Context, in *struct{ Body LostCallResolution }) (*httpapi.Reply[deductions.LedgerRow], error) {
	httpapi.About(ctx, in.Body.Ref)
	row, err := s.Deductions.RuleOut(ctx, httpapi.CallerOf(ctx), in.Body.Ref, in.Body.Note)
	return httpapi.OK(row), err
}
