package gopay

import (
	"math"
	"slices"
	"time"

	"lunas/shared/platform/reject"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

const (
	loginLife = 12 * time.Minute // as long as GoPay's code
	maxTries  = 5
	// GoPay may restrict an account for which codes are asked too often.
	maxCodesPerHour = 10
)

// login is a sign-in between its two steps.
type login struct {
	table.Stored
	ID        string                 `json:"id"`
	Session   secret.Sealed[session] `json:"session"`
	Tries     int                    `json:"tries"`
	ExpiresAt time.Time              `json:"expiresAt"`
}

// session is a login's secrets. A code works only once, so what it bought is
// kept: the second step can then be repeated after a failure, or for another outlet.
type session struct {
	OTPToken    string              `json:"otpToken,omitempty"`
	OTP         string              `json:"otp,omitempty"`
	Credentials *scopes.Credentials `json:"credentials,omitempty"`
}

func (l *login) Place() table.Place {
	return table.Place{Key: table.Key{PK: "gopay-login#" + l.ID, SK: "login"}, DeleteAt: l.ExpiresAt}
}

// isOpen is also false for a login that was begun while the clock was far ahead.
func (l *login) isOpen(now time.Time) bool {
	return now.Before(l.ExpiresAt) && l.ExpiresAt.Sub(now) < 2*loginLife
}

func (l *login) try() error {
	if l.Tries >= maxTries {
		return reject.LimitReached.Because("login_tries_used", "this login has had its {tries} tries; ask for a new code", maxTries).In("otp")
	}
	l.Tries++
	return nil
}

// codesAsked is when codes were asked for one phone in the last hour.
type codesAsked struct {
	table.Stored
	PhoneDigest string      `json:"phoneDigest"`
	Times       []time.Time `json:"times"`
	DeleteAt    time.Time   `json:"deleteAt"`
}

func (c *codesAsked) Place() table.Place {
	return table.Place{Key: table.Key{PK: "gopay-codes#" + c.PhoneDigest, SK: "codes"}, DeleteAt: c.DeleteAt}
}

func (c *codesAsked) add(now time.Time) error {
	c.Times = slices.DeleteFunc(c.Times, func(at time.Time) bool { return now.Sub(at).Abs() >= time.Hour })
	if len(c.Times) >= maxCodesPerHour {
		wait := math.Ceil(c.Times[0].Add(time.Hour).Sub(now).Minutes())
		return reject.LimitReached.Because("too_many_codes",
			"{codes} codes were asked for it within an hour; wait {minutes} min", maxCodesPerHour, wait).In("phone")
	}
	c.Times, c.DeleteAt = append(c.Times, now), now.Add(time.Hour)
	return nil
}
