// Package members turns a scanned token into a member's profile, and keeps a local copy of each member.
package members

import (
	"context"
	"errors"
	"time"

	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/points/as400"
	"lunas/shared/points/cp"
	"lunas/shared/points/link"
)

// Service knows the members of one host.
type Service struct {
	platform.Platform
	host *link.Link
}

// New returns the service.
func New(p platform.Platform, host *link.Link) *Service { return &Service{Platform: p, host: host} }

// MemberToken is the text of a member's QR.
type MemberToken struct {
	Token     string    `json:"token" example:"SH|SH-100238|58412345|K3P9QZ" doc:"What the member's QR code holds."`
	ExpiresAt time.Time `json:"expiresAt" doc:"When the token ends."`
}

// IssueToken signs a token for the member's screen to show.
func (s *Service) IssueToken(typedID string) (MemberToken, error) {
	memberID, err := link.MemberID(typedID)
	if err != nil {
		return MemberToken{}, err
	}
	issued := s.Now().Round(time.Second)
	return MemberToken{signToken(s.Tokens.Key(tokenPurpose), memberID, issued), issued.Add(tokenLife)}, nil
}

// MemberProfile is a member and their balance.
type MemberProfile struct {
	DistributorID string    `json:"distributorId" doc:"The member's distributor, as the AS/400 has it."`
	Name          string    `json:"name" doc:"The member's name."`
	Tier          string    `json:"tier" doc:"The member's tier."`
	CPBalance     cp.Amount `json:"cpBalance" doc:"The member's points."`
}

func profileOf(m as400.Member) MemberProfile { return MemberProfile{m.ID, m.Name, m.Tier, m.Balance} }

// Scan asks the host for the member whose token was scanned. Every scan is in the call log.
func (s *Service) Scan(ctx context.Context, by actor.Actor, token string) (MemberProfile, error) {
	memberID, err := readToken(s.Tokens.Keys(tokenPurpose), token, s.Now())
	call := s.host.NewCall(by, link.OpMember, memberID, "")
	if err != nil {
		s.host.LogOwnAnswer(ctx, call, err)
		return MemberProfile{}, err
	}
	member, err := s.host.Member(ctx, call)
	switch {
	case errors.Is(err, as400.ErrNoMember):
		return MemberProfile{}, reject.Missing("member", memberID)
	case err != nil:
		return MemberProfile{}, reject.Unavailable.Because("member_unreadable", "the member could not be read: {cause}", err)
	}
	return profileOf(member), nil
}
