package numbersim

import (
	"context"
	"net/http"
	"time"

	"lunas/shared/platform/table"
)

// Conditions are how the provider differs from a plain one. The zero value is no difference.
type Conditions struct {
	// ClockAhead is how far its clock is ahead of the sandbox's.
	ClockAhead time.Duration
	// ZoneShift is how far east of +03:00 the times are that it writes without a zone.
	ZoneShift time.Duration
	// Purchases are refused until these times, by its own clock.
	BannedUntil, RateLimitedUntil time.Time
	// BannedOffer, as country/service, is all that the ban covers. If it is empty, the ban covers everything.
	BannedOffer string
}

// SetConditions replaces them.
func (p *Provider) SetConditions(ctx context.Context, conditions Conditions) error {
	return p.visit(ctx, func(v *visit) error {
		v.account.Conditions = conditions
		return v.books.Commit(ctx, table.Put(&v.account))
	})
}

func (v *visit) zone() *time.Location {
	return time.FixedZone("", int((3*time.Hour + v.account.Conditions.ZoneShift).Seconds()))
}

func (v *visit) localTime(at time.Time) string { return at.In(v.zone()).Format(time.DateTime) }

func (v *visit) banned(country, service string) bool {
	c := v.account.Conditions
	return v.at.Before(c.BannedUntil) && (c.BannedOffer == "" || c.BannedOffer == country+"/"+service)
}

func (v *visit) ban() refusal {
	c := v.account.Conditions
	about := info{Scope: "global", RetryAfter: int(c.BannedUntil.Sub(v.at).Seconds())}
	if c.BannedOffer != "" {
		about.Scope = "specific"
	}
	return refusal{status: http.StatusForbidden, token: "BANNED", detail: c.BannedUntil.In(v.zone()).Format(":'2006-01-02 15-04-05'"), info: about}
}

func (v *visit) rateLimit() refusal {
	return refusal{status: http.StatusTooManyRequests, token: "RATE_LIMIT", retryAfter: v.account.Conditions.RateLimitedUntil.Sub(v.at)}
}
