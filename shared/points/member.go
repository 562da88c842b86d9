package points

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/points/as400"
	"lunas/shared/points/cp"
)

// MemberID spells an id as the host does, so that one member has one lock however the id was typed.
func MemberID(typed string) (string, error) {
	id := strings.ToUpper(strings.TrimSpace(typed))
	if !as400.IsMemberID(id) {
		return "", httpapi.Invalid("memberId: must be 1 to 32 letters, digits and hyphens")
	}
	return id, nil
}

// MemberFilter is embedded in the input of a list that can be narrowed to a member.
type MemberFilter struct {
	MemberID string `query:"memberId" maxLength:"64"`
}

func (f MemberFilter) member() (string, error) {
	if f.MemberID == "" {
		return "", nil
	}
	return MemberID(f.MemberID)
}

// MemberTokenRequest names the member whose screen will show the token.
type MemberTokenRequest struct {
	MemberID string `json:"memberId" maxLength:"64" example:"SH-100238"`
}

// MemberToken is the text of a member's QR.
type MemberToken struct {
	Token     string    `json:"token" example:"SH|SH-100238|58412345|K3P9QZ"`
	ExpiresAt time.Time `json:"expiresAt"`
}

func (s *Service) issueToken(_ context.Context, in *struct{ Body MemberTokenRequest }) (*httpapi.Reply[MemberToken], error) {
	memberID, err := MemberID(in.Body.MemberID)
	if err != nil {
		return nil, err
	}
	issued := s.Now().Round(time.Second)
	return httpapi.OK(MemberToken{signToken(s.Secret.Key(tokenPurpose), memberID, issued), issued.Add(tokenLife)}), nil
}

// MemberScan is what a terminal has scanned.
type MemberScan struct {
	Token  string `json:"token,omitempty" maxLength:"256"`
	Outlet string `json:"outlet,omitempty" maxLength:"64"`
}

type scanInput struct {
	Token  string `query:"token" maxLength:"256" doc:"Here, with each | as %7C, or in the body."`
	Outlet string `query:"outlet" maxLength:"64" doc:"For the call log, if the key has no outlet."`
	Body   *MemberScan
}

// MemberProfile is a member and their balance.
type MemberProfile struct {
	DistributorID string    `json:"distributorId"`
	Name          string    `json:"name"`
	Tier          string    `json:"tier"`
	CPBalance     cp.Amount `json:"cpBalance"`
}

func profileOf(m as400.Member) MemberProfile { return MemberProfile{m.ID, m.Name, m.Tier, m.Balance} }

func (s *Service) memberInfo(ctx context.Context, in *scanInput) (*httpapi.Reply[MemberProfile], error) {
	body := cmp.Or(in.Body, &MemberScan{})
	token := cmp.Or(in.Token, body.Token)
	if token == "" {
		return nil, httpapi.Invalid("token: send the member's token in the query or in a JSON body")
	}
	memberID, err := readToken(s.Secret.Keys(tokenPurpose), token, s.Now())
	if err != nil {
		return nil, err
	}
	by := callerOf(ctx)
	by.outlet = cmp.Or(by.outlet, in.Outlet, body.Outlet)
	member, err := read(ctx, s, s.newCall(by, opMember, memberID, ""), s.host.Member, memberID)
	switch {
	case errors.Is(err, as400.ErrNoMember):
		return nil, httpapi.NotFound("member", memberID)
	case err != nil:
		return nil, httpapi.Unavailable("the member could not be read: %s", err)
	}
	return httpapi.OK(profileOf(member)), nil
}
