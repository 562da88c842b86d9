package points

import (
	"context"
	"net/http"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/points/cp"
	"lunas/shared/points/deductions"
	"lunas/shared/points/members"
)

// MemberTokenRequest names the member whose screen will show the token.
type MemberTokenRequest struct {
	MemberID string `json:"memberId" maxLength:"64" example:"SH-100238" doc:"The member's id on the AS/400."`
}

func (s *Service) issueToken(_ context.Context, in *struct{ Body MemberTokenRequest }) (*httpapi.Reply[members.MemberToken], error) {
	token, err := s.Members.IssueToken(in.Body.MemberID)
	return httpapi.OK(token), err
}

// MemberScan is what a till has scanned.
type MemberScan struct {
	Token  string `json:"token,omitempty" maxLength:"256" doc:"The member's token, from their QR code."`
	Outlet string `json:"outlet,omitempty" maxLength:"64" doc:"The outlet's code."`
}

type scanInput struct {
	Token  string `query:"token" maxLength:"256" doc:"Here, with each | as %7C, or in the body."`
	Outlet string `query:"outlet" maxLength:"64" doc:"For the call log, if the key has no outlet."`
	Body   *MemberScan
}

func (s *Service) memberInfo(ctx context.Context, in *scanInput) (*httpapi.Reply[members.MemberProfile], error) {
	if in.Body != nil && in.Token == "" {
		in.Token = in.Body.Token
	}
	if in.Body != nil && in.Outlet == "" {
		in.Outlet = in.Body.Outlet
	}
	if in.Token == "" {
		return nil, reject.Field("token", "token_missing", "send the member's token in the query or in a JSON body")
	}
	by := httpapi.CallerOf(ctx)
	if by.Outlet == "" {
		by.Outlet = in.Outlet
	}
	profile, err := s.Members.Scan(ctx, by, in.Token)
	return httpapi.OK(profile), err
}

func parsePoints(text cp.Literal) (cp.Amount, error) {
	points, err := cp.Parse(string(text))
	if err != nil {
		return 0, reject.Field("cp", "points_malformed", "{cause}", err)
	}
	return points, nil
}

// DeductRequest takes points off a receipt.
type DeductRequest struct {
	MemberID  string     `json:"memberId" maxLength:"64" example:"SH-100238" doc:"The member's id on the AS/400."`
	CP        cp.Literal `json:"cp" doc:"Above zero, with at most two decimals."`
	Ref       string     `json:"ref" minLength:"1" maxLength:"128" doc:"Unique across members and outlets. A repeat returns the first result."`
	InvoiceNo string     `json:"invoiceNo" maxLength:"128" doc:"The receipt's number."`
	Cashier   string     `json:"cashier,omitempty" maxLength:"64" doc:"Who is at the till. A repeat may name another."`
}

// Deducted is the balance that a deduction left.
type Deducted struct {
	Balance cp.Amount `json:"balance" doc:"The member's points after the deduction."`
}

func (s *Service) deductCP(ctx context.Context, in *struct{ Body DeductRequest }) (*httpapi.Reply[Deducted], error) {
	body := in.Body
	httpapi.About(ctx, body.Ref)
	points, err := parsePoints(body.CP)
	if err != nil {
		return nil, err
	}
	result, err := s.Deductions.Deduct(ctx, httpapi.CallerOf(ctx), deductions.Deduct{
		MemberID: body.MemberID, CP: points, Ref: body.Ref, InvoiceNo: body.InvoiceNo, Cashier: body.Cashier,
	})
	if err != nil {
		return nil, err
	}
	return reply(result, Deducted{*result.Balance}), nil
}

// VoidRequest cancels a deduction, whether or not it has arrived.
type VoidRequest struct {
	MemberID string `json:"memberId" maxLength:"64" example:"SH-100238" doc:"The member's id on the AS/400."`
	Ref      string `json:"ref" minLength:"1" maxLength:"128" doc:"The deduction's."`
	Reason   string `json:"reason,omitempty" maxLength:"200" doc:"Why it is voided. Kept in the ledger."`
	Cashier  string `json:"cashier,omitempty" maxLength:"64" doc:"Who was at the till, as the caller gave it."`
}

// Voided is the balance that a void or a return left.
type Voided struct {
	Balance *cp.Amount `json:"balance" nullable:"true" doc:"null if there was nothing to give back, and with 202."`
}

func (s *Service) voidCP(ctx context.Context, in *struct{ Body VoidRequest }) (*httpapi.Reply[Voided], error) {
	body := in.Body
	httpapi.About(ctx, body.Ref)
	result, err := s.Deductions.Void(ctx, httpapi.CallerOf(ctx), deductions.Void{
		MemberID: body.MemberID, Ref: body.Ref, Reason: body.Reason, Cashier: body.Cashier,
	})
	return reply(result, Voided{result.Balance}), err
}

// ReturnRequest gives back part of a deduction.
type ReturnRequest struct {
	VoidRequest
	ReturnRef string     `json:"returnRef" minLength:"1" maxLength:"128" doc:"Unique across deductions and outlets. A repeat returns the first result."`
	CP        cp.Literal `json:"cp" doc:"Above zero, and at most what is left of the deduction."`
}

func (s *Service) returnCP(ctx context.Context, in *struct{ Body ReturnRequest }) (*httpapi.Reply[Voided], error) {
	body := in.Body
	httpapi.About(ctx, body.Ref)
	points, err := parsePoints(body.CP)
	if err != nil {
		return nil, err
	}
	result, err := s.Deductions.Return(ctx, httpapi.CallerOf(ctx), deductions.Return{
		MemberID: body.MemberID, Ref: body.Ref, ReturnRef: body.ReturnRef, CP: points, Reason: body.Reason, Cashier: body.Cashier,
	})
	return reply(result, Voided{result.Balance}), err
}

func reply[T any](result deductions.Result, body T) *httpapi.Reply[T] {
	switch {
	case result.Pending:
		return httpapi.Answer(http.StatusAccepted, body)
	case result.Repeat:
		return httpapi.Replayed(body)
	default:
		return httpapi.OK(body)
	}
}

type deductionQuery struct {
	Ref string `query:"ref" required:"true" minLength:"1" maxLength:"128" doc:"Your reference for the deduction."`
}

func (s *Service) getDeduction(ctx context.Context, in *deductionQuery) (*httpapi.Reply[deductions.LedgerRow], error) {
	httpapi.About(ctx, in.Ref)
	row, err := s.Deductions.Find(ctx, httpapi.CallerOf(ctx), in.Ref)
	return httpapi.OK(row), err
}
